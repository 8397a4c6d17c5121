//! Where groups fall behind, and why.

use highwater_history::Offset;
use highwater_scenario::{ConsumerId, GroupId, Instant, Node, Partition, Setting, Span};

use crate::group::{Cursor, GroupBook};
use crate::log::{Log, TransactionStatus};
use crate::partition::PartitionBook;
use crate::{Absence, Audit, Cause};

/// A healthy group commits a record within its commit interval and this.
const SLACK: Span = Span::seconds(5);

/// What one group has yet to commit in one partition, when that is more than the usual delay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backlog {
    pub group: GroupId,
    pub cause: Cause,
    /// In offsets, as the report's `lag` is.
    pub lag: u64,
    /// The records in it that the group has yet to process.
    pub waiting: u64,
    /// It has waited long enough to count as `behind`. A fresher one has a fault in plain sight.
    pub is_overdue: bool,
    /// Records wait, and none has been finished for far longer than one takes.
    pub is_stuck: bool,
    /// What is wrong with the consumer that should be reading it.
    pub hindrance: Option<(ConsumerId, Hindrance)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Absent(Absence),
    /// From the partition's leader.
    CutOff,
    /// Its handler has thrown since it last finished a new record.
    Throwing,
}

/// One group in one partition.
struct Reading<'a> {
    audit: &'a Audit,
    id: GroupId,
    group: &'a GroupBook,
    book: &'a PartitionBook,
    log: &'a Log,
    cursor: Option<&'a Cursor>,
    owner: Option<ConsumerId>,
}

impl Audit {
    pub(crate) fn backlogs(&self, id: GroupId) -> Vec<Backlog> {
        let group = &self.groups[id.index()];
        let mut backlogs = Vec::new();
        for book in self.subscription(id) {
            let Some(replica) = book.reference(&self.processes) else { continue };
            let cursor = group.cursor(book.partition);
            let (log, owner) = (&replica.log, cursor.and_then(|cursor| cursor.owner));
            let reading = Reading { audit: self, id, group, book, log, cursor, owner };
            let deleted = reading.deleted();
            let from = reading.origin() + deleted.map_or(0, |it| it.lag);
            backlogs.extend(deleted.into_iter().chain(reading.backlog(from)));
        }
        backlogs
    }

    fn takes_writes(&self, partition: Partition) -> bool {
        self.served(partition).is_some_and(|book| !self.is_short(book))
    }
}

impl Reading<'_> {
    /// The committed offset. A group with none owes nothing from before its latest reset.
    fn origin(&self) -> Offset {
        let reset = self.cursor.and_then(|cursor| cursor.jumps.last()).map(|jump| jump.to);
        let committed = self.cursor.and_then(|cursor| cursor.committed);
        committed.unwrap_or(self.log.start.max(reset.unwrap_or_default()))
    }

    fn position(&self) -> Option<Offset> {
        self.cursor?.position
    }

    /// What retention took before the group had committed or passed it.
    fn deleted(&self) -> Option<Backlog> {
        let (origin, start) = (self.origin(), self.log.start);
        (origin < start && self.position().is_none_or(|it| it < start)).then(|| Backlog {
            group: self.id,
            cause: Cause::Retention,
            lag: start - origin,
            waiting: 0,
            is_overdue: true,
            is_stuck: false,
            hindrance: None,
        })
    }

    fn backlog(&self, from: Offset) -> Option<Backlog> {
        let Audit { config, ledger, now, .. } = self.audit;
        let records_from = |offset| {
            let records = self.log.records(offset..self.book.high_watermark);
            records
                .filter(|&(.., status)| status != TransactionStatus::Aborted)
                .filter(|&(offset, ..)| !self.log.is_gap(offset))
        };
        let written_at = |record| ledger.get(record).map(|record| record.written_at());
        let oldest = records_from(from).next().and_then(|(_, record, _)| written_at(record));
        // A group at work needs its coordinator even while it has nothing to commit.
        let is_uncoordinated = self.has_lost_coordinator();
        if oldest.is_none() && !(is_uncoordinated && self.owner.is_some()) {
            return None;
        }
        let settings = self.owner.map(|owner| config.consumer(owner));
        let hindrance = self.hindrance();
        let forming = if hindrance.is_none() { self.time_to_form() } else { Span::ZERO };
        // No member can commit before its group has formed.
        let formed_at = self.owner.and(self.group.joined_at).unwrap_or(Instant::ZERO);
        let is_overdue =
            oldest.is_some_and(|at| *now - at.max(formed_at) > forming + self.time_to_commit());
        let is_absent = matches!(hindrance, Some((_, Hindrance::Absent(_))));
        if !is_overdue && !is_absent && !is_uncoordinated {
            return None;
        }

        // What an owner has passed and no longer holds will not be processed, finished or not.
        let next = self.position().filter(|_| !self.is_busy()).unwrap_or(from).max(from);
        let mut waiting = records_from(next).filter(|&(_, record, _)| {
            self.group.handled.get(record).is_none_or(|handling| handling.finished == 0)
        });
        let first = waiting.next();
        let waits_since = first.and_then(|(_, record, _)| written_at(record));
        let is_held_back = settings.is_some_and(|settings| settings.reads_committed())
            && (self.position().and_then(|position| records_from(position).next()))
                .is_some_and(|(.., status)| status == TransactionStatus::Open);
        let is_stuck =
            !is_held_back && waits_since.is_some_and(|since| self.is_still(since, forming));
        Some(Backlog {
            group: self.id,
            cause: self.cause(first.is_some(), is_held_back, is_stuck),
            lag: self.book.high_watermark - from,
            waiting: first.into_iter().chain(waiting).count() as u64,
            is_overdue,
            is_stuck,
            hindrance,
        })
    }

    fn cause(&self, has_waiting: bool, is_held_back: bool, is_stuck: bool) -> Cause {
        let Audit { plan, config, absences, .. } = self.audit;
        // The offsets topic is made on demand, so its absence matters once a member is refused.
        let is_refused = self.audit.book(plan.groups[self.id.index()].home).is_none()
            && self.group.members.iter().any(|member| member.commit_failed);
        let forgotten = self.cursor.and_then(|cursor| cursor.forgotten);
        let is_idle = !self.is_busy()
            && self
                .cursor
                .is_some_and(|it| self.audit.now - it.progress_at > self.time_to_commit());
        match self.owner {
            _ if is_refused || self.has_lost_coordinator() => Cause::NoCoordinator,
            _ if self.audit.served(self.book.partition).is_none() => Cause::NoLeader,
            _ if self.cursor.is_some_and(|cursor| cursor.overran) => Cause::PollTimeout,
            None => Cause::NoOwner,
            Some(_) if is_stuck => Cause::NoProgress,
            Some(owner) if has_waiting && absences.of(Node::Consumer(owner)).is_some() => {
                Cause::NoProgress
            }
            Some(owner) if !plan.commits(owner, config) => Cause::NeverCommits,
            Some(_) if is_held_back => Cause::OpenTransaction,
            Some(owner) if self.group.members[owner].commit_refused && forgotten.is_none() => {
                Cause::LastCommitFailed
            }
            Some(_) if forgotten == Some(Cause::OffsetsLost) => Cause::OffsetsLost,
            Some(_) if !has_waiting && is_idle => Cause::NotCommitted,
            Some(_) => Cause::NotKeepingUp,
        }
    }

    fn time_to_commit(&self) -> Span {
        let settings = self.owner.map(|owner| self.audit.config.consumer(owner));
        settings.map_or(Span::ZERO, |it| it.span(Setting::AutoCommitIntervalMs)) + SLACK
    }

    /// A new group waits out the initial delay, and again if a second member joined meanwhile.
    fn time_to_form(&self) -> Span {
        let delay = self.audit.config.cluster().span(Setting::GroupInitialRebalanceDelayMs);
        if self.group.joined_at.is_none() { delay * 2 } else { Span::ZERO }
    }

    /// An owner that stores its offsets outside Kafka reads on without one.
    fn has_lost_coordinator(&self) -> bool {
        let home = self.audit.plan.groups[self.id.index()].home;
        let does_without = self.owner.is_some() && self.cursor.is_some_and(|it| it.stored_outside);
        !does_without && self.audit.book(home).is_some() && !self.audit.takes_writes(home)
    }

    fn is_busy(&self) -> bool {
        self.owner.is_some_and(|owner| !self.group.members[owner].in_hand.is_empty())
    }

    /// Whether a record that has waited since then should have been finished long ago. A member
    /// that is busy with its other partitions is only slow, and one that has just started or has
    /// a new leader to find is given time.
    fn is_still(&self, waits_since: Instant, forming: Span) -> bool {
        let progress_at = match self.owner.filter(|_| self.is_busy()) {
            Some(owner) => self.group.members[owner].progress_at,
            None => self.cursor.map_or(Instant::ZERO, |cursor| cursor.progress_at),
        };
        let joining_since = if self.owner.is_none() { self.group.started_at } else { progress_at };
        let since = waits_since.max(progress_at).max(joining_since).max(self.book.led_since);
        let consumers = &self.audit.plan.consumers;
        let processing = self.owner.map_or(Span::ZERO, |it| consumers[it.index()].slowest());
        self.audit.now - since > forming + processing * 2 + SLACK
    }

    fn hindrance(&self) -> Option<(ConsumerId, Hindrance)> {
        let absence = |consumer| self.audit.absences.of(Node::Consumer(consumer));
        let last = || self.cursor?.tenures.last().map(|&(consumer, _)| consumer);
        let Some(consumer) = self.owner.or_else(last) else { return self.nobody_runs() };
        let leader = self.book.state.leader.map(Node::Broker);
        let reaches = |leader| self.audit.availability.carries(Node::Consumer(consumer), leader);
        let hindrance = match absence(consumer) {
            Some(absence) => Hindrance::Absent(absence),
            None if !leader.is_none_or(reaches) => Hindrance::CutOff,
            None if self.group.members[consumer].throwing => Hindrance::Throwing,
            None => return None,
        };
        Some((consumer, hindrance))
    }

    /// For a partition that was never assigned: a consumer that has run speaks for the others.
    fn nobody_runs(&self) -> Option<(ConsumerId, Hindrance)> {
        let consumers = (0..).map(ConsumerId).zip(&self.audit.plan.consumers);
        let readers = consumers.filter(|(_, spec)| {
            spec.group == self.id && spec.topics.contains(&self.book.partition.topic)
        });
        let absences: Option<Vec<_>> = readers
            .map(|(id, _)| Some((id, self.audit.absences.of(Node::Consumer(id))?)))
            .collect();
        let (id, absence) = absences?.into_iter().min_by_key(|it| it.1 == Absence::NotStarted)?;
        Some((id, Hindrance::Absent(absence)))
    }
}
