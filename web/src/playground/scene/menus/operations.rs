//! The menus' items for operations and incidents: rolls, zones, moves, disks and changes of load.

use highwater_explain::{self as explain, list};
use highwater_scenario::plan::{Action as Planned, Target as Aim};
use highwater_scenario::{
    Action, BrokerId, Changes, ConsumerId, Instant, LinkFault, Node, Outage, Owner, Partition,
    Plan, ProducerId, Rate, Roll, Span, Target,
};
use highwater_sim::view::{PartitionView, Status};

use super::{Builder, Item, name, set};
use crate::playground::model::command::Command;
use crate::playground::model::edit::Edit;
use crate::playground::model::event_form::EventPart;
use crate::playground::model::fields::Field;
use crate::playground::model::labels::broker_list;
use crate::playground::model::racks;
use crate::playground::model::ui::Selection;

const USUAL_ZONES: usize = 3;

impl Builder<'_> {
    pub(super) fn operations(&mut self) {
        let plan = &self.picture.plan;
        self.roll("every broker in turn");
        self.items.push(Item::Rule);
        let (racks, zones) = (racks::all(plan), USUAL_ZONES.min(plan.brokers.into()));
        if !racks.is_empty() {
            self.items.push(Item::Lasts);
        }
        racks.iter().for_each(|rack| self.zone(rack));
        if plan.racks.is_empty() {
            let spread = set(Owner::Cluster, Field::Racks, zones);
            let label = format!("Spread over {}", explain::plural(zones as u64, "zone"));
            self.item(&label, "a rack for each", spread);
        }
        if self.scenario.cluster.controllers.is_none() {
            let quorum = set(Owner::Cluster, Field::Controllers, USUAL_ZONES);
            self.item("Run 3 controllers", "so that a zone takes its own", quorum);
        }
        self.items.push(Item::Rule);
        let outages = Command::Inspect(Selection::Outages);
        self.item("Outages", "how long, where and why", outages);
    }

    pub(super) fn roll(&mut self, help: &str) {
        let roll = Roll { down: Span::seconds(5), ..Roll::default() };
        self.act("Rolling restart", help, Action::Roll(roll));
    }

    fn zone(&mut self, rack: &str) {
        let (picture, plan) = (self.picture, &self.picture.plan);
        let members = racks::members(plan, rack);
        let is_down = |node: &Node| matches!(picture.snapshot.status(*node), Status::Down(_));
        let is_cut_off = |node: &Node| {
            let links = picture.snapshot.faulty_links.iter().filter(|it| it.from == *node);
            let held: Vec<Node> = links.filter(|it| it.holds_requests).map(|it| it.to).collect();
            !held.is_empty()
                && plan.processes().all(|it| members.contains(&it) || held.contains(&it))
        };
        let verbs = [
            (!members.iter().all(is_down), "Power off", Action::Down(Outage::PowerOff)),
            (members.iter().any(is_down), "Start", Action::Start),
            (!members.iter().all(is_cut_off), "Cut off", Action::Link(LinkFault::Cut)),
            (members.iter().any(is_cut_off), "Heal", Action::Heal),
        ];
        self.target = Some(Target::Rack(rack.into()));
        let verbs = verbs.into_iter().filter(|it| it.0).map(|it| (it.1, self.command(it.2)));
        let members = list(&members.iter().map(|it| name(plan, *it)).collect::<Vec<_>>());
        self.items.push(Item::Zone { rack: rack.into(), members, verbs: verbs.collect() });
    }

    pub(super) fn choice_of_rack(&mut self, node: Node) {
        let plan = &self.picture.plan;
        let own = plan.rack_of(node);
        let put = |rack: &String| Some(Command::Edit(Edit::Rack(node, rack.clone())));
        let mut choices = Vec::from_iter(own.is_none().then(|| ("none".into(), None)));
        choices.extend(racks::all(plan).iter().map(|rack| (rack.clone(), put(rack))));
        choices.extend(racks::unused(plan).map(|rack| (format!("{rack} (new)"), put(&rack))));
        let (names, moves): (Vec<String>, _) = choices.into_iter().unzip();
        let chosen = names.iter().position(|name| Some(name.as_str()) == own).unwrap_or(0);
        self.items.push(Item::Rack { names, chosen, moves });
    }

    /// No event frees a disk, so that ends the one that filled it.
    pub(super) fn disk(&mut self, brokers: &[BrokerId]) {
        let (picture, now) = (self.picture, self.picture.now);
        let is_full = |id: &BrokerId| picture.snapshot.brokers[id.index()].disk_full;
        if !brokers.iter().all(is_full) {
            self.act("Fill the disk", "it halts at its next write", Action::FillDisk);
        }
        let fillings = picture.plan.events.iter().filter(|it| {
            it.action == Planned::FillDisk
                && (it.at..it.at + it.lasts.unwrap_or(Span::FOREVER)).contains(&now)
        });
        let names = |aim: &Aim| matches!(aim, Aim::Node(Node::Broker(id)) if brokers.contains(id));
        let named = fillings.clone().rfind(|it| it.targets.iter().any(names));
        let by_role = || fillings.clone().rfind(|it| matches!(it.targets[..], [Aim::LeaderOf(_)]));
        let Some(filling) = named.or_else(by_role).filter(|_| brokers.iter().any(is_full)) else {
            return;
        };
        let (index, lasted) =
            (filling.source as usize, Instant(now.0 / 1_000 * 1_000) - filling.at);
        let free = match lasted {
            Span::ZERO => Edit::RemoveEvent(index),
            _ => Edit::ChangeEvent(index, EventPart::For, lasted.to_string()),
        };
        let help = if filling.targets.len() > 1 { "of its whole rack" } else { "and start it" };
        self.item("Free the disk", help, Command::Edit(free));
    }

    pub(super) fn producer(&mut self, id: ProducerId) {
        let plan = &self.picture.plan;
        let producer = &plan.producers[id.index()];
        if producer.count > 0 {
            let rate = producer.rate_at(self.picture.now);
            let rate = Rate { records: rate.records.saturating_mul(5), ..rate };
            // As its file will read it back.
            let rate = rate.to_string().parse().ok();
            let spike = Action::Set(Changes { rate, ..Changes::default() });
            self.act("Spike", "5 times the rate; its pin changes that", spike);
        }
        let given = || producer.sends.iter().rev().find_map(|send| send.key);
        if let Some(key) = (producer.keys > 0).then_some(0).or_else(given) {
            let key = plan.key_name(key);
            let help = format!("send a tombstone for {key}");
            self.act(
                "Delete a key",
                &help,
                Action::Send { count: 1, key: Some(key), tombstone: true },
            );
        }
    }

    pub(super) fn consumer(&mut self, id: ConsumerId) {
        self.act("Poison", "its handler throws on the next record", Action::Poison);
        let usual = self.picture.plan.consumers[id.index()].processing_at(self.picture.now);
        let time = (usual * 10).max(Span::millis(50));
        let slower = Action::Set(Changes { processing: Some(time), ..Changes::default() });
        self.act("Slow the handler", &format!("to {} a record", explain::span(time)), slower);
    }

    pub(super) fn reassignment(&mut self, partition: Partition) {
        let (picture, plan) = (self.picture, &self.picture.plan);
        let views = picture.user_partitions().filter(|it| it.partition.topic == partition.topic);
        let now: Vec<Vec<BrokerId>> = views.map(staying).collect();
        let Some(own) = now.get(usize::from(partition.index)) else { return };
        let picked = self.choices.replicas.clone().unwrap_or_else(|| own.clone());
        self.items.push(Item::Rule);
        self.items.push(Item::Replicas { brokers: plan.brokers, picked: picked.clone() });
        if picked != *own && !picked.is_empty() {
            let (help, mut assignment) = (format!("to {}", broker_list(&picked)), now.clone());
            assignment[usize::from(partition.index)] = picked;
            self.act("Move its replicas", &help, Action::Reassign { assignment });
        }
        let wider: Option<Vec<_>> = now.iter().map(|replicas| widened(plan, replicas)).collect();
        if let Some(assignment) = wider {
            self.act(
                "Add a replica",
                "to every partition, from now",
                Action::Reassign { assignment },
            );
        }
        if now.iter().all(|replicas| replicas.len() > 1) {
            let assignment = now.iter().map(|it| it[..it.len() - 1].to_vec()).collect();
            self.act(
                "Drop a replica",
                "of every partition, from now",
                Action::Reassign { assignment },
            );
        }
    }
}

/// The replicas that it will have once any move is over.
fn staying(view: &PartitionView) -> Vec<BrokerId> {
    view.replicas.iter().map(|it| it.broker).filter(|it| !view.removing.contains(it)).collect()
}

/// With the next broker after its last, among those in the racks that it uses least.
fn widened(plan: &Plan, replicas: &[BrokerId]) -> Option<Vec<BrokerId>> {
    let (rack, last) = (|id: &BrokerId| plan.racks.get(id.index()), replicas.last()?);
    let crowding = |id: &BrokerId| replicas.iter().filter(|it| rack(it) == rack(id)).count();
    let free = plan.broker_ids().filter(|id| !replicas.contains(id));
    let added = free.min_by_key(|id| (crowding(id), id < last))?;
    Some([replicas, &[added]].concat())
}
