//! Why records go missing. Whenever an election or a truncation leaves a record out of the log
//! that counts, the reason is noted on the record; it is read only if the record stays missing.

use highwater_history::{Election, Leadership, Offset, Truncation};
use highwater_scenario::{BrokerId, Instant, Outage};

use crate::ledger::{Blame, Record};
use crate::partition::{Books, BrokerProcess, PartitionBook, Replica, Succession, Truncated};
use crate::{Cause, Invariant};

impl PartitionBook {
    pub fn change(&mut self, state: &Leadership, election: Option<Election>, books: &mut Books) {
        let new_leader = state.leader.filter(|_| state.leader != self.state.leader);
        let first = self.last_leader.is_none();
        // Live brokers stood in for planned ones that were down.
        if first && state.isr.iter().any(|&broker| self.replica(Some(broker)).is_none()) {
            self.replicas.retain(|replica| {
                state.isr.contains(&replica.broker) || replica.log.end() > Offset(0)
            });
            for &broker in &state.isr {
                self.slot(broker);
            }
        }
        let consistent = state.leader.is_none_or(|leader| state.isr.contains(&leader))
            && state.elr.iter().all(|broker| !state.isr.contains(broker))
            && state.leader_epoch >= self.state.leader_epoch
            && (first || new_leader.is_none() || state.leader_epoch > self.state.leader_epoch);
        self.require(consistent, Invariant::LeadershipIsConsistent, books);
        if let Some(leader) = new_leader.or(election.and(state.leader)) {
            if !first {
                self.succeed(leader, election.unwrap_or(Election::InSync), books);
            }
            self.last_leader = Some(leader);
            self.led_since = books.now;
        }
        let grew = new_leader.is_none() && state.isr.len() > self.state.isr.len();
        self.state.clone_from(state);
        if let Some(leader) = self.replica(state.leader).filter(|_| grew && !self.damaged) {
            let holds = self.isr_holds(leader, self.high_watermark);
            self.require(holds, Invariant::IsrHoldsCommitted, books);
        }
    }

    fn succeed(&mut self, leader: BrokerId, election: Election, books: &mut Books) {
        self.damaged |= matches!(election, Election::Unclean | Election::LastKnownLeader);
        let slot = self.slot(leader);
        let heir = &self.replicas[slot];
        let (at, processes) = (books.now, books.processes);
        for other in &self.replicas {
            for (offset, cell) in other.log.beyond(&heir.log) {
                let committed = offset < other.published;
                self.require(self.damaged || !committed, Invariant::CommittedSurvives, books);
                let Some(record) = cell.record() else { continue };
                let record = books.ledger.entry(record);
                let blame = left_behind(record, offset, heir, election, processes, at);
                record.blame.get_or_insert(blame);
            }
        }
        // What only the heir kept is back in the log that counts.
        if let Some(previous) = self.replica(self.last_leader) {
            for record in heir.log.beyond(&previous.log).filter_map(|(_, cell)| cell.record()) {
                books.ledger.entry(record).blame = None;
            }
        }
        self.high_watermark = self.high_watermark.min(heir.log.end());
        let cause = displaced(self.last_leader, self.led_since, election, processes);
        let broker = if cause == Cause::UncleanElection { Some(leader) } else { self.last_leader };
        self.successions.push(Succession { heir: leader, blame: Blame { cause, broker, at } });
    }

    pub fn truncate(&mut self, broker: BrokerId, to: Offset, why: Truncation, books: &mut Books) {
        let slot = self.slot(broker);
        let was_rolled =
            books.processes[broker.index()].taken_down_by == Some(Cause::RollingRestart);
        let by_disk = match why {
            Truncation::PowerLoss => Some(Cause::PowerLoss),
            Truncation::DiskLoss if was_rolled => Some(Cause::WipedInRoll),
            Truncation::DiskLoss => Some(Cause::DiskLoss),
            Truncation::Diverged { .. } | Truncation::Reassigned => None,
        };
        let (replica, at) = (&self.replicas[slot], books.now);
        let end = replica.log.end();
        // Kafka can go on trusting a replica that it has had deleted.
        let is_trusted = why == Truncation::Reassigned && self.state.elr.contains(&broker);
        let leaves_hole = by_disk.is_some() || is_trusted;
        self.damaged |= leaves_hole && to < end;
        // An uncommitted write dies with its leader, on disk or not, when another can take over.
        let replaceable = self.state.isr.iter().any(|&member| member != broker);
        for (offset, cell) in replica.log.cells(to.max(replica.log.start)..end) {
            let mut others =
                self.replicas.iter().filter(|it| it.broker != broker && !it.is_removed);
            if others.any(|other| other.log.holds(offset, cell)) {
                continue;
            }
            let committed = offset < replica.published;
            self.require(self.damaged || !committed, Invariant::CommittedSurvives, books);
            let Some(record) = cell.record() else { continue };
            self.truncated.push(Truncated { offset, epoch: cell.epoch, record, broker, at });
            let record = books.ledger.entry(record);
            if let Some(cause) = by_disk {
                let died = replaceable && !record.once_readable && record.broker == Some(broker);
                let cause = if died { Cause::LeaderDied } else { cause };
                record.blame.get_or_insert(Blame { cause, broker: Some(broker), at });
            } else if why == Truncation::Reassigned {
                record.blame.get_or_insert(Blame {
                    cause: Cause::ReplicasMoved,
                    broker: Some(broker),
                    at,
                });
            }
        }
        let replica = &mut self.replicas[slot];
        replica.log.truncate(to);
        replica.published = replica.published.min(to);
        replica.wiped_in_roll = by_disk == Some(Cause::WipedInRoll);
        replica.hole_until = if leaves_hole { end.max(replica.hole_until) } else { to };
    }

    /// For a record that no replica was seen to lose, as in a history rebuilt from final logs:
    /// the first change of leader after it was sent, or else the last one before.
    pub fn succession_around(&self, sent_at: Instant) -> Option<Blame> {
        self.succession_from(sent_at).or(self.successions.last()).map(|it| it.blame)
    }

    /// The first change of leader at or after that time.
    pub fn succession_from(&self, time: Instant) -> Option<&Succession> {
        self.successions.get(self.successions.partition_point(|it| it.blame.at < time))
    }
}

/// Why `heir` takes office without the record.
fn left_behind(
    record: &Record,
    offset: Offset,
    heir: &Replica,
    election: Election,
    processes: &[BrokerProcess],
    at: Instant,
) -> Blame {
    let cause = if election != Election::Unclean && offset < heir.hole_until && record.once_readable
    {
        if heir.wiped_in_roll { Cause::WipedInRoll } else { Cause::LastReplicaStanding }
    } else {
        let since = record.written_at();
        displaced(record.broker, since, election, processes)
    };
    let heir_at_fault =
        matches!(cause, Cause::LastReplicaStanding | Cause::WipedInRoll | Cause::UncleanElection);
    Blame { cause, broker: if heir_at_fault { Some(heir.broker) } else { record.broker }, at }
}

/// How a broker that led at `since` came to be replaced.
fn displaced(
    leader: Option<BrokerId>,
    since: Instant,
    election: Election,
    processes: &[BrokerProcess],
) -> Cause {
    let process = leader.and_then(|leader| processes.get(leader.index()));
    let outage = process.and_then(|process| {
        process.last_outage.filter(|&(at, _)| at >= since || process.down || process.stopping)
    });
    match (election, outage) {
        (Election::Unclean | Election::LastKnownLeader, _) => Cause::UncleanElection,
        (Election::Preferred, _) => Cause::PreferredElection,
        (Election::Reassigned, _) => Cause::ReplicasMoved,
        (_, Some(_)) if process.is_some_and(|it| it.taken_down_by == Some(Cause::DiskFull)) => {
            Cause::DiskFull
        }
        // A handover comes before the fencing. This one never reached the controller.
        (_, Some(_)) if process.is_some_and(|it| it.stopping && it.fenced) => Cause::DeposedLeader,
        (_, Some((_, Outage::Stop))) => Cause::LeaderHandover,
        (_, Some(_)) => Cause::LeaderDied,
        (_, None) => Cause::DeposedLeader,
    }
}
