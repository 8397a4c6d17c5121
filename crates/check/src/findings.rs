//! Gathers verdicts into one finding for each change to make.

use highwater_import::{Assumption, Caveat, Place, UNKNOWN_TOPIC, ValueSource};
use highwater_scenario::Owner;
use highwater_search::{Fix, FixSetting, Guarantee, Outcome, Verdict};

use crate::change::ProposedChange;
use crate::flow::Flow;
use crate::{Finding, Gate, Report, System, rank, settle};

/// Records a verdict on the flow at `index`.
pub fn add(
    report: &mut Report,
    system: &System,
    gate: &Gate,
    index: usize,
    flow: &Flow,
    judged: Judged,
) {
    let Judged { mut verdict, place, questions, settled_by } = judged;
    // No file declares the stand-in, so its change is made to the brokers' defaults.
    if let Some(fix) = verdict.fix.as_mut().filter(|_| flow.topic == UNKNOWN_TOPIC) {
        fix.summary = fix.summary.replace(" on the topic", " for every topic");
    }
    gate.record(&mut report.flows[index], verdict.clone());
    let required = Vec::from_iter(gate.requires(&verdict).then_some(verdict.guarantee));
    extend(&mut report.required, required.clone());
    report.lacks_zones_for_limit |= gate.max_outage.is_some() && verdict.lacks_zones();
    if verdict.holds() || verdict.lacks_premise() && required.is_empty() {
        return;
    }
    let own = &report.flows[index];
    let settings = verdict.fix.iter().flat_map(|fix| &fix.settings);
    let changes: Vec<ProposedChange> = settings.flat_map(|it| system.changes(flow, it)).collect();
    let mut places: Vec<_> = changes.iter().filter_map(|change| system.place(change)).collect();
    places.extend(place.into_iter().chain(questions.iter().filter_map(|it| it.at.clone())));
    places.extend(flow.place().filter(|_| places.is_empty()));
    let new = Finding {
        also: Vec::new(),
        required,
        waiver: own.waivers.get(&verdict.guarantee).cloned(),
        settled_by: settled_by.into_iter().chain(settle::premise(&verdict, own)).collect(),
        settle: Vec::new(),
        size: None,
        flows: vec![index],
        cells: vec![(index, verdict.guarantee)],
        places,
        rests_on: flow.assumptions.iter().filter(|it| rests_on(&verdict, it)).cloned().collect(),
        questions,
        diffs: Vec::new(),
        steps: Vec::new(),
        after: None,
        confirmed: Vec::new(),
        is_overruled: false,
        changes,
        verdict,
    };
    let known = report.findings.iter().position(|it| {
        let first = &report.flows[it.flows[0]];
        it.waiver == new.waiver
            && is_one_with(
                it,
                &new,
                first.application == own.application,
                first.environment == own.environment,
            )
    });
    let known = known.unwrap_or_else(|| {
        report.findings.push(Finding { places: Vec::new(), changes: Vec::new(), ..new.clone() });
        report.findings.len() - 1
    });
    let finding = &mut report.findings[known];
    if new.verdict.guarantee != finding.verdict.guarantee {
        extend(&mut finding.also, [new.verdict.guarantee]);
    }
    let questions: Vec<_> = new.questions.into_iter().filter(|it| !asks(finding, it)).collect();
    finding.questions.extend(questions);
    extend(&mut finding.required, new.required);
    extend(&mut finding.settled_by, new.settled_by);
    extend(&mut finding.flows, new.flows);
    extend(&mut finding.cells, new.cells);
    extend(&mut finding.places, new.places);
    extend(&mut finding.changes, new.changes);
    // What no change of settings cures comes after what one does.
    report.findings.sort_by_key(|it| {
        (
            it.waiver.is_some(),
            report.flows[it.flows[0]].environment.is_development,
            it.required.is_empty(),
            !it.is_grave(),
            std::cmp::Reverse(rank(&it.verdict.outcome)),
            it.verdict.fix.is_none(),
            it.verdict.guarantee,
        )
    });
}

fn extend<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

fn is_one_with(
    known: &Finding,
    new: &Finding,
    is_same_application: bool,
    is_same_cluster: bool,
) -> bool {
    let (a, b) = (&known.verdict, &new.verdict);
    match (&a.outcome, &b.outcome, &a.fix, &b.fix) {
        // A drill's loss must not be told as something milder.
        _ if b.loses_records() && !known.is_grave() => false,
        (Outcome::NotJudged, Outcome::NotJudged, ..) => {
            without_place(known) == without_place(new)
                || new.questions.iter().any(|it| asks(known, it))
        }
        (Outcome::Broken(_), Outcome::Broken(_), Some(known_fix), Some(fix)) => {
            let is_clients =
                |it: &FixSetting| !matches!(it.owner, Owner::Cluster | Owner::Topic(_));
            let is_covered = !new.changes.is_empty()
                && a.guarantee <= b.guarantee
                && new.changes.iter().all(|it| known.changes.contains(it));
            is_covered
                || a.guarantee == b.guarantee
                    && words(known_fix) == words(fix)
                    && (is_same_application || !fix.settings.iter().any(is_clients))
                    && (is_same_cluster || fix.settings.iter().all(is_clients))
        }
        (Outcome::Broken(_), Outcome::Broken(_), None, None) if is_same_cluster => {
            (a.guarantee, &a.advice, &a.sentence) == (b.guarantee, &b.advice, &b.sentence)
                || is_same_application
                    && a.advice == b.advice
                    && a.loses_records() == b.loses_records()
                    && (a.guarantee == b.guarantee
                        || a.guarantee.needs_zones() && b.guarantee.needs_zones())
        }
        _ => false,
    }
}

fn asks(finding: &Finding, question: &Assumption) -> bool {
    finding.questions.iter().any(|it| it.name == question.name)
}

/// A caveat's sentence starts with its place.
fn without_place(finding: &Finding) -> &str {
    let sentence = finding.verdict.sentence.as_str();
    finding.places.first().and_then(|at| sentence.strip_prefix(&at.to_string())).unwrap_or(sentence)
}

fn words(fix: &Fix) -> Vec<(&str, &str, &str)> {
    fix.settings.iter().map(|it| (it.owner.scope().name(), it.key, it.value.as_str())).collect()
}

/// Whether a failure may be the assumption's doing, and not the files'.
fn rests_on(verdict: &Verdict, assumption: &Assumption) -> bool {
    use Guarantee::*;
    let name = assumption.name.rsplit('/').next().unwrap_or_default();
    let bears_on: &[Guarantee] = match name {
        "topic" | "partitions" => &[],
        // These suppose the best, so no failure is their doing.
        "racks" | "controller-racks" | "combined" => &[],
        "eligible-leader-replicas" if assumption.value == "on" => &[],
        "controllers" | "storage" if ["unknown", "persistent"].contains(&&*assumption.value) => &[],
        "consumer-client" | "consumers" | "commit" | "processing" => {
            &[NoSkips, NoReprocessing, NoSkipsOnError, ExactlyOnce]
        }
        "on-error" => &[NoSkipsOnError],
        "producer-client" => &[NoLoss, NoDuplicates, InOrder],
        "profile" => &Guarantee::ALL,
        _ => &[NoLoss, Available],
    };
    matches!(verdict.outcome, Outcome::Broken(_))
        && matches!(assumption.source, ValueSource::Assumed(_))
        && assumption.tries.is_empty()
        && bears_on.contains(if verdict.guarantee.is_drill() {
            &Available
        } else {
            &verdict.guarantee
        })
}

/// A verdict, with what made it `NotJudged` if the files did.
#[derive(Clone)]
pub struct Judged {
    pub verdict: Verdict,
    pub place: Option<Place>,
    pub questions: Vec<Assumption>,
    pub settled_by: Option<(String, String)>,
}

impl From<Verdict> for Judged {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, place: None, questions: Vec::new(), settled_by: None }
    }
}

impl Judged {
    pub fn without_search(guarantee: Guarantee, outcome: Outcome, sentence: String) -> Self {
        Verdict::new(guarantee, outcome, sentence).into()
    }

    pub fn doubted(guarantee: Guarantee, caveat: &Caveat) -> Self {
        let judged = Self::without_search(guarantee, Outcome::NotJudged, caveat.to_string());
        Self { place: Some(caveat.at.clone()), settled_by: caveat.settled_by.clone(), ..judged }
    }
}
