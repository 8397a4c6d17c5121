//! Changes worth trying against each cause of harm. This list only proposes: whether a change
//! helps is always found by running the scenario with it.

use highwater_audit::Cause::*;
use highwater_audit::Count::{BeforeStart, Lost, Reprocessed, Stranded};
use highwater_scenario::Setting::{self, *};
use highwater_scenario::plan::{Topic, TopicKind};
use highwater_scenario::{
    Client, Commit, ConsumerId, OffsetReset, OnError, Owner, Plan, ProducerId, Settings, Span,
    TopicId,
};

use crate::change::Symptom::{self, *};
use crate::change::{Change, Edit};

/// Every change that would differ from the plan's settings, the least intrusive first.
pub fn candidates(plan: &Plan) -> Vec<Change> {
    let mut list = List { plan, owner: Owner::Cluster, client: Client::Java, changes: Vec::new() };
    let producers = || (0..).map(ProducerId).zip(&plan.producers);
    let consumers = || (0..).map(ConsumerId).zip(&plan.consumers);
    for (id, it) in producers() {
        let list = list.on(Owner::Producer(id.index()), it.client);
        list.producer(plan.config.producer(id), it.record_bytes.into());
    }
    for (id, it) in consumers() {
        list.on(Owner::Consumer(id.index()), it.client).consumer(id);
        if it.output.is_some() {
            list.on(Owner::Output(id.index()), it.client).output(id);
        }
    }
    for (id, _) in
        (0..).map(TopicId).zip(&plan.topics).filter(|(_, it)| it.kind == TopicKind::Declared)
    {
        list.on(Owner::Topic(id.index()), Client::Java).topic(id);
    }
    list.on(Owner::Cluster, Client::Java).cluster();
    for (id, it) in consumers() {
        list.on(Owner::Consumer(id.index()), it.client).application(id);
    }
    for (id, it) in producers() {
        let against = &[By(ApplicationResend), By(ResendOvertaken), By(DuplicateInLog)];
        list.on(Owner::Producer(id.index()), it.client).edit(Edit::NoResend, against, it.resend);
    }
    list.changes
}

/// Records that the cluster loses, and what consumers suffer when it does.
const DURABILITY: &[Symptom] =
    &[Any(Lost), By(ReadThenLost), By(OffsetsReused), By(OffsetsLost), By(ResetToEarliest)];
const REPLICAS: &[Symptom] =
    &[Any(Lost), By(ReadThenLost), By(OffsetsReused), By(ResetToEarliest), Any(Stranded), Stall];
const AVAILABILITY: &[Symptom] = &[Stall, Any(Stranded)];
const RETRIES: &[Symptom] = &[By(ProducerRetry), By(RetryOvertaken), By(DuplicateInLog)];
/// A poll's records take longer than the group or the transaction allows.
const OVERRUN: &[Symptom] = &[
    Stall,
    By(PollTimeout),
    By(FailedCommit),
    By(Rebalance),
    By(LateDelivery),
    By(AbortedTransaction),
    By(ReprocessedInput),
];

const WEEK: Span = Span::seconds(7 * 24 * 3_600);
/// More than a record's key and the headers of its batch take.
const OVERHEAD_BYTES: u64 = 1_024;

struct List<'a> {
    plan: &'a Plan,
    /// Whose changes are being listed.
    owner: Owner,
    client: Client,
    changes: Vec<Change>,
}

impl List<'_> {
    fn on(&mut self, owner: Owner, client: Client) -> &mut Self {
        (self.owner, self.client) = (owner, client);
        self
    }

    fn setting(&self, setting: Setting, value: impl ToString) -> Edit {
        Edit::Set(setting.entry(self.client), value.to_string())
    }

    fn set(
        &mut self,
        setting: Setting,
        value: impl ToString,
        against: &'static [Symptom],
        wanting: bool,
    ) {
        self.edit(self.setting(setting, value), against, wanting);
    }

    fn edit(&mut self, edit: Edit, against: &'static [Symptom], wanting: bool) {
        self.edit_with(Vec::new(), edit, against, wanting);
    }

    fn edit_with(
        &mut self,
        needs: Vec<(Owner, Edit)>,
        edit: Edit,
        against: &'static [Symptom],
        wanting: bool,
    ) {
        if wanting {
            let change = gather(&mut self.changes, self.owner, edit, against);
            for (owner, need) in needs {
                gather(&mut change.needs, owner, need, &[]);
            }
        }
    }

    /// For an edit that asks for three replicas.
    fn brokers_needed(&self) -> Vec<(Owner, Edit)> {
        (self.plan.brokers < 3)
            .then_some((Owner::Cluster, Edit::ThreeBrokers))
            .into_iter()
            .collect()
    }

    fn producer(&mut self, settings: &Settings, record_bytes: u64) {
        let weak_acks = settings.acks() != highwater_scenario::Acks::All;
        let (in_flight, retries) =
            (settings.number(MaxInFlightRequestsPerConnection), settings.number(Retries));
        let is_idempotent = settings.flag(EnableIdempotence);
        self.set(Acks, "all", &[Any(Lost), By(ReadThenLost), By(OffsetsReused)], weak_acks);

        let needs = [
            (self.setting(Acks, "all"), weak_acks),
            (self.setting(MaxInFlightRequestsPerConnection, 5), in_flight > 5),
            (self.setting(Retries, i32::MAX), retries == 0),
        ];
        let needs = needs.into_iter().filter(|need| need.1).map(|need| (self.owner, need.0));
        self.edit_with(
            needs.collect(),
            self.setting(EnableIdempotence, true),
            RETRIES,
            !is_idempotent,
        );
        self.set(MaxInFlightRequestsPerConnection, 1, &[By(RetryOvertaken)], in_flight > 1);

        // An idempotent producer that gives up starts a new epoch, and its guard with it.
        let giving_up: &[Symptom] = match is_idempotent {
            true => &[
                By(ApplicationResend),
                By(ResendOvertaken),
                By(ProducerRetry),
                By(RetryOvertaken),
                GivesUp,
            ],
            false => &[By(ApplicationResend), By(ResendOvertaken), GivesUp],
        };
        self.set(Retries, i32::MAX, giving_up, retries < 1_000);
        let impatient = settings.span(DeliveryTimeoutMs) < Span::seconds(600);
        self.set(DeliveryTimeoutMs, 600_000, giving_up, impatient);

        let (is_java, memory) = (self.client == Client::Java, settings.number(BufferMemory));
        let unallocatable = is_java && settings.number(BatchSize) > memory;
        self.set(BatchSize, (memory / 2).min(16_384), &[Stall], unallocatable);
        let room = record_bytes + OVERHEAD_BYTES;
        self.set(MaxRequestSize, room, &[Stall], settings.number(MaxRequestSize) < room);
        self.set(BufferMemory, room.max(32 << 20), &[Stall], is_java && memory < room);

        let spreads = &[By(KeyAcrossPartitions)];
        let ignores_keys = settings.partitioner().ignores_keys();
        if !is_java {
            self.set(Partitioner, "consistent_random", spreads, ignores_keys);
        } else if settings.number(Partitioner) == 0 {
            self.set(PartitionerIgnoreKeys, false, spreads, ignores_keys);
        } else {
            self.edit(Edit::DefaultPartitioner, spreads, ignores_keys);
        }
    }

    fn output(&mut self, id: ConsumerId) {
        let (spec, settings) = (&self.plan.consumers[id.index()], self.plan.config.output(id));
        self.producer(settings, 0);
        let enough = spec.processing * 2;
        let overruns =
            spec.transactional_id.is_some() && enough > settings.span(TransactionTimeoutMs);
        self.set(TransactionTimeoutMs, whole_millis(enough), OVERRUN, overruns);
    }

    fn consumer(&mut self, id: ConsumerId) {
        let plan = self.plan;
        let (spec, settings) = (&plan.consumers[id.index()], plan.config.consumer(id));
        let stores_early = spec.rules.commits_records_in_hand(settings)
            && EnableAutoOffsetStore.own_entry(spec.client).is_some();
        let early = &[By(OffsetStoredEarly), By(ClosedMidBatch), By(CommitAheadOfThreads)];
        self.set(EnableAutoOffsetStore, false, early, stores_early);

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
            _ => self.set(AutoOffsetReset, "earliest", jumps, true),
        }
        let sees_aborted = !settings.reads_committed() && !plan.transactional_ids.is_empty();
        let aborted = &[By(ReadUncommitted), By(DuplicateInLog)];
        self.set(IsolationLevel, "read_committed", aborted, sees_aborted);

        // Both leave a full poll half of the time that it is allowed.
        let (records, one) = (settings.number(MaxPollRecords), (spec.processing * 2).max(Span(1)));
        let (full, interval) = (one * records, settings.span(MaxPollIntervalMs));
        let fitting = plan.time_for_a_poll(id).0 / one.0;
        self.set(MaxPollRecords, fitting, OVERRUN, (1..records).contains(&fitting));
        // A longer wait than this for a stuck member is worse than smaller polls.
        let longer = if full <= Span::seconds(30 * 60) { full } else { one };
        self.set(MaxPollIntervalMs, whole_millis(longer), OVERRUN, longer > interval);
    }

    fn topic(&mut self, id: TopicId) {
        let (topic, settings) = (self.plan.topic(id), self.plan.config.topic(id));
        let min_isr = settings.number(MinInsyncReplicas);
        self.set(MinInsyncReplicas, 2, DURABILITY, min_isr < 2);
        self.set(
            UncleanLeaderElectionEnable,
            false,
            DURABILITY,
            settings.flag(UncleanLeaderElectionEnable),
        );
        self.edit_with(self.brokers_needed(), Edit::ThreeReplicas, REPLICAS, replicas(topic) < 3);
        let attainable = replicas(topic).clamp(1, 2);
        self.set(MinInsyncReplicas, attainable, AVAILABILITY, min_isr > attainable);
        self.set(FlushMessages, 1, DURABILITY, settings.number(FlushMessages) > 1);
        self.set(MinInsyncReplicas, 3, DURABILITY, min_isr < 3);

        let deleted = &[By(Retention), By(ResetToLatest)];
        self.set(RetentionMs, whole_millis(WEEK), deleted, settings.span(RetentionMs) < WEEK);
        self.set(RetentionBytes, -1, deleted, settings.number(RetentionBytes) < u64::MAX);
        let is_dated = !settings.dates_on_append();
        self.set(MessageTimestampType, "LogAppendTime", &[By(OldTimestamps)], is_dated);
        let forgets = settings.compacts() && settings.span(DeleteRetentionMs) < WEEK;
        let undeleted = &[By(TombstoneExpired), By(DeletedKeyReturned)];
        self.set(DeleteRetentionMs, whole_millis(WEEK), undeleted, forgets);
        let writers = self.plan.producers.iter().filter(|it| it.topic == id);
        let room = writers.map(|it| u64::from(it.record_bytes)).max().unwrap_or(0) + OVERHEAD_BYTES;
        self.set(MaxMessageBytes, room, &[Stall], settings.number(MaxMessageBytes) < room);
    }

    fn cluster(&mut self) {
        let (plan, settings) = (self.plan, self.plan.config.cluster());
        let brokers = u64::from(plan.brokers);
        let undeclared = plan.topics.iter().any(|topic| topic.kind == TopicKind::AutoCreated);
        let (groups, transactions) = (!plan.groups.is_empty(), !plan.transactional_ids.is_empty());
        let offsets: &[Symptom] = &[Stall, By(OffsetsLost), By(FailedCommit)];
        let mut fewest_replicas = 3;
        for (setting, against, is_used) in [
            (DefaultReplicationFactor, REPLICAS, undeclared),
            (OffsetsTopicReplicationFactor, offsets, groups),
            (TransactionStateLogReplicationFactor, REPLICAS, transactions),
        ] {
            let asked = settings.number(setting);
            self.edit_with(
                self.brokers_needed(),
                self.setting(setting, 3),
                against,
                is_used && asked < 3,
            );
            self.set(setting, brokers.min(3), &[Stall], is_used && asked > brokers);
            fewest_replicas = fewest_replicas.min(if is_used { asked } else { 3 });
        }
        let attainable = settings.number(TransactionStateLogReplicationFactor).min(2);
        let too_high = transactions && settings.number(TransactionStateLogMinIsr) > attainable;
        self.set(TransactionStateLogMinIsr, attainable, &[Stall], too_high);
        let never_created = undeclared && !settings.flag(AutoCreateTopicsEnable);
        self.set(AutoCreateTopicsEnable, true, &[Stall], never_created);

        let (min_isr, attainable) = (settings.number(MinInsyncReplicas), fewest_replicas.min(2));
        self.set(MinInsyncReplicas, 2, DURABILITY, min_isr < 2);
        self.set(MinInsyncReplicas, attainable, AVAILABILITY, min_isr > attainable);
        self.set(
            UncleanLeaderElectionEnable,
            false,
            DURABILITY,
            settings.flag(UncleanLeaderElectionEnable),
        );
        let forgetful = settings.span(OffsetsRetentionMinutes) < WEEK;
        self.set(OffsetsRetentionMinutes, 10_080, &[By(OffsetsExpired)], groups && forgetful);
        for (id, _) in
            (0..).map(TopicId).zip(&plan.topics).filter(|(_, it)| it.kind == TopicKind::AutoCreated)
        {
            let (topic, deleted) = (plan.config.topic(id), &[By(Retention), By(ResetToLatest)]);
            self.set(LogRetentionMs, whole_millis(WEEK), deleted, topic.span(RetentionMs) < WEEK);
            self.set(LogRetentionBytes, -1, deleted, topic.number(RetentionBytes) < u64::MAX);
        }

        // Each leaves room for a heartbeat to be missed.
        let (session, short) = match plan.rules.zookeeper {
            true => (ZookeeperSessionTimeoutMs, Span::seconds(6)),
            false => (BrokerSessionTimeoutMs, settings.span(BrokerHeartbeatIntervalMs) * 5 / 2),
        };
        self.set(
            session,
            whole_millis(short),
            &[SlowFailover],
            settings.span(session) > short + Span::seconds(1),
        );

        self.edit(Edit::ThreeBrokers, &[Stall], brokers < 3);
        let has_them = plan.release.is_at_least(4, 0);
        let eligible = if has_them { Edit::EligibleLeaderReplicas } else { Edit::Upgrade };
        self.edit(eligible, DURABILITY, !plan.rules.eligible_leader_replicas);
    }

    fn application(&mut self, id: ConsumerId) {
        let (spec, settings) = (&self.plan.consumers[id.index()], self.plan.config.consumer(id));
        let sync = Edit::Commit(Commit::Sync);
        if self.plan.commits(id, &self.plan.config) {
            let early = &[
                By(CommitBeforeProcessing),
                By(CommitAheadOfThreads),
                By(OffsetStoredEarly),
                By(ClosedMidBatch),
            ];
            self.edit(
                sync,
                early,
                spec.commit == Commit::Before || settings.flag(EnableAutoCommit),
            );
        } else {
            self.edit(sync, &[By(NeverCommits), By(ResetToLatest)], true);
        }
        self.edit(
            Edit::NoThreads,
            &[By(CommitAheadOfThreads), By(WorkerThreads)],
            spec.threads > 0,
        );
        let thrown = &[By(SwallowedException), By(ClosedMidBatch)];
        self.edit(Edit::CrashOnError, thrown, spec.on_error != OnError::Crash);
        let loose_output = spec.output.is_some() && spec.commit != Commit::Transaction;
        self.edit(Edit::Commit(Commit::Transaction), &[By(ReprocessedInput)], loose_output);
        self.edit(Edit::Deduplicate, &[Any(Reprocessed)], !spec.deduplicate);
    }
}

/// Adds `owner` to the change that makes this edit, which is listed first if it is new.
fn gather<'a>(
    changes: &'a mut Vec<Change>,
    owner: Owner,
    edit: Edit,
    against: &'static [Symptom],
) -> &'a mut Change {
    let same = |known: &Change| {
        (&known.edit, known.against, known.owners[0].scope()) == (&edit, against, owner.scope())
    };
    let index = changes.iter().position(same).unwrap_or(changes.len());
    match changes.get_mut(index) {
        Some(known) if known.owners.contains(&owner) => {}
        Some(known) => known.owners.push(owner),
        None => changes.push(Change { edit, owners: vec![owner], needs: Vec::new(), against }),
    }
    &mut changes[index]
}

fn replicas(topic: &Topic) -> u64 {
    topic.assignment.first().map_or(0, Vec::len) as u64
}

/// Rounded up to a second.
fn whole_millis(length: Span) -> u64 {
    length.0.div_ceil(Span::seconds(1).0) * 1_000
}
