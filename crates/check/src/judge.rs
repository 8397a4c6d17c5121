//! Gives each flow its verdicts: what the search found, as far as it speaks for the real system.

use std::rc::Rc;

use highwater_import::{Assumption, CaveatKind};
use highwater_search::{self as search, Guarantee, Options, Outcome, Verdict};

use crate::ahead::Ahead;
use crate::findings::{self, Judged};
use crate::flow::{Flow, Role};
use crate::searches::{MAX_SEARCHES, Request, Searches};
use crate::variants::{self, MAX_VARIANTS, Variant, Variants};
use crate::{FlowReport, Gate, Progress, Report, System, queues, rank, wording};

pub struct Judge<'a> {
    options: &'a Options,
    gate: &'a Gate,
    searches: Searches<'a>,
    progress: &'a mut dyn FnMut(Progress),
    /// How many flows the first check has judged so far. Unset once the fixes are checked.
    done: Option<usize>,
    /// How many flows the first check has.
    flows: usize,
}

/// The verdicts on one flow, or on one variant of it.
struct Judgement {
    verdicts: Vec<Judged>,
    in_service: bool,
    notes: Vec<String>,
}

impl<'a> Judge<'a> {
    pub fn new(
        options: &'a Options,
        gate: &'a Gate,
        searches: Searches<'a>,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Self {
        Self { options, gate, searches, progress, done: None, flows: 0 }
    }

    pub fn runs(&self) -> u64 {
        self.searches.runs
    }

    pub fn all(&mut self, system: &System) -> Report {
        let flows: Vec<_> = system.flows().into_iter().map(Rc::new).collect();
        let mut report = empty_report(system, &flows, self.gate);
        (self.progress)(Progress::Partial(&report));
        let variants = variants::of(system, &flows);
        // What a reader suffers from a writer's settings then joins that writer's finding.
        let mut writers_first: Vec<_> = flows.iter().enumerate().collect();
        writers_first.sort_by_key(|(_, flow)| flow.role == Role::OnlyReads);
        let (guarantees, fixes) = (&self.options.guarantees, self.options.fixes);
        let in_order = writers_first.iter().map(|&(index, flow)| (flow, &variants[index]));
        let ahead = self.look_ahead(in_order, guarantees, fixes);
        for (done, (index, flow)) in writers_first.into_iter().enumerate() {
            (self.done, self.flows) = (Some(done), flows.len());
            self.catch_up(&ahead, done);
            let early = flow.caveats.is_empty() && flow.questions().next().is_none();
            // With too many variants to try, nothing is judged, and a fix would be thrown away.
            let fixes = fixes && variants[index].is_some();
            let plain =
                self.plain(flow, guarantees, fixes, early.then_some((system, &report, index)));
            let judgement = self.each_way(flow, plain, &variants[index]);
            report.flows[index].queues = queues::of(flow, &variants[index], &mut self.searches);
            report.flows[index].in_service = judgement.in_service;
            report.in_service &= judgement.in_service;
            for note in judgement.notes {
                if !report.notes.contains(&note) {
                    report.notes.push(note);
                }
            }
            judgement
                .verdicts
                .into_iter()
                .for_each(|it| findings::add(&mut report, system, self.gate, index, flow, it));
            // A flow that needed no search of its own is not worth a new picture.
            if std::mem::replace(&mut report.runs, self.runs()) < self.runs() {
                (self.progress)(Progress::Partial(&report));
            }
        }
        self.done = None;
        report
    }

    /// Checks a system that has been changed, and looks for no fixes.
    pub fn again(&mut self, system: &System, guarantees: &[Guarantee]) -> Report {
        let flows: Vec<_> = system.flows().into_iter().map(Rc::new).collect();
        let variants = variants::of(system, &flows);
        let mut report = empty_report(system, &flows, self.gate);
        let ahead = self.look_ahead(flows.iter().zip(&variants), guarantees, false);
        for (turn, flow) in flows.iter().enumerate() {
            self.catch_up(&ahead, turn);
            let plain = self.plain(flow, guarantees, false, None);
            let judgement = self.each_way(flow, plain, &variants[turn]);
            report.flows[turn].in_service = judgement.in_service;
            report.in_service &= judgement.in_service;
            for judged in judgement.verdicts {
                findings::add(&mut report, system, self.gate, turn, flow, judged);
            }
        }
        report
    }

    /// `flows` are in the order in which they will be judged.
    fn look_ahead<'b>(
        &self,
        flows: impl Iterator<Item = (&'b Rc<Flow>, &'b Variants)>,
        guarantees: &[Guarantee],
        fixes: bool,
    ) -> Ahead {
        if self.options.threads < 2 || cfg!(target_family = "wasm") {
            return Ahead::default();
        }
        let requests = flows.enumerate().flat_map(|(turn, (flow, variants))| {
            let others =
                variants.iter().flatten().filter_map(|it| request(&it.flow, guarantees, false));
            let own = request(flow, guarantees, fixes && variants.is_some());
            own.into_iter().chain(others).map(move |it| (turn, it))
        });
        self.searches.look_ahead(requests)
    }

    fn catch_up(&mut self, ahead: &Ahead, turn: usize) {
        let (flow, flows, runs) = (self.done, self.flows, self.runs());
        ahead.reach(turn, &mut |it| {
            if let search::Progress::Working { stage, .. } = it {
                (self.progress)(Progress::Working { flow, flows, stage, runs });
            }
        });
    }

    /// The flow as it stands. With `so_far`, the report and the flow's place in it, each failure is
    /// announced as it is found.
    fn plain(
        &mut self,
        flow: &Flow,
        guarantees: &[Guarantee],
        fixes: bool,
        so_far: Option<(&System, &Report, usize)>,
    ) -> Judgement {
        let cannot_start = flow.caveats.iter().any(|it| it.kind == CaveatKind::CannotStart);
        let unknown = flow.caveats.iter().find(|it| it.kind == CaveatKind::Unknown);
        let Some(request) = request(flow, guarantees, fixes) else {
            let why = unknown.or(flow.caveats.iter().find(|it| it.kind == CaveatKind::CannotStart));
            let verdicts = why
                .into_iter()
                .flat_map(|why| guarantees.iter().map(|it| Judged::doubted(*it, why)));
            return Judgement {
                verdicts: verdicts.collect(),
                in_service: unknown.is_some(),
                notes: Vec::new(),
            };
        };
        let Self { done, flows, gate, .. } = *self;
        let progress = &mut self.progress;
        let mut partial = None;
        let check =
            self.searches.search(&request, flow.partitions(), &mut |it| match (it, so_far) {
                (search::Progress::Working { stage, runs }, ..) => {
                    progress(Progress::Working { flow: done, flows, stage, runs })
                }
                (search::Progress::Found(guarantee, found), Some((system, report, index))) => {
                    let outcome = Outcome::Broken(Box::new(found.clone()));
                    let judged = Judged::without_search(guarantee, outcome, found.sentence.clone());
                    let partial = partial.get_or_insert_with(|| report.clone());
                    findings::add(partial, system, gate, index, flow, judged);
                    progress(Progress::Partial(partial));
                }
                _ => {}
            });
        let judge = |&guarantee: &Guarantee| {
            let found =
                check.iter().flat_map(|it| &it.verdicts).find(|it| it.guarantee == guarantee);
            match found {
                _ if !flow.answers_for(guarantee) => Judged::without_search(
                    guarantee,
                    Outcome::NotApplicable,
                    wording::not_applicable(flow.role, guarantee).into(),
                ),
                None => Judged::without_search(
                    guarantee,
                    Outcome::NotJudged,
                    wording::too_many_flows(MAX_SEARCHES),
                ),
                Some(verdict) => match flow.caveats.iter().find(|it| overrules(it.kind, verdict)) {
                    Some(caveat) => Judged::doubted(guarantee, caveat),
                    None => verdict.clone().into(),
                },
            }
        };
        Judgement {
            verdicts: guarantees.iter().map(judge).collect(),
            in_service: !cannot_start && check.as_ref().is_none_or(|it| it.in_service),
            notes: check.map(|it| it.notes).unwrap_or_default(),
        }
    }

    /// Keeps a verdict only if it is the same for each value of whatever is in doubt.
    fn each_way(
        &mut self,
        flow: &Flow,
        mut judgement: Judgement,
        variants: &Variants,
    ) -> Judgement {
        let questions: Vec<Assumption> = flow.questions().cloned().collect();
        let depends = |guarantee, sentence| {
            let judged = Judged::without_search(guarantee, Outcome::NotJudged, sentence);
            Judged { questions: questions.clone(), ..judged }
        };
        let is_open = |it: &Judged| it.verdict.outcome != Outcome::NotJudged;
        let Some(variants) = variants else {
            for judged in judgement.verdicts.iter_mut().filter(|it| is_open(it)) {
                *judged = depends(
                    judged.verdict.guarantee,
                    wording::too_many_variants(MAX_VARIANTS, &questions),
                );
            }
            return judgement;
        };
        for Variant { supposed, flow: variant, .. } in variants {
            let open = judgement.verdicts.iter().filter(|it| is_open(it));
            let guarantees: Vec<Guarantee> = open.map(|it| it.verdict.guarantee).collect();
            if guarantees.is_empty() && judgement.in_service {
                break;
            }
            let other = self.plain(variant, &guarantees, false, None);
            judgement.in_service |= other.in_service;
            for other in other.verdicts.into_iter().map(|it| it.verdict) {
                let is_its = |it: &&mut Judged| it.verdict.guarantee == other.guarantee;
                let Some(judged) = judgement.verdicts.iter_mut().find(is_its) else { continue };
                let (own, others) = (rank(&judged.verdict.outcome), rank(&other.outcome));
                if judged.verdict.holds() && other.holds() {
                    if (others, other.downtime()) > (own, judged.verdict.downtime()) {
                        judged.verdict = other;
                    }
                } else if own != others {
                    *judged = depends(
                        other.guarantee,
                        wording::depends(&questions, &judged.verdict, supposed, &other),
                    );
                }
            }
        }
        let tried = judgement.verdicts.iter_mut().map(|it| &mut it.verdict);
        for verdict in tried.filter(|it| {
            !variants.is_empty() && matches!(it.outcome, Outcome::NoneFound | Outcome::Broken(_))
        }) {
            verdict.sentence += &wording::each_way(&questions);
        }
        judgement
    }
}

/// The search for those guarantees that the flow answers for, unless the files leave nothing to run.
fn request<'a>(flow: &'a Flow, guarantees: &[Guarantee], fixes: bool) -> Option<Request<'a>> {
    let is_known = flow.caveats.iter().all(|it| it.kind != CaveatKind::Unknown);
    let guarantees = guarantees.iter().copied().filter(|&it| flow.answers_for(it)).collect();
    Some(Request { scenario: flow.scenario.as_ref().filter(|_| is_known)?, guarantees, fixes })
}

fn empty_report(system: &System, flows: &[Rc<Flow>], gate: &Gate) -> Report {
    let (skipped, unread) =
        system.files().map(|it| (it.skipped.clone(), it.unread.clone())).unwrap_or_default();
    let doubt = |it| Verdict::new(it, Outcome::NotJudged, wording::unread(&unread));
    let files = unread.iter().map(|it| it.at.file.clone());
    let environments = system.environment_summaries();
    Report {
        kafka: environments[0].kafka,
        environments,
        skipped_environments: skipped,
        flows: unjudged(system, flows),
        findings: Vec::new(),
        remedy: None,
        runs: 0,
        in_service: true,
        notes: system.notes(),
        required: gate.required.clone(),
        stale: Vec::new(),
        known_unread: files.filter(|it| gate.baseline.knows_unread(it)).collect(),
        doubts: Guarantee::ALL.into_iter().filter(|_| !unread.is_empty()).map(doubt).collect(),
        unread,
        lacks_zones_for_limit: false,
    }
}

fn unjudged(system: &System, flows: &[Rc<Flow>]) -> Vec<FlowReport> {
    let environments: Vec<_> = system.environment_summaries().into_iter().map(Rc::new).collect();
    let report = |Flow { environment, application, library, topic, .. }: &Flow| FlowReport {
        environment: environments[*environment].clone(),
        application: application.clone(),
        library: library.clone(),
        topic: topic.clone(),
        verdicts: Vec::new(),
        queues: Vec::new(),
        in_service: true,
        required: Vec::new(),
        waivers: Default::default(),
    };
    flows.iter().map(|it| report(it)).collect()
}

/// Whether the real system may well differ from what the search found.
fn overrules(kind: CaveatKind, verdict: &Verdict) -> bool {
    use Guarantee::*;
    let is_broken = match verdict.outcome {
        Outcome::NotApplicable => return false,
        // This caveat says better than the verdict does what is missing.
        Outcome::NotJudged if verdict.lacks_premise() => {
            return (kind, verdict.guarantee) == (CaveatKind::Errors, NoSkipsOnError);
        }
        Outcome::Broken(_) => true,
        Outcome::NoneFound | Outcome::NotJudged => false,
    };
    match (kind, verdict.guarantee) {
        (CaveatKind::Unknown, _) => true,
        // No library can do more against loss than the stand-in does.
        (CaveatKind::Producer, guarantee) => {
            let loses = guarantee == NoLoss || verdict.loses_records();
            !(is_broken && loses)
        }
        (CaveatKind::Consumer, NoLoss | NoDuplicates | NoFailedWrites) => false,
        (CaveatKind::Consumer, guarantee) => !(is_broken && guarantee.is_drill()),
        (CaveatKind::CannotStart | CaveatKind::Unread | CaveatKind::Brokers, _)
        | (CaveatKind::Order, InOrder)
        | (CaveatKind::Skips, NoSkips | NoSkipsOnError | ExactlyOnce) => !is_broken,
        (CaveatKind::Loss, guarantee) => {
            !is_broken
                && (matches!(guarantee, NoLoss | NoReprocessing | ExactlyOnce)
                    || guarantee.is_drill())
        }
        (CaveatKind::Outage, guarantee) => !is_broken && guarantee.depends_on_layout(),
        (CaveatKind::Zones, guarantee) => !is_broken && guarantee.needs_zones(),
        (CaveatKind::Resends, NoDuplicates | InOrder | ExactlyOnce) => !is_broken,
        (CaveatKind::Resends, guarantee) => guarantee == NoFailedWrites,
        (CaveatKind::Errors, guarantee) => guarantee == NoSkipsOnError,
        (CaveatKind::Order | CaveatKind::Skips, _) => false,
    }
}
