//! Changes worth trying against each cause of harm. This list only proposes: whether a change
//! helps is always found by running the scenario with it.

mod clients;

use highwater_audit::Cause::*;
use highwater_audit::Count::{Lost, Stranded};
use highwater_scenario::Setting::{self, *};
use highwater_scenario::catalogue::Dialect;
use highwater_scenario::plan::{Topic, TopicKind};
use highwater_scenario::{Client, ConsumerId, Owner, Plan, ProducerId, Scenario, Span, TopicId};

use crate::change::Symptom::{self, *};
use crate::change::{Candidate, Edit};

/// Every change that would differ from the scenario's settings, the least intrusive first. Each
/// is one that its owner's library has. `plan` is the scenario's.
pub fn candidates(scenario: &Scenario, plan: &Plan) -> Vec<Candidate> {
    let mut list = List { scenario, plan, owner: Owner::Cluster, changes: Vec::new() };
    let producers = || (0..).map(ProducerId).zip(&plan.producers);
    let consumers = || (0..).map(ConsumerId).zip(&plan.consumers);
    for (id, it) in producers() {
        let list = list.on(Owner::Producer(id.index()));
        list.producer(plan.config.producer(id), it.rules, it.record_bytes.into());
    }
    for (id, it) in consumers() {
        list.on(Owner::Consumer(id.index())).consumer(id);
        if it.output.is_some() {
            list.on(Owner::Output(id.index())).output(id);
        }
    }
    for (id, _) in
        (0..).map(TopicId).zip(plan.topics.iter()).filter(|(_, it)| it.kind == TopicKind::Declared)
    {
        list.on(Owner::Topic(id.index())).topic(id);
    }
    list.on(Owner::Cluster).cluster();
    for (id, _) in consumers() {
        list.on(Owner::Consumer(id.index())).application(id);
    }
    for (id, it) in producers() {
        let against = &[By(ApplicationResend), By(ResendOvertaken), By(DuplicateInLog)];
        list.on(Owner::Producer(id.index())).edit(Edit::NoResend, against, it.resend);
    }
    list.changes
}

/// Records that the cluster loses, and what consumers suffer when it does.
const DURABILITY: &[Symptom] =
    &[Any(Lost), By(ReadThenLost), By(OffsetsReused), By(OffsetsLost), By(ResetToEarliest)];
const REPLICAS: &[Symptom] =
    &[Any(Lost), By(ReadThenLost), By(OffsetsReused), By(ResetToEarliest), Any(Stranded), Stall];
const AVAILABILITY: &[Symptom] = &[Stall, Any(Stranded)];

const WEEK: Span = Span::seconds(7 * 24 * 3_600);
/// More than a record's key and the headers of its batch take.
const OVERHEAD_BYTES: u64 = 1_024;

struct List<'a> {
    scenario: &'a Scenario,
    plan: &'a Plan,
    /// Whose changes are being listed.
    owner: Owner,
    changes: Vec<Candidate>,
}

impl List<'_> {
    fn on(&mut self, owner: Owner) -> &mut Self {
        self.owner = owner;
        self
    }

    /// Puts a value, as Java spells it, in the words of the owner's library. `None` if that lacks
    /// the setting or the value.
    fn setting(&self, setting: Setting, value: impl ToString) -> Option<Edit> {
        let (platform, value) = (self.scenario.platform(self.owner), value.to_string());
        let entry = setting.own_entry(platform.client).filter(|it| it.exists_on(platform))?;
        let value = match entry.dialect {
            Dialect::Plain => entry.translate(&value, setting.entry(Client::Java))?,
            Dialect::Java | Dialect::Librdkafka => value,
        };
        Some(Edit::Set(entry, value))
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

    fn edit(&mut self, edit: impl Into<Option<Edit>>, against: &'static [Symptom], wanting: bool) {
        self.edit_with(Vec::new(), edit, against, wanting);
    }

    fn edit_with(
        &mut self,
        needs: Vec<(Owner, Edit)>,
        edit: impl Into<Option<Edit>>,
        against: &'static [Symptom],
        wanting: bool,
    ) {
        if let Some(edit) = edit.into().filter(|_| wanting) {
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
        for (id, _) in (0..)
            .map(TopicId)
            .zip(plan.topics.iter())
            .filter(|(_, it)| it.kind == TopicKind::AutoCreated)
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
}

/// Adds `owner` to the change that makes this edit, which is listed first if it is new.
fn gather<'a>(
    changes: &'a mut Vec<Candidate>,
    owner: Owner,
    edit: Edit,
    against: &'static [Symptom],
) -> &'a mut Candidate {
    let same = |known: &Candidate| {
        (&known.edit, known.against, known.owners[0].scope()) == (&edit, against, owner.scope())
    };
    let index = changes.iter().position(same).unwrap_or(changes.len());
    match changes.get_mut(index) {
        Some(known) if known.owners.contains(&owner) => {}
        Some(known) => known.owners.push(owner),
        None => changes.push(Candidate { edit, owners: vec![owner], needs: Vec::new(), against }),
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
