//! How long a fault must last to outrun each of the configuration's own timers.

use highwater_explain::span;
use highwater_scenario::library::AutoCommit;
use highwater_scenario::{
    Client, Commit, ConsumerId, Error, Plan, Setting, Settings, Span, TopicId,
};

/// No fault is stretched past a longer timer than this.
pub(crate) const LONGEST: Span = Span::seconds(20 * 60);

#[derive(Clone, Debug)]
pub(crate) struct Timers {
    /// Enough for a few writes to go all the way round.
    pub margin: Span,
    pub broker_session: Span,
    pub replica_lag: Span,
    pub request: Span,
    pub group_session: Span,
    /// Until a producer gives a record up, by a timeout or for want of retries. This and the next
    /// are `None` where no client has the timer within reach.
    pub delivery: Option<Span>,
    pub poll_interval: Option<Span>,
    /// How long to keep a group away, where that could cost it records or offsets.
    pub absence: Option<Span>,
    /// How long a drill keeps a broker or a zone away: past every timer that bears on writes.
    pub away: Span,
    /// The longest time between commits that a timer makes.
    pub auto_commit: Span,
    /// The most that a run waits, after its last fault, for everything to catch up.
    pub settling: Span,
    /// The timers that no fault outlasts.
    pub notes: Vec<String>,
}

impl Timers {
    /// `interval` is the time between two records of the steady workload.
    pub fn of(plan: &Plan, interval: Span) -> Result<Self, Error> {
        use Setting::*;
        let config = &plan.config;
        let cluster = config.cluster();
        let producers: Vec<_> = plan.writers(config).map(|it| it.0).collect();
        let consumers: Vec<_> =
            (0..plan.consumers.len() as u16).map(|id| &**config.consumer(ConsumerId(id))).collect();
        let longest = |all: &[&Settings], setting| {
            all.iter().map(|settings| settings.span(setting)).max().unwrap_or_default()
        };
        let margin = whole_seconds(interval * 4 + longest(&producers, LingerMs));
        if margin > LONGEST {
            return Err(Error::new(
                format!(
                    "a few records take {} to get through, and no fault lasts over {}",
                    span(margin),
                    span(LONGEST)
                ),
                "Check with a shorter linger.ms or network latency.",
            ));
        }
        let mut notes = Vec::new();
        let mut past = |name: &str, timer: Span| {
            let note = format!("No fault outlasts {name}; the longest is {}.", span(LONGEST));
            if timer > LONGEST && timer < Span::FOREVER && !notes.contains(&note) {
                notes.push(note);
            }
            (timer <= LONGEST).then(|| whole_seconds(timer) + margin)
        };

        let session =
            if plan.rules.zookeeper { ZookeeperSessionTimeoutMs } else { BrokerSessionTimeoutMs };
        // The controller's check is periodic, and the ISR's comes every half lag time.
        let broker_session = past(session.name(), cluster.span(session) / 8 * 9).unwrap_or(LONGEST);
        let replica_lag =
            past(ReplicaLagTimeMaxMs.name(), cluster.span(ReplicaLagTimeMaxMs) / 2 * 3);
        let request = past(RequestTimeoutMs.name(), longest(&producers, SocketTimeoutMs));
        let sessions = consumers.iter().map(|it| match it.uses_consumer_protocol() {
            true => cluster.span(GroupConsumerSessionTimeoutMs),
            false => it.span(SessionTimeoutMs),
        });
        let group_session = past(SessionTimeoutMs.name(), sessions.max().unwrap_or_default());
        let outputs = plan.consumers.iter().filter(|it| it.output.is_some()).map(|it| it.client);
        let writers = plan.producers.iter().map(|it| it.client).chain(outputs).zip(&producers);
        let limits = writers.map(|(client, settings)| patience(client, settings));
        let delivery = limits.filter_map(|(name, timer)| past(name, timer)).max();
        // In a library with no poll interval, this setting is how long a rebalance waits.
        let readers = || plan.consumers.iter().zip(&consumers);
        let poll_interval = readers()
            .filter_map(|(it, own)| {
                past(MaxPollIntervalMs.entry(it.client).name, own.span(MaxPollIntervalMs))
            })
            .max();

        let [replica_lag, request, group_session] =
            [replica_lag, request, group_session].map(|timer| timer.unwrap_or(LONGEST));
        let commit_timers = readers().map(|(it, own)| match it.rules.auto_commit_with(own) {
            Some(AutoCommit::InPoll | AutoCommit::Background) => own.span(AutoCommitIntervalMs),
            _ if matches!(it.driver.commit, Commit::Periodic | Commit::Transaction) => {
                it.driver.commit_interval
            }
            _ => Span::ZERO,
        });
        let auto_commit = commit_timers.max().unwrap_or_default().min(LONGEST);
        let first_commit =
            cluster.span(GroupInitialRebalanceDelayMs).min(LONGEST) + auto_commit * 2;
        let settling =
            delivery.unwrap_or(LONGEST) + request + group_session * 2 + replica_lag + first_commit;
        // Clients have the first half to get over it, and the second to show that they have.
        let recovery = broker_session + replica_lag.max(request).max(group_session) + first_commit;
        let away = whole_seconds(recovery) * 2;
        Ok(Self {
            margin,
            broker_session,
            replica_lag,
            request,
            group_session,
            delivery,
            poll_interval,
            absence: forgets_soon(plan).then_some(LONGEST),
            away: away.max(delivery.unwrap_or_default() + broker_session),
            auto_commit,
            settling,
            notes,
        })
    }
}

/// The longest that a producer goes on trying one record, and the setting that decides it.
fn patience(client: Client, settings: &Settings) -> (&'static str, Span) {
    use Setting::*;
    let timeout = settings.span(DeliveryTimeoutMs);
    if timeout < Span::FOREVER {
        let entry = DeliveryTimeoutMs.own_entry(client).unwrap_or(RequestTimeoutMs.entry(client));
        return (entry.name, timeout);
    }
    let wait = settings.span(SocketTimeoutMs).max(settings.span(SocketConnectionSetupTimeoutMs));
    let attempt = wait + settings.span(RetryBackoffMs).max(settings.span(RetryBackoffMaxMs));
    let retries = settings.number(Retries);
    let is_endless = retries >= i32::MAX as u64 - 1;
    (Retries.entry(client).name, if is_endless { Span::FOREVER } else { attempt * (retries + 1) })
}

/// Whether the cluster can delete records or offsets while a group is away for the longest fault.
fn forgets_soon(plan: &Plan) -> bool {
    let deletes = |&topic: &TopicId| {
        let settings = plan.config.topic(topic);
        settings.span(Setting::RetentionMs) < LONGEST
            || settings.number(Setting::RetentionBytes) < u64::MAX
    };
    plan.config.cluster().span(Setting::OffsetsRetentionMinutes) < LONGEST
        || plan.consumers.iter().flat_map(|consumer| &consumer.topics).any(deletes)
}

pub(crate) fn whole_seconds(length: Span) -> Span {
    Span::seconds(length.0.div_ceil(Span::seconds(1).0))
}
