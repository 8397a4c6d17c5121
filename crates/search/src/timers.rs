//! How long a fault must last to outrun each of the configuration's own timers.

use highwater_explain::span;
use highwater_scenario::{ConsumerId, Error, Plan, ProducerId, Setting, Settings, Span, TopicId};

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
    /// `None` where the timer is beyond reach.
    pub delivery: Option<Span>,
    pub poll_interval: Option<Span>,
    /// How long to keep a group away, where that could cost it records or offsets.
    pub absence: Option<Span>,
    /// How long a drill keeps a broker or a zone away: past every timer that bears on writes.
    pub away: Span,
    /// The longest time between automatic commits.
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
        let producers: Vec<_> =
            (0..plan.producers.len() as u16).map(|id| &**config.producer(ProducerId(id))).collect();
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
        let mut past = |setting: Setting, timer: Span| {
            if timer > LONGEST {
                notes.push(format!(
                    "No fault outlasts {}; the longest is {}.",
                    setting.name(),
                    span(LONGEST)
                ));
            }
            (timer <= LONGEST).then(|| whole_seconds(timer) + margin)
        };

        let session =
            if plan.rules.zookeeper { ZookeeperSessionTimeoutMs } else { BrokerSessionTimeoutMs };
        // The controller's check is periodic, and the ISR's comes every half lag time.
        let broker_session = past(session, cluster.span(session) / 8 * 9).unwrap_or(LONGEST);
        let replica_lag = past(ReplicaLagTimeMaxMs, cluster.span(ReplicaLagTimeMaxMs) / 2 * 3);
        let request = past(RequestTimeoutMs, longest(&producers, SocketTimeoutMs));
        let sessions = consumers.iter().map(|it| match it.uses_consumer_protocol() {
            true => cluster.span(GroupConsumerSessionTimeoutMs),
            false => it.span(SessionTimeoutMs),
        });
        let group_session = past(SessionTimeoutMs, sessions.max().unwrap_or_default());
        let delivery = past(DeliveryTimeoutMs, longest(&producers, DeliveryTimeoutMs));
        let poll_interval = past(MaxPollIntervalMs, longest(&consumers, MaxPollIntervalMs));

        let [replica_lag, request, group_session] =
            [replica_lag, request, group_session].map(|timer| timer.unwrap_or(LONGEST));
        let automatic = consumers.iter().filter(|it| it.flag(EnableAutoCommit));
        let auto_commit = automatic
            .map(|it| it.span(AutoCommitIntervalMs))
            .max()
            .unwrap_or_default()
            .min(LONGEST);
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
