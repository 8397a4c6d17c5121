//! Waits of those who write: for a reply, for enough replicas, and for a transaction's end.

use highwater_audit::HOPS_TO_ANSWER;
use highwater_history::{ErrorCode, Fact, RecordSource};
use highwater_replay::Notebook;
use highwater_scenario::{Acks, BrokerId, Instant, LinkFault, Node, ProducerId, Setting, Span};
use highwater_sim::view::{Countdown, PartitionView, Status};

use super::Wait;
use super::obstacle::{Kind, Obstacle};
use super::run_view::{RunView, earlier};
use super::timer::Timer;
use crate::names::node_name;

/// Whether the fact is a request of that node's that ended with no answer.
pub(super) fn is_unanswered(fact: &Fact, by: &dyn Fn(Node) -> bool) -> bool {
    use ErrorCode::{NetworkException, RequestTimedOut, Timeout};
    matches!(*fact, Fact::ErrorReceived { node, error: RequestTimedOut | Timeout | NetworkException }
        if by(node))
}

fn expiry(id: ProducerId) -> Fact {
    Fact::ErrorReceived { node: Node::Producer(id), error: ErrorCode::Timeout }
}

impl RunView<'_> {
    pub(super) fn running_producers(&self) -> impl Iterator<Item = ProducerId> {
        let ids = (0..self.plan.producers.len() as u16).map(ProducerId);
        ids.filter(|&id| {
            matches!(self.snapshot.status(Node::Producer(id)), Status::Running | Status::Stopping)
        })
    }

    /// Whether it has run for longer than a sound cluster takes to answer.
    fn is_overdue(&self, countdown: Countdown, grace: Span) -> bool {
        let usual = self.plan.longest_hop() * HOPS_TO_ANSWER + Span::millis(200);
        self.now - countdown.since > usual + grace
    }

    /// Once records have begun to fail, the oldest batch is often a young one.
    fn is_backed_up(&self, id: ProducerId) -> bool {
        let oldest = self.snapshot.producers[id.index()].delivery_timeout;
        let linger = self.config.producer(id).span(Setting::LingerMs);
        oldest.is_some_and(|it| self.is_overdue(it, linger))
            || (self.has_records(id)
                && self
                    .since(self.now, Notebook::UNREPEATED)
                    .iter()
                    .any(|note| note.fact == expiry(id)))
    }

    /// How long a producer keeps trying a record. Libraries with no limit on the time count retries.
    fn patience(&self, id: ProducerId) -> String {
        let (client, settings) = (self.plan.producers[id.index()].client, self.config.producer(id));
        let length = settings.span(Setting::DeliveryTimeoutMs);
        let limit = Setting::DeliveryTimeoutMs.own_entry(client);
        match limit {
            _ if length == Span::FOREVER && settings.number(Setting::Retries) < i32::MAX as u64 => {
                format!("until {} is used up", self.retries(id))
            }
            _ if length == Span::FOREVER => "for as long as it takes".to_owned(),
            Some(entry) => format!("for up to {}", Timer { name: entry.name, length }),
            None => format!("for up to {}", Timer::for_reply(settings, client)),
        }
    }

    fn retries(&self, id: ProducerId) -> String {
        let entry = Setting::Retries.entry(self.plan.producers[id.index()].client);
        let count = self.config.producer(id).number(Setting::Retries);
        format!("`{}` ({})", entry.name, count + u64::from(entry.counts_first_attempt))
    }

    fn next_expiry(&self, id: ProducerId) -> Option<Instant> {
        self.next(&|fact| *fact == expiry(id))
    }

    /// When the producer's process ends, and its waits with it.
    fn next_exit(&self, id: ProducerId) -> Option<Instant> {
        self.next(&|fact| matches!(*fact, Fact::Down { node, .. } if node == Node::Producer(id)))
    }
}

pub(super) fn below_min_isr(run: &RunView) -> Option<Wait> {
    run.snapshot.partitions.iter().find_map(|view| {
        let is_enough = |isr: &[BrokerId]| isr.len() >= view.min_isr.into();
        let leader = view.replicas.iter().find(|it| Some(it.broker) == view.state.leader);
        let leader = leader.filter(|_| !is_enough(&view.state.isr))?;
        let refused = run.running_producers().find_map(|id| {
            let (planned, settings) =
                (&run.plan.producers[id.index()], run.config.producer(id));
            if planned.topic != view.partition.topic || settings.acks() != Acks::All {
                return None;
            }
            let (name, limit) = (&planned.name, settings.span(Setting::DeliveryTimeoutMs));
            let retries = settings.number(Setting::Retries);
            if settings.span(Setting::RetryBackoffMaxMs) * retries < limit && retries < i32::MAX as u64 {
                let effect =
                    format!("a write to it by {name} fails once {} is used up", run.retries(id));
                return run.has_records(id).then_some((effect, None));
            }
            let effect = format!("{name} retries a write to it {}", run.patience(id));
            run.is_backed_up(id).then(|| (effect, run.next_expiry(id)))
        });
        let (effect, gives_up) = match refused {
            Some(refused) => refused,
            None if run.plan.rules.strict_min_isr && leader.high_watermark < leader.log_end => {
                ("its newest records cannot be read until another catches up".to_owned(), None)
            }
            None => return None,
        };
        let partition = run.plan.partition_name(view.partition);
        let sentence = format!(
            "{partition} has fewer replicas in sync than the {} that `min.insync.replicas` requires, so {effect}.",
            view.min_isr
        );
        let ends = run
            .next_state(view.partition, &|state| is_enough(&state.isr) || state.leader.is_none());
        Some(Wait { sentence, until: earlier(ends, gives_up) })
    })
}

pub(super) fn stalled(run: &RunView) -> Option<Wait> {
    run.running_producers().find_map(|id| {
        let wait = held_request(run, id).or_else(|| unsent_records(run, id))?;
        Some(Wait { until: earlier(wait.until, run.next_exit(id)), ..wait })
    })
}

/// The partitions that the producer writes to.
fn partitions<'a>(run: &RunView<'a>, id: ProducerId) -> &'a [PartitionView] {
    run.partitions_of(run.plan.producers[id.index()].topic)
}

fn held_request(run: &RunView, id: ProducerId) -> Option<Wait> {
    let (view, node) = (&run.snapshot.producers[id.index()], Node::Producer(id));
    let (planned, settings) = (&run.plan.producers[id.index()], run.config.producer(id));
    let (server, request) = view.oldest_request.filter(|it| run.is_overdue(it.1, Span::ZERO))?;
    view.delivery_timeout.filter(|batch| batch.until >= request.until)?;
    let mut timer = Timer::for_reply(settings, planned.client);
    let can_time_out = |obstacle: &Obstacle| match obstacle.kind {
        Kind::Link(LinkFault::Slow { by }) => {
            (run.plan.longest_hop() + by) * HOPS_TO_ANSWER >= timer.length
        }
        _ => true,
    };
    let (obstacle, what) = match run.obstacle(node, server).filter(can_time_out) {
        Some(obstacle) => (obstacle, run.describe(obstacle)),
        None => {
            let obstacle = deposed_leader(run, id, server)?;
            timer = Timer::of_client(settings, Setting::RequestTimeoutMs, planned.client);
            let deposed = node_name(run.plan, server);
            (obstacle, format!("{} still writes to {deposed}, a replaced leader", planned.name))
        }
    };
    let gives_up = run.next(&|fact| is_unanswered(fact, &|it| it == node));
    let countdown = Countdown { until: request.since + timer.length, ..request };
    let race = run.race(run.end_of(obstacle), countdown, gives_up);
    if obstacle.is_slow() && !race.is_noticed {
        return None;
    }
    let sentence = match race.is_harmless && !obstacle.is_down() {
        true => format!(
            "{what}, but the fault ends before {timer} runs out. Held messages then arrive."
        ),
        false => {
            format!("{what}. It waits at least {timer} for a reply before it gives a request up.")
        }
    };
    // Java can be a whole timeout late, and a call to a transaction's coordinator times out with
    // no note. Anything later is the end of some other request.
    let is_unnoted = planned.transactional_id.is_some() && race.until != gives_up;
    let latest = countdown.until + if is_unnoted { Span::ZERO } else { timer.length };
    Some(Wait { sentence, until: race.until.filter(|&at| at <= latest) })
}

/// It has not heard of its successor, and no follower fetches what it takes.
fn deposed_leader(run: &RunView, id: ProducerId, server: Node) -> Option<Obstacle> {
    let views = partitions(run, id).iter().filter(|view| view.state.leader.is_some());
    let mut replicas = views.flat_map(|view| view.replicas.iter().map(move |it| (view, it)));
    let holds_writes = replicas.any(|(view, it)| {
        let is_deposed = it.leads && view.state.leader != Some(it.broker);
        Node::Broker(it.broker) == server && is_deposed && it.high_watermark < it.log_end
    });
    let obstacle = run.obstacle(server, Node::Controller)?;
    (holds_writes && run.config.producer(id).acks() == Acks::All).then_some(obstacle)
}

fn unsent_records(run: &RunView, id: ProducerId) -> Option<Wait> {
    let (view, settings) = (&run.snapshot.producers[id.index()], run.config.producer(id));
    let (partition, leader, obstacle) = partitions(run, id).iter().find_map(|view| {
        let leader = view.state.leader?;
        let obstacle = run.obstacle(Node::Producer(id), Node::Broker(leader))?;
        (!obstacle.is_slow()).then_some((view.partition, leader, obstacle))
    })?;
    let client = run.plan.producers[id.index()].client;
    let effect = if view.blocked && view.delivery_timeout.is_none() {
        let timer = Timer::of_client(settings, Setting::MaxBlockMs, client);
        format!("waits in `send()` for up to {timer}")
    } else if run.is_backed_up(id) {
        format!("keeps trying each record {} before it reports a failure", run.patience(id))
    } else if settings.acks() == Acks::Zero && !obstacle.is_down() && run.has_records(id) {
        let acks = Setting::Acks.entry(client);
        format!("expects no reply with `{}` ({}), so it cannot tell", acks.name, acks.format(0))
    } else {
        return None;
    };
    let moves = run.next_state(partition, &|state| state.leader != Some(leader));
    Some(Wait {
        sentence: format!("{}. It {effect}.", run.describe(obstacle)),
        until: earlier(earlier(run.end_of(obstacle), moves), run.next_expiry(id)),
    })
}

pub(super) fn open_transaction(run: &RunView) -> Option<Wait> {
    run.world.open_transactions().find_map(|open| {
        let owner = match open.source {
            RecordSource::Producer(id) => Node::Producer(id),
            RecordSource::Consumer(id) => Node::Consumer(id),
        };
        let obstacle = run.obstacle(owner, Node::Broker(open.coordinator));
        let obstacle = obstacle.filter(|it| !it.is_slow() && !it.stops_server())?;
        let length = open.timeout.until - open.timeout.since;
        let timer = Timer { name: Setting::TransactionTimeoutMs.name(), length };
        let sentence = format!(
            "{}. Its open transaction holds back `read_committed` readers, and times out only after {timer}.",
            run.describe(obstacle)
        );
        let aborted = run.next(
            &|fact| matches!(*fact, Fact::TransactionEnded { source, .. } if source == open.source),
        );
        Some(Wait { sentence, until: earlier(aborted, run.end_of(obstacle)) })
    })
}
