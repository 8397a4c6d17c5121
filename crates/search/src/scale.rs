//! Cuts a scenario down to what the search needs, and says how. No Kafka setting is changed.

use highwater_explain::plural;
use highwater_scenario::library::Heartbeats;
use highwater_scenario::scenario::{Consumer, Producer};
use highwater_scenario::{
    BrokerId, ConsumerId, Instant, Owner, Plan, Scenario, Setting, Span, TopicId,
};

use crate::drill::wording::{Placed, placed};
use crate::probes::FullPoll;
use crate::timers::LONGEST;
use crate::workload::{KEYS, spread_topics};
use crate::{Verdict, layout};

pub const EVENTS_LEFT_OUT: &str =
    "The scenario's own events are left out; the search makes its own.";

/// Two members are enough for a rebalance to move a partition between them.
const MEMBERS: usize = 2;

/// What [`check`](crate::check) runs in place of a scenario. One that cannot be planned is left as
/// it is.
pub struct Scaled {
    /// For the search. Scenarios that come out equal here get equal verdicts from it.
    pub plain: Scenario,
    /// With every zone and voter, and the worst-placed partitions. The guarantees that
    /// [depend on the layout](crate::Guarantee::depends_on_layout) need this to be equal too.
    pub placed: Scenario,
    /// How they differ from the original.
    pub notes: Vec<String>,
    /// The user's consumers come first. Any after them only watch the order of keys.
    own_consumers: usize,
    /// With every broker and partition.
    whole: Scenario,
}

pub fn scale_down(original: &Scenario) -> Scaled {
    let (mut whole, mut notes) = (original.clone(), Vec::new());
    if original.plan().is_err() {
        let own_consumers = whole.consumers.len();
        return Scaled { plain: whole.clone(), placed: whole.clone(), notes, own_consumers, whole };
    }
    if !whole.events.is_empty() {
        notes.push(EVENTS_LEFT_OUT.to_owned());
    }
    (whole.events, whole.expect, whole.starts_at) = (Vec::new(), Vec::new(), None);
    type Step = fn(&mut Scenario, &Plan) -> Option<String>;
    let mut after = |mut scenario: Scenario, steps: &[Step]| {
        let Ok(mut plan) = scenario.plan() else { return scenario };
        for step in steps {
            let mut smaller = scenario.clone();
            let note = step(&mut smaller, &plan);
            if smaller == scenario {
                notes.extend(note);
            } else if let Ok(planned) = smaller.plan() {
                (scenario, plan) = (smaller, planned);
                notes.extend(note);
            }
        }
        scenario
    };
    let whole = after(whole, &[fewer_clients, add_producers]);
    let own_consumers = whole.consumers.len();
    let whole = after(whole, &[add_readers]);
    let plain = after(whole.clone(), &[fewer_partitions, one_controller, fewer_brokers]);
    let placed = after(whole.clone(), &[worst_placed]);
    Scaled { plain, placed, notes, own_consumers, whole }
}

impl Scaled {
    pub fn own_consumers(&self) -> &[Consumer] {
        &self.plain.consumers[..self.own_consumers]
    }

    /// No record is older than this in a run that ends by `until`, and no timer is stretched for
    /// a longer retention.
    pub(crate) fn horizon(&self, until: Instant) -> Span {
        let ages = self.plain.producers.iter().map(|it| it.timestamp_age);
        // A scenario lasts whole seconds.
        let longest = (until - Instant::ZERO).max(LONGEST) + Span::seconds(1);
        longest + ages.max().unwrap_or_default()
    }

    /// Gives a verdict, which may have been reached for an equal scenario, this one's names and
    /// partition numbers. `numbers` has the user's, if those are not the scenario's.
    pub fn name(&self, verdict: &mut Verdict, numbers: &[u32]) {
        for setting in verdict.fix.iter_mut().flat_map(|it| &mut it.settings) {
            setting.name = self.plain.name_of(setting.owner).cloned();
        }
        let is_broken = verdict.counterexample().is_some();
        let names_partition = is_broken || verdict.guarantee.needs_zones();
        let Some(drill) = verdict.drill.as_mut().filter(|_| names_partition) else { return };
        let (Ok(plan), Ok(run)) = (self.whole.plan(), drill.scenario.plan()) else { return };
        let (site, id) = drill.subject;
        let (exposures, topic) = (layout::exposures(&plan), plan.topic(id));
        let (exposure, Some(replicas)) = (&exposures[site], run.topic(id).assignment.first())
        else {
            return;
        };
        let is_assigned =
            self.whole.topics.get(id.index()).is_some_and(|it| !it.assignment.is_empty());
        let zone = exposure.zone().filter(|_| verdict.guarantee.needs_zones());
        if topic.kind.is_internal() || zone.is_none() && !(is_assigned && is_broken) {
            return;
        }
        let held = exposure.count(&run, replicas);
        let index = exposure.worst(&plan, &topic.assignment);
        let index = index.filter(|&it| exposure.count(&plan, &topic.assignment[it]) == held);
        let index = index.map(|it| numbers.get(it).map_or(it, |&own| own as usize));
        let is_as_bad = |replicas: &&Vec<BrokerId>| {
            exposures.iter().any(|it| it.count(&plan, replicas) >= held)
        };
        let as_bad = topic.assignment.iter().filter(is_as_bad).count();
        drill.partition = index.map(|index| format!("{}/{index}", topic.name));
        verdict.sentence += &placed(Placed {
            topic: &topic.name,
            index,
            is_assigned,
            zone: zone.map(|zone| (zone.as_str(), held, replicas.len())),
            others: if is_assigned && is_broken && held > 1 { as_bad.saturating_sub(1) } else { 0 },
        });
    }
}

fn fewer_clients(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    let compacts = |name: &String| {
        let mut topics = (0..).map(TopicId).zip(plan.topics.iter());
        topics.any(|(id, it)| it.name == *name && plan.config.topic(id).compacts())
    };
    let before = scenario.producers.len() + scenario.consumers.len();
    let mut producers: Vec<Producer> = Vec::new();
    for mut it in scenario.producers.drain(..) {
        // A compacted topic refuses records with no key, and that must show.
        it.keys = if it.keys == 0 && compacts(&it.topic) { 0 } else { KEYS };
        let alike = |kept: &&mut Producer| {
            let Producer { start, rate, count, transaction_records, .. } = it;
            let name = it.name.clone();
            Producer { name, start, rate, count, transaction_records, ..(**kept).clone() } == it
        };
        match producers.iter_mut().find(alike) {
            Some(kept) if it.rate.time_of(1) < kept.rate.time_of(1) => kept.rate = it.rate,
            Some(_) => {}
            None => producers.push(it),
        }
    }
    let mut consumers: Vec<Consumer> = Vec::new();
    for it in scenario.consumers.drain(..) {
        let alike = |kept: &&Consumer| {
            Consumer { name: it.name.clone(), start: it.start, ..(*kept).clone() } == it
        };
        if consumers.iter().filter(alike).count() < MEMBERS {
            consumers.push(it);
        }
    }
    let dropped = before - producers.len() - consumers.len();
    (scenario.producers, scenario.consumers) = (producers, consumers);
    (dropped > 0).then(|| format!("{} alike to others left out.", plural(dropped as u64, "client")))
}

/// Something must write to what is read, and with no client at all, to the first topic.
fn add_producers(scenario: &mut Scenario, _: &Plan) -> Option<String> {
    let mut topics: Vec<_> = scenario.consumers.iter().flat_map(|it| it.topics.clone()).collect();
    if topics.is_empty() && scenario.producers.is_empty() {
        topics.push(scenario.topics.first().map_or("records".to_owned(), |it| it.name.clone()));
    }
    let mut added = Vec::new();
    for topic in topics {
        let written = scenario.producers.iter().any(|it| it.topic == topic)
            || scenario.consumers.iter().any(|it| it.output.as_ref() == Some(&topic));
        if !written {
            let name = free_name(scenario, "writer")?;
            scenario.producers.push(Producer { keys: KEYS, ..Producer::new(&name, &topic) });
            added.push(topic);
        }
    }
    let topics = highwater_explain::list(&added);
    (!added.is_empty())
        .then(|| format!("A Java producer with default settings writes to {topics}."))
}

/// A key's order across partitions shows only to someone who reads them.
fn add_readers(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    let mut added = Vec::new();
    for topic in spread_topics(plan).into_iter().map(|id| plan.topic(id)) {
        if topic.partitions > 1
            && scenario.consumers.iter().all(|it| !it.topics.contains(&topic.name))
        {
            let mut reader = Consumer::new(&free_name(scenario, "reader")?, &topic.name);
            reader.config.set(Setting::AutoOffsetReset.name(), "earliest");
            scenario.consumers.push(Consumer { deduplicate: true, ..reader });
            added.push(topic.name.clone());
        }
    }
    let topics = highwater_explain::list(&added);
    (!added.is_empty()).then(|| {
        format!("A Java consumer reads {topics}, to see whether each key keeps its order.")
    })
}

fn free_name(scenario: &Scenario, stem: &str) -> Option<String> {
    let is_free = |name: &String| {
        let group = |index| scenario.name_in(Owner::Consumer(index), Setting::GroupId);
        let mut consumers = scenario.consumers.iter().enumerate();
        scenario.producers.iter().all(|it| it.name != *name)
            && consumers.all(|(index, it)| it.name != *name && group(index) != Some(name))
    };
    (1..).map(|number| format!("{stem}-{number}")).find(is_free)
}

/// How many partitions it takes to fill a poll that overruns, where one partition's fetch is too
/// small for that.
fn partitions_to_overrun(plan: &Plan) -> u16 {
    let bytes = plan.producers.iter().map(|it| it.record_bytes).min().unwrap_or(0);
    let needed = |id| {
        Some(
            FullPoll::of(plan, id, bytes)
                .overruns_at?
                .div_ceil(FullPoll::per_partition(plan, id, bytes)),
        )
    };
    let most = (0..plan.consumers.len() as u16).map(ConsumerId).filter_map(needed).max();
    // Keys fill partitions unevenly, and brokers answer one by one.
    let ample = most.filter(|&most| most > 1).map_or(1, |most| most.saturating_mul(2));
    u16::try_from(ample).unwrap_or(u16::MAX)
}

/// A member that has no heartbeat of its own falls silent over a slow record only if every broker
/// leads one of its partitions. This many keep that so in the smaller cluster.
fn partitions_to_fall_silent(plan: &Plan) -> u16 {
    let can_fall_silent = (0..).map(ConsumerId).zip(&plan.consumers).any(|(id, it)| {
        let partitions: u32 =
            it.topics.iter().map(|&it| u32::from(plan.topic(it).partitions)).sum();
        it.rules.heartbeats == Heartbeats::BetweenRecords
            && partitions >= plan.brokers.into()
            && FullPoll::of(plan, id, 1).overruns_at.is_some()
    });
    if can_fall_silent { (layout::width(plan) * MEMBERS) as u16 } else { 1 }
}

/// The search strikes each broker alone, so partitions fail alike. One is enough, unless a key's
/// records are dealt out among several, or it takes several for a handler to overrun.
fn fewer_partitions(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    let kept = partitions_to_overrun(plan).max(if spread_topics(plan).is_empty() { 1 } else { 2 });
    let kept = kept.max(partitions_to_fall_silent(plan));
    for (topic, planned) in scenario.topics.iter_mut().zip(plan.topics.iter()) {
        topic.partitions = Some(planned.partitions.min(kept));
        if let Some(replicas) = std::mem::take(&mut topic.assignment).first() {
            topic.replication_factor = Some(replicas.len() as u16);
        }
    }
    if plan.topics.iter().skip(scenario.topics.len()).any(|it| !it.kind.is_internal()) {
        let default = plan.config.cluster().number(Setting::NumPartitions).min(kept.into());
        scenario.set(Owner::Cluster, Setting::NumPartitions, Some(&default.to_string()));
    }
    let cut = plan.topics.iter().any(|it| !it.kind.is_internal() && it.partitions > kept);
    cut.then(|| format!("Each topic is cut to {}.", plural(kept.into(), "partition")))
}

/// A simulated link carries both a broker's replicas and its votes, and a real broker can fall
/// behind in one alone. With the controller apart, the search can strike either.
fn one_controller(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    let cluster = &mut scenario.cluster;
    (cluster.controllers, cluster.combined, cluster.ephemeral) = (None, false, false);
    cluster.controller_racks.clear();
    plan.has_quorum().then(|| {
        "The search for harm to records has one controller, which it strikes apart from the brokers. \
         Availability and the drills have the real quorum."
            .to_owned()
    })
}

fn fewer_brokers(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    let kept = layout::width(plan) as u16;
    if plan.brokers <= kept {
        return None;
    }
    scenario.cluster.brokers = kept;
    scenario.cluster.racks.truncate(kept.into());
    Some(format!(
        "The cluster is cut from {} brokers to {kept}, enough for every replica.",
        plan.brokers
    ))
}

fn worst_placed(scenario: &mut Scenario, plan: &Plan) -> Option<String> {
    layout::condense(scenario, plan);
    let is_plain = layout::exposures(plan) == [layout::Exposure::Any];
    let renumbered = match scenario.cluster.brokers < plan.brokers {
        true => " Brokers that it does not need are left out, and the rest are numbered afresh.",
        false => "",
    };
    (!is_plain).then(|| {
        format!(
            "A drill keeps every zone and controller. Each of its runs has the partition that is \
             worst placed for its fault, as partition 0.{renumbered}"
        )
    })
}
