//! The search: no fault, then each alone at each moment, then each promising schedule with one
//! more fault aimed at the weakness that it opened.

use highwater_scenario::{Action, Event, Instant, Node, Span};

use crate::bounded::RUN_EVENTS;
use crate::moments::Moments;
use crate::moves::{Move, Role, is_destructive, moves};
use crate::probes;
use crate::runner::Runner;
use crate::schedule::{self, Schedule};
use crate::service::Service;
use crate::system::System;
use crate::testbed::Testbed;
use crate::timers::{Timers, whole_seconds};
use crate::trial::Trial;
use crate::workload::Workload;

/// The most schedules tried with one number of faults, and the most events spent on them.
const MAX_SCHEDULES: usize = 12_000;
const MAX_EVENTS: u64 = 200_000_000;
/// The steady workload's schedules take turns among this many seeds.
const SEEDS: u64 = 3;

pub(crate) struct Explorer<'a> {
    system: &'a System,
    timers: &'a Timers,
    service: &'a Service,
    moves: Vec<Move>,
    /// Those aimed at one weakness each, beside the moves.
    probes: Vec<Schedule>,
    most_faults: u8,
    /// The number of faults in the schedules at hand.
    pub faults: u8,
    /// The next to try is last.
    untried: Vec<Schedule>,
    /// The leads: schedules that were tried, and are worth extending by one more fault.
    leads: Vec<(Schedule, Trial)>,
    events: u64,
    pub runs: u64,
    /// The fewest faults with which schedules were left out, to keep within the limits.
    pub cut_short_at: Option<u8>,
}

impl<'a> Explorer<'a> {
    pub fn new(system: &'a System, service: &'a Service, most_faults: u8) -> Self {
        let plan = system.plan();
        let timers = &system.testbed(Workload::Steady).timers;
        let probes = probes::all(&plan, timers, service);
        let calm =
            [Workload::OwnPace, Workload::Steady, Workload::Brisk].map(|it| Schedule::calm(it, 0));
        let mut untried: Vec<_> =
            calm.into_iter().chain(probes.iter().filter(|it| it.faults() == 0).cloned()).collect();
        untried.reverse();
        Self {
            system,
            timers,
            service,
            moves: moves(&plan, timers),
            probes,
            most_faults,
            faults: 0,
            untried,
            leads: Vec::new(),
            events: 0,
            runs: 0,
            cut_short_at: None,
        }
    }

    /// Tries the next batch with this number of faults, and gives those in it that were judged.
    pub fn step(&mut self, runner: &mut Runner) -> Option<Vec<(Schedule, Trial)>> {
        if self.events > MAX_EVENTS && !std::mem::take(&mut self.untried).is_empty() {
            self.cut_short_at.get_or_insert(self.faults);
        }
        let mut batch: Vec<_> =
            std::iter::from_fn(|| self.untried.pop()).take(Runner::BATCH).collect();
        if batch.is_empty() {
            return None;
        }
        // Every worker needs the leads, since the next schedules are made from them.
        batch.retain(|it| self.can_lead(it) || !runner.skips(self.system, it));
        let trials = runner.trials(self.system, &batch);
        self.runs += batch.len() as u64;
        self.events +=
            trials.iter().map(|it| it.as_ref().map_or(RUN_EVENTS, |it| it.events)).sum::<u64>();
        let judged: Vec<_> =
            batch.into_iter().zip(trials).filter_map(|(it, trial)| Some((it, trial?))).collect();
        for (schedule, trial) in &judged {
            if self.can_lead(schedule) && self.is_new_lead(schedule, trial) {
                self.leads.push((schedule.clone(), trial.clone()));
            }
        }
        Some(judged)
    }

    /// The schedules at hand have as many faults as are allowed.
    pub fn is_at_its_depth(&self) -> bool {
        self.faults == self.most_faults
    }

    /// Goes on to schedules of one more fault.
    pub fn deepen(&mut self, runner: &mut Runner) {
        self.faults += 1;
        let mut leads = std::mem::take(&mut self.leads);
        // If there are too many, keep those that leave the fewest replicas in sync.
        leads.sort_by_key(|(_, trial)| trial.smallest_isr.max(1));
        let mut schedules = if self.faults == 1 { self.singles(runner) } else { Vec::new() };
        schedules
            .extend(self.probes.iter().filter(|it| it.faults() == self.faults.into()).cloned());
        for (lead, trial) in &leads {
            if schedules.len() >= MAX_SCHEDULES {
                self.cut_short_at.get_or_insert(self.faults);
                break;
            }
            schedules.extend(self.extensions(lead, trial));
        }
        let allowed = usize::from(runner.options.destructive);
        schedules.retain(|it| it.events.iter().filter(|it| is_destructive(it)).count() <= allowed);
        schedules.reverse();
        (self.untried, self.events) = (schedules, 0);
    }

    /// Every move at a quiet moment first, then at the moments that matter to its target.
    fn singles(&self, runner: &mut Runner) -> Vec<Schedule> {
        let mut moments = |calm: &[Schedule]| -> Vec<Moments> {
            let (system, service) = (self.system, self.service);
            let found = runner.map(system, calm, |it| service.since(it.workload), Testbed::moments);
            found.into_iter().flatten().collect()
        };
        let mut schedules = Vec::new();
        if self.system.has_slow_handler() {
            for slow in moments(&[Schedule::calm(Workload::OwnPace, 0)]) {
                let on_consumers =
                    self.moves.iter().filter(|it| matches!(it.node, Node::Consumer(_)));
                schedules.extend(self.moves.iter().map(|it| slow.schedule(it, slow.quiet)));
                schedules.extend(on_consumers.flat_map(|it| slow.aimed(it)));
            }
        }
        let seeds: Vec<_> =
            (0..SEEDS).map(|reseed| Schedule::calm(Workload::Steady, reseed)).collect();
        let steady = moments(&seeds);
        let turns = || steady.iter().cycle();
        schedules.extend(self.moves.iter().zip(turns()).map(|(it, on)| on.schedule(it, on.quiet)));
        schedules.extend(self.moves.iter().zip(turns().skip(1)).flat_map(|(it, on)| on.aimed(it)));
        for brisk in moments(&[Schedule::calm(Workload::Brisk, SEEDS)]) {
            // Long faults are dear at this rate, and outlast whatever was on its way.
            let short = self.moves.iter().filter(|it| it.role != Role::Alone).enumerate();
            schedules.extend(
                short.filter_map(|(turn, it)| brisk.aimed(it).into_iter().cycle().nth(turn)),
            );
        }
        schedules
    }

    /// Schedules that take the system through the same states, and leave the same kinds of fault
    /// in force, are equivalent for whatever comes next.
    fn is_new_lead(&self, schedule: &Schedule, trial: &Trial) -> bool {
        let same_kind = |a: &Event, b: &Event| match (&a.action, &b.action) {
            (Action::Down(_), Action::Down(_)) => a.action == b.action,
            _ => (&a.action, &a.target, &a.peers) == (&b.action, &b.target, &b.peers),
        };
        let equivalent = |(lead, known): &(Schedule, Trial)| {
            (lead.workload, known.signature) == (schedule.workload, trial.signature)
                && schedule
                    .events
                    .iter()
                    .all(|it| lead.events.iter().any(|other| same_kind(it, other)))
        };
        !self.leads.iter().any(equivalent)
    }

    /// Whether it may be extended by one more fault.
    fn can_lead(&self, schedule: &Schedule) -> bool {
        let opens = |fault: &Event| {
            let at = self.service.since(schedule.workload);
            let mut openers = self.moves.iter().filter(|it| match schedule.workload {
                Workload::Steady => true,
                Workload::OwnPace => matches!(it.node, Node::Consumer(_)),
                _ => false,
            });
            openers.any(|it| matches!(it.role, Role::Opens | Role::Both) && it.at(at) == *fault)
        };
        match &schedule.events[..] {
            _ if self.is_at_its_depth() => false,
            [] => false,
            [only] => opens(only),
            _ => !self.probes.contains(schedule),
        }
    }

    /// Strikes before anyone has noticed the last fault, once the system has adapted to it, and
    /// as it is undone.
    fn extensions(&self, lead: &Schedule, trial: &Trial) -> Vec<Schedule> {
        let Some(last) = lead.events.last() else { return Vec::new() };
        let margin = self.timers.margin;
        let round = |at: Instant| Instant::ZERO + whole_seconds(at - Instant::ZERO);
        let unnoticed = last.at + margin;
        let adapted = trial.last_turn.map(|turn| round(turn + margin * 2));
        let mut schedules = Vec::new();
        for at in [adapted.filter(|&at| at > unnoticed), Some(unnoticed)].into_iter().flatten() {
            // What is in force stays so until the cluster has reacted to the strike.
            let until = at + self.timers.broker_session;
            let mut held = lead.clone();
            for fault in
                held.events.iter_mut().filter(|it| schedule::end(it) > last.at && !is_restart(it))
            {
                fault.lasts = Some(until - fault.at);
            }
            self.strike(&held, at, &mut schedules);
        }
        self.strike(lead, schedule::end(last), &mut schedules);
        schedules
    }

    fn strike(&self, earlier: &Schedule, at: Instant, schedules: &mut Vec<Schedule>) {
        for it in self.moves.iter().filter(|it| matches!(it.role, Role::Strikes | Role::Both)) {
            let adds_nothing = |other: &Event| {
                let same = (&other.action, &other.peers) == (&it.fault.action, &it.fault.peers);
                (same || matches!(other.action, Action::Down(_)))
                    && other.target == it.fault.target
                    && schedule::end(other) >= at
            };
            if !earlier.events.iter().any(adds_nothing) {
                schedules.push(earlier.with([&earlier.events[..], &[it.at(at)]].concat()));
            }
        }
    }
}

/// A process that comes straight back.
fn is_restart(fault: &Event) -> bool {
    matches!(fault.action, Action::Down(_)) && fault.lasts <= Some(Span::seconds(1))
}
