//! A rolling restart, as an operator or Kubernetes does it: stop a broker, start it again, wait
//! until it is ready, and go on to the next.

use std::ops::Range;

use highwater_history::Fact;
use highwater_scenario::plan::Action;
use highwater_scenario::{BrokerId, Instant, Node, Outage, RollWait, Span};

use super::World;
use super::roll::Roll;
use super::script::Cue;
use crate::runtime::Rng;
use crate::view::{RollStage, RollView, Status};

/// How long a real broker's process lived on after it had stopped serving.
const EXIT: Range<Span> = Span::millis(540)..Span::millis(910);

impl World {
    pub(super) fn begin_roll(&mut self, place: usize, nodes: &[Node], facts: &mut Vec<Fact>) {
        let brokers = self.plan.broker_ids().filter(|&id| nodes.contains(&Node::Broker(id)));
        let (brokers, stage) = (brokers.collect(), RollStage::Gap);
        self.rolls.push(Roll { place, brokers, stage, until: self.now, checked: None });
        self.advance_rolls(facts);
    }

    pub(super) fn advance_rolls(&mut self, facts: &mut Vec<Fact>) {
        let mut rolls = std::mem::take(&mut self.rolls);
        for roll in &mut rolls {
            while let Some(stage) = self.next_stage(roll, facts) {
                roll.stage = stage;
            }
        }
        rolls.retain(|roll| !roll.brokers.is_empty());
        self.rolls = rolls;
    }

    /// Acts if what the roll waits for has come. It never starts a broker that something else
    /// has taken down, since that would undo the other fault.
    fn next_stage(&mut self, roll: &mut Roll, facts: &mut Vec<Fact>) -> Option<RollStage> {
        let event = &self.plan.events[roll.place];
        let Action::Roll { wait, gap, down, wipe } = event.action else { return None };
        let (event, &broker) = (event.source, roll.brokers.front()?);
        let node = Node::Broker(broker);
        let status = self.hosts[self.plan.node_index(node)].status;
        let is_due = roll.until <= self.now;
        Some(match roll.stage {
            RollStage::Gap if is_due => {
                facts.push(Fact::RollStep { event, broker: Some(broker) });
                RollStage::Absent
            }
            RollStage::Absent if status == Status::Running => {
                self.bring_down(node, Outage::Stop, facts);
                RollStage::Stopping
            }
            RollStage::Stopping if status == Status::Down(Outage::Stop) => {
                if wipe {
                    self.bring_down(node, Outage::Wipe, facts);
                }
                let exit = Rng::for_link(self.plan.seed, node, node, self.now.0)
                    .measured(&self.plan, EXIT);
                self.rest(roll, self.now + exit + down);
                RollStage::Down
            }
            RollStage::Stopping if status != Status::Stopping => RollStage::Starting,
            RollStage::Down if is_due => {
                if status == Status::Down(if wipe { Outage::Wipe } else { Outage::Stop }) {
                    self.start(node, facts);
                }
                RollStage::Starting
            }
            RollStage::Starting if self.broker(broker)?.has_started() => RollStage::CatchingUp,
            RollStage::CatchingUp => {
                (wait == RollWait::Started || self.is_in_sync(roll, broker)).then_some(())?;
                roll.brokers.pop_front();
                roll.checked = None;
                match roll.brokers.is_empty() {
                    true => facts.push(Fact::RollStep { event, broker: None }),
                    false => self.rest(roll, self.now + gap),
                }
                RollStage::Gap
            }
            _ => return None,
        })
    }

    fn rest(&mut self, roll: &mut Roll, until: Instant) {
        roll.until = until;
        self.script.cue(until, Cue::Roll);
    }

    fn is_in_sync(&self, roll: &mut Roll, broker: BrokerId) -> bool {
        let image = self.controller().image();
        let mut partitions = image.partitions.iter();
        roll.checked.replace(image.version) != Some(image.version)
            && image.brokers[broker.index()].is_active()
            && partitions.all(|(_, it)| !(it.replicas - it.isr).contains(broker))
    }

    pub(super) fn roll_views(&self) -> Vec<RollView> {
        let view = |roll: &Roll| RollView {
            event: self.plan.events[roll.place].source,
            brokers: roll.brokers.iter().copied().collect(),
            stage: roll.stage,
        };
        self.rolls.iter().map(view).collect()
    }
}
