//! Whether every producer gets its records written and every group gets them processed and
//! committed: at the start, and again after something has happened.

use highwater_history::{Entry, Fact, Offset, RecordId, RecordSource};
use highwater_scenario::{ConsumerId, GroupId, Instant, Partition, Plan, Scenario, Span};

use crate::bounded::{BoundedRun, Doubt, RunResult};
use crate::runner::Runner;
use crate::schedule::Schedule;
use crate::system::System;
use crate::testbed::Testbed;
use crate::timers::whole_seconds;
use crate::workload::{KEYS, Workload};

/// What never got going, or never resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stall {
    Writes,
    /// It processes nothing, or commits none of it.
    Group(GroupId),
    /// What its handlers write is never acknowledged.
    Output(GroupId),
}

/// How a system starts when there is no fault.
pub(crate) struct Service {
    own_pace: Instant,
    steady: Instant,
    steady_stall: Option<Stall>,
    /// `None` for a system that works.
    pub stall: Option<(Schedule, Stall)>,
    /// By group: when it is handed its first record, under the steady workload.
    pub first_records: Vec<Option<Instant>>,
}

impl Service {
    /// `None` if a run gave no verdict.
    pub fn of(runner: &mut Runner, system: &System) -> Option<Self> {
        let calm = [Workload::OwnPace, Workload::Steady].map(|it| Schedule::calm(it, 0));
        let starts = runner.map(system, &calm, |_| Instant::ZERO, Testbed::serve);
        let [Some(own_pace), Some(steady)] = &starts[..] else { return None };
        // Settings under which nothing ever works get their faults all the same.
        let fallback = Instant::ZERO + system.testbed(Workload::Steady).timers.margin * 6;
        let since = |start: &Served| match start.stall {
            Some(_) => fallback,
            None => Instant::ZERO + whole_seconds(start.at - Instant::ZERO) + Span::seconds(1),
        };
        let stall = calm
            .into_iter()
            .zip([own_pace, steady])
            .find_map(|(it, start)| Some((it, start.stall?)));
        Some(Self {
            own_pace: since(own_pace),
            steady: since(steady),
            steady_stall: steady.stall,
            stall,
            first_records: steady.first_records.clone(),
        })
    }

    /// A group that gets nowhere under any workload, and so not merely for its slow handler.
    pub fn stuck_group(&self) -> Option<GroupId> {
        match self.steady_stall {
            Some(Stall::Group(group)) => Some(group),
            _ => None,
        }
    }

    /// Nothing can hold where writes fail, so only the plainest harms are worth looking for.
    pub fn faults_worth_trying(&self, asked: u8) -> u8 {
        if self.steady_stall == Some(Stall::Writes) { asked.min(1) } else { asked }
    }

    /// From when the system is in service, so that faults can begin.
    pub fn since(&self, workload: Workload) -> Instant {
        if workload == Workload::OwnPace { self.own_pace } else { self.steady }
    }
}

#[derive(Clone)]
pub(crate) struct Served {
    /// When everything worked, or else when the wait ended.
    at: Instant,
    pub stall: Option<Stall>,
    first_records: Vec<Option<Instant>>,
}

impl RunResult for Served {
    fn until(&self) -> Instant {
        self.at
    }
}

impl Testbed {
    /// Writing goes on for as long as every timer together could need.
    pub(crate) fn service_scenario(&self, schedule: &Schedule, since: Instant) -> Scenario {
        let end = since + self.patience(schedule);
        self.scenario(schedule, end, end)
    }

    /// Follows the records that are sent from `since` on.
    pub(crate) fn serve(&self, schedule: &Schedule, since: Instant) -> Result<Served, Doubt> {
        let mut run = BoundedRun::new(&self.service_scenario(schedule, since))?;
        let plan = run.plan.clone();
        // A fault can leave one key's partition out of service, and not another's.
        let keys = if schedule.faults() > 0 { KEYS } else { 1 };
        let mut watch = ServiceWatch::new(&plan, since, keys);
        while watch.stall().is_some() && !run.is_over() {
            run.watch(run.now() + Span::seconds(1), &mut |at, fact| watch.observe(at, fact))?;
        }
        run.judge()?;
        let first_records = watch.groups.iter().map(|group| group.first_record).collect();
        Ok(Served { at: run.now(), stall: watch.stall(), first_records })
    }
}

pub(crate) struct ServiceWatch<'a> {
    plan: &'a Plan,
    since: Instant,
    keys: u32,
    /// The producers, and then the consumers' outputs.
    writers: Vec<Writer>,
    groups: Vec<Group>,
}

#[derive(Clone, Default)]
struct Writer {
    first_fresh: Option<u32>,
    /// A bit for each key. Under `acks=0` an acknowledgement says nothing, so both are needed.
    stored: u32,
    acked: u32,
}

#[derive(Clone, Default)]
struct Group {
    first_record: Option<Instant>,
    /// The first fresh record that it was handed from each partition.
    handed: Vec<(Partition, Offset)>,
    processed: bool,
    committed: bool,
}

impl<'a> ServiceWatch<'a> {
    pub fn new(plan: &'a Plan, since: Instant, keys: u32) -> Self {
        let writers = vec![Writer::default(); plan.producers.len() + plan.consumers.len()];
        Self { plan, since, keys, writers, groups: vec![Group::default(); plan.groups.len()] }
    }

    pub fn stall(&self) -> Option<Stall> {
        let plan = self.plan;
        let (producers, outputs) = self.writers.split_at(plan.producers.len());
        if producers.iter().any(|it| (it.stored & it.acked).count_ones() < self.keys) {
            return Some(Stall::Writes);
        }
        (0..).map(GroupId).zip(&self.groups).find_map(|(id, group)| {
            let members =
                || (0..).map(ConsumerId).zip(&plan.consumers).filter(|(_, it)| it.group == id);
            let commits = members().any(|(member, _)| plan.commits(member, &plan.config));
            let writes = members().any(|(_, it)| it.output.is_some());
            let wrote = |(member, _): (ConsumerId, _)| {
                outputs[member.index()].stored & outputs[member.index()].acked != 0
            };
            if !group.processed || commits && !group.committed {
                return Some(Stall::Group(id));
            }
            (writes && !members().any(wrote)).then_some(Stall::Output(id))
        })
    }

    fn writer(&mut self, source: RecordSource) -> &mut Writer {
        &mut self.writers[match source {
            RecordSource::Producer(id) => id.index(),
            RecordSource::Consumer(id) => self.plan.producers.len() + id.index(),
        }]
    }

    fn group(&mut self, consumer: ConsumerId) -> &mut Group {
        &mut self.groups[self.plan.consumers[consumer.index()].group.index()]
    }

    fn is_fresh(&mut self, record: RecordId) -> bool {
        self.writer(record.source).first_fresh.is_some_and(|first| first <= record.index)
    }

    pub fn observe(&mut self, at: Instant, fact: &Fact) {
        // A producer uses its keys in turn.
        let key = |record: RecordId| 1 << (record.index % KEYS);
        match *fact {
            _ if at < self.since => {}
            Fact::Sent { record, .. } => {
                _ = self.writer(record.source).first_fresh.get_or_insert(record.index)
            }
            Fact::Appended { entry: Entry::Record { record, .. }, .. } if self.is_fresh(record) => {
                self.writer(record.source).stored |= key(record);
            }
            Fact::Acked { record, .. } if self.is_fresh(record) => {
                self.writer(record.source).acked |= key(record)
            }
            Fact::Delivered { consumer, partition, offset, record } if self.is_fresh(record) => {
                let group = self.group(consumer);
                group.first_record.get_or_insert(at);
                if group.handed.iter().all(|&(known, _)| known != partition) {
                    group.handed.push((partition, offset));
                }
            }
            Fact::Processed { consumer, record, .. } if self.is_fresh(record) => {
                self.group(consumer).processed = true
            }
            Fact::Committed { consumer, partition, offset, .. } => {
                let group = self.group(consumer);
                group.committed |=
                    group.handed.iter().any(|&(it, first)| it == partition && first < offset);
            }
            _ => {}
        }
    }
}
