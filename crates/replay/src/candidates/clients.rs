//! The changes to producers and consumers: their settings, and their applications' code.

use highwater_audit::Cause::*;
use highwater_audit::Count::{BeforeStart, Lost, Reprocessed};
use highwater_scenario::Setting::*;
use highwater_scenario::catalogue::Dialect;
use highwater_scenario::library::Buffer;
use highwater_scenario::library::Unreachable;
use highwater_scenario::{
    ClientRules, Commit, ConsumerId, OffsetReset, OnError, Owner, ProducerId, Scenario, Settings,
    Span,
};

use super::{List, OVERHEAD_BYTES, whole_millis};
use crate::change::Edit;
use crate::change::Symptom::{self, *};

const RETRIES: &[Symptom] = &[By(ProducerRetry), By(RetryOvertaken), By(DuplicateInLog)];
/// A poll's records take longer than the group or the transaction allows.
const OVERRUN: &[Symptom] = &[
    Stall,
    By(PollTimeout),
    By(SilentHandler),
    By(FailedCommit),
    By(Rebalance),
    By(LateDelivery),
    By(AbortedTransaction),
    By(ReprocessedInput),
];
/// A commit passes a record that is not finished.
const EARLY: &[Symptom] = &[
    By(CommitBeforeProcessing),
    By(CommitAheadOfThreads),
    By(OffsetStoredEarly),
    By(ClosedMidBatch),
];

impl List<'_> {
    /// The scenario with those of the edits made that are settings of the owner.
    fn with<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Scenario {
        let mut scenario = Scenario { events: Vec::new(), ..self.scenario.clone() };
        for edit in edits {
            if let Edit::Set(entry, value) = edit {
                scenario.set(self.owner, entry.setting, Some(value));
            }
        }
        scenario
    }

    pub(super) fn producer(&mut self, settings: &Settings, rules: ClientRules, record_bytes: u64) {
        let weak_acks = settings.acks() != highwater_scenario::Acks::All;
        let (in_flight, retries) =
            (settings.number(MaxInFlightRequestsPerConnection), settings.number(Retries));
        let is_idempotent = settings.flag(EnableIdempotence);
        self.set(Acks, "all", &[Any(Lost), By(ReadThenLost), By(OffsetsReused)], weak_acks);
        // With no reply to wait for, nothing holds a batch back until the last has arrived.
        let is_blind = settings.acks() == highwater_scenario::Acks::Zero;
        self.set(Acks, "all", &[By(RetryOvertaken)], is_blind);
        self.set(EnableIdempotence, false, &[By(SequenceReused)], is_idempotent);
        let ample = ample_retries(settings, rules);
        if !is_idempotent {
            self.idempotence(weak_acks, (retries == 0).then_some(ample));
        }
        self.set(MaxInFlightRequestsPerConnection, 1, &[By(RetryOvertaken)], in_flight > 1);

        // An idempotent producer that gives up starts a new epoch, and its guard with it.
        let giving_up: &[Symptom] = match is_idempotent {
            true => &[
                By(ApplicationResend),
                By(ResendOvertaken),
                By(ProducerRetry),
                By(RetryOvertaken),
                By(SequenceReused),
                GivesUp,
            ],
            false => &[By(ApplicationResend), By(ResendOvertaken), GivesUp],
        };
        self.set(Retries, ample, giving_up, retries < ample.min(1_000));
        let impatient = settings.span(DeliveryTimeoutMs) < Span::seconds(600);
        self.set(DeliveryTimeoutMs, 600_000, giving_up, impatient);

        let (is_pooled, memory) = (rules.buffer == Buffer::Pooled, settings.number(BufferMemory));
        let unallocatable = is_pooled && settings.number(BatchSize) > memory;
        self.set(BatchSize, (memory / 2).min(16_384), &[Stall], unallocatable);
        let room = record_bytes + OVERHEAD_BYTES;
        self.set(MaxRequestSize, room, &[Stall], settings.number(MaxRequestSize) < room);
        self.set(BufferMemory, room.max(32 << 20), &[Stall], is_pooled && memory < room);
        if settings.partitioner().ignores_keys() {
            self.edit(self.keyed_partitioner(settings), &[By(KeyAcrossPartitions)], true);
        }
    }

    /// Libraries differ in how many requests may be in flight with it, so each is asked.
    fn idempotence(&mut self, weak_acks: bool, retries: Option<u64>) {
        let Some(on) = self.setting(EnableIdempotence, true) else { return };
        let needs = |in_flight: Option<u8>| -> Vec<Edit> {
            let needs = [
                self.setting(Acks, "all").filter(|_| weak_acks),
                in_flight.and_then(|it| self.setting(MaxInFlightRequestsPerConnection, it)),
                retries.and_then(|it| self.setting(Retries, it)),
            ];
            needs.into_iter().flatten().collect()
        };
        let is_taken = |needs: &Vec<Edit>| {
            let changed = self.with(needs.iter().chain([&on]));
            changed
                .effective_value(self.owner, EnableIdempotence)
                .is_some_and(|it| it.value == Some(1))
        };
        if let Some(needs) = [None, Some(5), Some(1)].into_iter().map(needs).find(is_taken) {
            let needs = needs.into_iter().map(|it| (self.owner, it)).collect();
            self.edit_with(needs, on, RETRIES, true);
        }
    }

    /// The library's default if that hashes the key, and otherwise the first that does.
    fn keyed_partitioner(&self, settings: &Settings) -> Option<Edit> {
        let entry = Partitioner.own_entry(self.scenario.platform(self.owner).client)?;
        if entry.dialect == Dialect::Java {
            return match settings.number(Partitioner) {
                0 => self.setting(PartitionerIgnoreKeys, false),
                _ => Some(Edit::DefaultPartitioner),
            };
        }
        let usual = entry.default.map(|it| entry.format(it));
        let values = usual.into_iter().chain(entry.choices().into_iter().map(String::from));
        values.map(|it| Edit::Set(entry, it)).find(|edit| {
            self.with([edit]).plan().is_ok_and(|plan| {
                let settings = match self.owner {
                    Owner::Producer(index) => plan.config.producer(ProducerId(index as u16)),
                    Owner::Output(index) => plan.config.output(ConsumerId(index as u16)),
                    _ => return false,
                };
                !settings.partitioner().ignores_keys()
            })
        })
    }

    pub(super) fn output(&mut self, id: ConsumerId) {
        let (spec, settings) = (&self.plan.consumers[id.index()], self.plan.config.output(id));
        self.producer(settings, spec.rules, 0);
        let enough = spec.processing * 2;
        let overruns =
            spec.transactional_id.is_some() && enough > settings.span(TransactionTimeoutMs);
        self.set(TransactionTimeoutMs, whole_millis(enough), OVERRUN, overruns);
    }

    pub(super) fn consumer(&mut self, id: ConsumerId) {
        let plan = self.plan;
        let (spec, settings) = (&plan.consumers[id.index()], plan.config.consumer(id));
        self.set(EnableAutoOffsetStore, false, EARLY, spec.rules.commits_records_in_hand(settings));
        // A framework then commits for itself, with no change of code.
        let overrides_framework = spec.framework.is_some() && settings.flag(EnableAutoCommit);
        self.set(EnableAutoCommit, false, EARLY, overrides_framework);

        let jumps = &[
            By(ResetToLatest),
            By(LatestOnNewPartition),
            By(OffsetsExpired),
            By(OffsetsLost),
            Any(BeforeStart),
        ];
        match settings.offset_reset() {
            OffsetReset::Earliest => {}
            OffsetReset::None => self.set(AutoOffsetReset, "earliest", &[Stall], true),
            // With no commits that would read the whole topic again at each start.
            _ => self.set(AutoOffsetReset, "earliest", jumps, plan.commits(id, &plan.config)),
        }
        let sees_aborted = !settings.reads_committed() && !plan.transactional_ids.is_empty();
        let aborted = &[By(ReadUncommitted), By(DuplicateInLog)];
        self.set(IsolationLevel, "read_committed", aborted, sees_aborted);

        // Both leave a full poll half of the time that it is allowed.
        let (records, one) = (settings.number(MaxPollRecords), (spec.processing * 2).max(Span(1)));
        let (full, fitting) = (one * records, plan.time_for_a_poll(id).0 / one.0);
        self.set(MaxPollRecords, fitting, OVERRUN, (1..records).contains(&fitting));
        // A longer wait than this for a stuck member is worse than smaller polls.
        let longer = if full <= Span::seconds(30 * 60) { full } else { one };
        let limit = spec.rules.poll_limit().unwrap_or(MaxPollIntervalMs);
        self.set(limit, whole_millis(longer), OVERRUN, longer > settings.span(limit));
    }

    pub(super) fn application(&mut self, id: ConsumerId) {
        let (spec, settings) = (&self.plan.consumers[id.index()], self.plan.config.consumer(id));
        let auto_commits = settings.flag(EnableAutoCommit);
        let off = self.setting(EnableAutoCommit, false).filter(|_| auto_commits);
        let off = Vec::from_iter(off.map(|it| (self.owner, it)));
        let sync = Edit::Commit(Commit::Sync);
        if self.plan.commits(id, &self.plan.config) {
            self.edit_with(
                off.clone(),
                sync,
                EARLY,
                spec.driver.commit == Commit::Before || auto_commits,
            );
        } else {
            self.edit(sync, &[By(NeverCommits), By(ResetToLatest)], true);
        }
        let own_threads = self.scenario.consumers[id.index()].threads > 0;
        self.edit(Edit::NoThreads, &[By(CommitAheadOfThreads), By(WorkerThreads)], own_threads);
        for (policy, is_possible) in [
            // A framework catches what the handler throws.
            (OnError::Crash, spec.framework.is_none()),
            (OnError::DeadLetter, true),
            (OnError::Retry, !own_threads),
        ] {
            let thrown = &[By(SwallowedException), By(ClosedMidBatch)];
            self.edit(Edit::OnError(policy), thrown, is_possible && spec.driver.on_error != policy);
        }
        let platform = self.scenario.platform(self.owner);
        let can_transact = TransactionalId.exists_on(platform);
        let loose_output = spec.output.is_some() && spec.driver.commit != Commit::Transaction;
        let transaction = Edit::Commit(Commit::Transaction);
        self.edit_with(off, transaction, &[By(ReprocessedInput)], loose_output && can_transact);
        self.edit(Edit::Deduplicate, &[Any(Reprocessed)], !spec.deduplicate);
    }
}

/// Where only retries limit a write, enough of them for ten minutes. No more than that, since Sarama
/// sets memory aside for each that it is allowed.
fn ample_retries(settings: &Settings, rules: ClientRules) -> u64 {
    let longest_wait = if rules.exponential_backoff { RetryBackoffMaxMs } else { RetryBackoffMs };
    match rules.unreachable {
        Unreachable::Waits => i32::MAX as u64,
        _ => (600_000 / settings.number(longest_wait).max(10)).max(20),
    }
}
