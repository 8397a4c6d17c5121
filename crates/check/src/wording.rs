//! The sentences about a whole check, for the page and the command line alike.

use std::collections::BTreeSet;

use highwater_explain::{list, plural};
use highwater_import::{Assumption, Place, UNKNOWN_TOPIC, Warning};
use highwater_search::{DrillHarm, Guarantee, Outcome, Verdict};

use crate::flow::Role;
use crate::scenario::ScenarioChange;
use crate::{Finding, FlowReport, Remedy, Report};

/// As JSON has it.
pub fn name(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Broken(_) => "broken",
        Outcome::NoneFound => "none_found",
        Outcome::NotApplicable => "not_applicable",
        Outcome::NotJudged => "not_judged",
    }
}

/// As people read it.
pub fn label(outcome: &Outcome) -> String {
    name(outcome).replace('_', " ")
}

/// For the top of a column.
pub fn heading(guarantee: Guarantee) -> &'static str {
    match guarantee {
        Guarantee::NoLoss => "Loss",
        Guarantee::NoSkips => "Skips",
        Guarantee::NoDuplicates => "Duplicates",
        Guarantee::InOrder => "Order",
        Guarantee::NoReprocessing => "Reprocessing",
        Guarantee::NoSkipsOnError => "Skips on error",
        Guarantee::ExactlyOnce => "Exactly once",
        Guarantee::Available => "Availability",
        Guarantee::NoFailedWrites => "One broker down",
        Guarantee::SurvivesZoneOutage => "Zone outage",
        Guarantee::SurvivesRollingRestart => "Rolling restart",
        Guarantee::SurvivesZoneOutageInRoll => "Zone outage in a roll",
    }
}

/// What follows "can".
pub(crate) fn harm(guarantee: Guarantee) -> &'static str {
    match guarantee {
        Guarantee::NoLoss => "lose acknowledged records",
        Guarantee::NoSkips => "skip records",
        Guarantee::NoDuplicates => "store a record twice",
        Guarantee::InOrder => "put records out of order",
        Guarantee::NoReprocessing => "process a record twice",
        Guarantee::NoSkipsOnError => "skip a record when its handler throws",
        Guarantee::ExactlyOnce => "repeat or miss an output",
        Guarantee::Available => "stop working",
        _ => "fail a drill",
    }
}

/// When a drill's harm is done.
fn occasion(drill: Guarantee) -> &'static str {
    match drill {
        Guarantee::NoFailedWrites => "when one broker goes down",
        Guarantee::SurvivesZoneOutage => "when a zone is lost",
        Guarantee::SurvivesRollingRestart => "in a rolling restart",
        _ => "when a zone is lost during a roll",
    }
}

/// The same for a verdict that is broken, which knows how its drill failed.
pub(crate) fn harm_in(verdict: &Verdict) -> String {
    let what = match verdict.drill.as_ref().map(|it| it.harm) {
        _ if !verdict.guarantee.is_drill() => return harm(verdict.guarantee).to_owned(),
        Some(DrillHarm::Loss) => harm(Guarantee::NoLoss),
        Some(DrillHarm::FailedWrites) => "fail writes",
        Some(DrillHarm::Stop) => harm(Guarantee::Available),
        Some(DrillHarm::Downtime) => "be down for too long",
        Some(DrillHarm::None) | None => "come to harm",
    };
    format!("{what} {}", occasion(verdict.guarantee))
}

pub(crate) fn topics(guarantees: impl Iterator<Item = Guarantee>) -> String {
    list(&guarantees.map(|it| heading(it).to_lowercase()).collect::<Vec<_>>())
}

/// Such as "till and stock", "Topic refunds" or "12 topics".
pub(crate) fn who<'a>(
    flows: impl Iterator<Item = &'a FlowReport> + Clone,
    all: &[FlowReport],
) -> String {
    let few = |names: BTreeSet<&String>, kind: &str| match names.len() {
        0 => None,
        1..=3 => Some(format!(
            "{kind}{} {}",
            if names.len() > 1 { "s" } else { "" },
            list(&Vec::from_iter(names.into_iter().cloned()))
        )),
        count => Some(plural(count as u64, kind)),
    };
    let applications: BTreeSet<_> =
        flows.clone().filter_map(|it| it.application.as_ref()).collect();
    let own_topics: BTreeSet<_> =
        flows.clone().filter(|it| it.application.is_some()).map(|it| &it.topic).collect();
    let is_on_others = |it: &FlowReport| {
        it.application.as_ref().is_some_and(|name| applications.contains(name))
            && !own_topics.contains(&it.topic)
    };
    let on = few(own_topics.clone(), "topic").filter(|_| all.iter().any(is_on_others));
    let on = on.map(|topics| match own_topics.iter().all(|it| *it == UNKNOWN_TOPIC) {
        true => " on topics that no file names".to_owned(),
        false => format!(" on {topics}"),
    });
    let on = on.unwrap_or_default();
    let is_only =
        all.iter().all(|it| it.application == all[0].application && it.home.name.is_empty());
    let applications = few(applications, "application")
        .map(|names| if is_only { "your application".into() } else { names });
    let unused = flows.clone().filter(|it| it.application.is_none()).map(|it| &it.topic);
    let unused = few(unused.collect(), "topic");
    let who = list(&Vec::from_iter(applications.map(|it| it + &on).into_iter().chain(unused)));
    let mut homes: Vec<String> = flows.map(|it| it.home.name.clone()).collect();
    homes.sort();
    homes.dedup();
    let is_everywhere = all.iter().all(|it| homes.contains(&it.home.name));
    match homes.len() {
        _ if is_everywhere => who,
        ..=3 => format!("in {}, {who}", list(&homes)),
        count => format!("in {count} environments, {who}"),
    }
}

pub(crate) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Finding {
    pub fn title(&self, report: &Report) -> String {
        let is_broken = self.verdict.counterexample().is_some();
        let cells = self.cells.iter().filter(|it| !is_broken || it.1 == self.verdict.guarantee);
        let who = who(cells.map(|it| &report.flows[it.0]), &report.flows);
        match self.verdict.outcome {
            Outcome::Broken(_) => format!("{} can {}", capital(&who), harm_in(&self.verdict)),
            _ => format!(
                "{} could not be judged for {}",
                capital(&who),
                topics(self.at_stake().into_iter())
            ),
        }
    }

    /// Its own guarantee, and then the others that it is about.
    pub fn guarantees(&self) -> impl Iterator<Item = Guarantee> {
        [self.verdict.guarantee].into_iter().chain(self.also.iter().copied())
    }

    /// The guarantees that a title or a label names: the required ones, if it has any.
    pub fn at_stake(&self) -> Vec<Guarantee> {
        self.guarantees()
            .filter(|it| self.required.is_empty() || self.required.contains(it))
            .collect()
    }

    /// The sentences that follow the verdict's own.
    pub fn remarks(&self) -> Vec<String> {
        let assumed: Vec<String> =
            self.rests_on.iter().map(|it| format!("{}={}", it.name, it.value)).collect();
        let remarks = [
            (!assumed.is_empty()).then(|| {
                format!(
                    "This rests on what no file gives, so it was assumed: {}.",
                    assumed.join(", ")
                )
            }),
            (self.verdict.fix.is_some() && !self.also.is_empty()).then(|| {
                format!(
                    "The same change is also the fix for {}.",
                    topics(self.also.iter().copied())
                )
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    /// What the second check made of it.
    pub fn proof(&self) -> Option<String> {
        let made = match (self.diffs.is_empty(), self.steps.is_empty()) {
            _ if self.is_overruled => {
                "An earlier finding needs another value, so this change was left out. With the others"
            }
            (false, true) => "With all the changes applied to your files",
            (false, false) => {
                "With all the changes applied to your files, and the steps taken as done"
            }
            (true, _) => "With all the changes taken as done",
        };
        let rest = topics(self.guarantees().filter(|it| !self.confirmed.contains(it)));
        Some(match self.after.as_ref()? {
            Outcome::NotJudged if !self.confirmed.is_empty() => format!(
                "{made}, a second check found none for {}, and could not judge {rest}.",
                topics(self.confirmed.iter().copied())
            ),
            Outcome::Broken(_) => {
                format!("{made}, a second check still breaks this, so the fix is not enough.")
            }
            Outcome::NotJudged => {
                format!("{made}, a second check could not judge this, so the fix is not confirmed.")
            }
            _ => format!("{made}, a second check found none."),
        })
    }
}

impl Remedy {
    /// What the second check made of all the changes together.
    pub fn summary(&self) -> String {
        if let Err(why) = &self.after {
            return format!("The changes could not be checked together. {why}");
        }
        let outcomes = self.verdicts();
        let parts = ["none_found", "broken", "not_judged"].into_iter().filter_map(|outcome| {
            let mut alike = outcomes.clone().filter(|it| name(&it.outcome) == outcome).peekable();
            let label = label(&alike.peek()?.outcome);
            Some(format!("{label} for {}", topics(alike.map(|it| it.guarantee))))
        });
        let mut summary = format!(
            "Checked again with all the changes: {}.",
            parts.collect::<Vec<_>>().join("; ")
        );
        if !self.newly_broken.is_empty() {
            let new = topics(self.newly_broken.iter().copied());
            summary +=
                &format!(" That is new for {new}, so check again once the changes are made.");
        }
        summary
    }
}

pub(crate) fn anothers(role: Role, guarantee: Guarantee) -> &'static str {
    match role {
        _ if guarantee == Guarantee::ExactlyOnce => {
            "This is no pipeline. The applications that write an output for each input are judged for this."
        }
        Role::OnlyReads => {
            "This application only reads here. The applications that write are judged for this."
        }
        _ => "This application only writes here.",
    }
}

pub(crate) fn by_hand(ScenarioChange { owner, key, value }: &ScenarioChange) -> String {
    let owner = owner.replace(':', " ");
    match value.as_str() {
        ScenarioChange::UNSET => format!("Remove {key} from {owner}, if it is set."),
        _ => format!("Set {key}={value} for {owner}."),
    }
}

pub(crate) fn withheld(at: &Place) -> String {
    format!("The edit at {at} is left out of the diff, since that line may hold a secret.")
}

pub(crate) fn unread(files: &[Warning]) -> String {
    let first = files.first().map(ToString::to_string).unwrap_or_default();
    format!("Not all of Kafka's files could be read, and nothing was found in the others. {first}")
}

pub(crate) fn too_many_flows(most: usize) -> String {
    format!(
        "A check searches at most {most} flows that differ. Check fewer applications or topics at once."
    )
}

fn settle(questions: &[Assumption]) -> String {
    let causes = questions.iter().map(|it| {
        format!("{} ({})", it.name, it.source.to_string().trim_start_matches("assumed: "))
    });
    list(&causes.collect::<Vec<_>>())
}

fn example(questions: &[Assumption]) -> String {
    let first =
        questions.first().map(|it| format!("{}={}", it.name, it.tries[0])).unwrap_or_default();
    format!("Say which it is with an assumption, such as {first}.")
}

pub(crate) fn too_many_variants(most: usize, questions: &[Assumption]) -> String {
    format!(
        "More than {most} combinations of values are possible for {}. {}",
        settle(questions),
        example(questions)
    )
}

pub(crate) fn depends(
    questions: &[Assumption],
    usual: &Verdict,
    supposed: &[String],
    other: &Verdict,
) -> String {
    let supposed = list(supposed);
    let difference = match &other.outcome {
        Outcome::NotJudged => format!("With {supposed} it could not be judged. {}", other.sentence),
        outcome => format!(
            "The outcome is \"{}\" with {supposed}, and \"{}\" with another value.",
            label(outcome),
            label(&usual.outcome)
        ),
    };
    format!("The verdict depends on {}. {difference} {}", settle(questions), example(questions))
}

pub(crate) fn each_way(questions: &[Assumption]) -> String {
    let tried = questions.iter().map(|it| format!("{} ({})", it.name, it.tries.join(", ")));
    format!(
        " The outcome is the same for each value tried of {}.",
        list(&tried.collect::<Vec<_>>())
    )
}
