//! Which producers and consumers are not running, and why.

use highwater_history::{Exit, Fact};
use highwater_scenario::{Node, Outage, Plan};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    NotStarted,
    Paused,
    /// The scenario ended its process.
    Down(Outage),
    /// It ended by itself.
    Exited(Exit),
}

/// Sorted by node, so that a cluster whose clients all run has nothing to copy.
#[derive(Clone)]
pub(crate) struct Absences(pub Vec<(Node, Absence)>);

impl Absences {
    pub fn new(plan: &Plan) -> Self {
        let clients = plan.nodes().filter(|&node| is_client(node));
        Self(clients.map(|node| (node, Absence::NotStarted)).collect())
    }

    pub fn of(&self, node: Node) -> Option<Absence> {
        self.place(node).ok().map(|place| self.0[place].1)
    }

    #[inline]
    pub fn observe(&mut self, fact: &Fact) {
        match *fact {
            Fact::Started { node } => self.set(node, None),
            Fact::Paused { node } if self.of(node).is_none() => {
                self.set(node, Some(Absence::Paused));
            }
            Fact::Resumed { node } if self.of(node) == Some(Absence::Paused) => {
                self.set(node, None);
            }
            Fact::Exiting { node, why } => self.set(node, Some(Absence::Exited(why))),
            Fact::Down { node, how } if !matches!(self.of(node), Some(Absence::Exited(_))) => {
                self.set(node, Some(Absence::Down(how)));
            }
            _ => {}
        }
    }

    fn place(&self, node: Node) -> Result<usize, usize> {
        self.0.binary_search_by_key(&node, |it| it.0)
    }

    fn set(&mut self, node: Node, absence: Option<Absence>) {
        match (self.place(node), absence) {
            (Ok(place), Some(absence)) => self.0[place].1 = absence,
            (Ok(place), None) => drop(self.0.remove(place)),
            (Err(place), Some(absence)) if is_client(node) => self.0.insert(place, (node, absence)),
            (Err(_), _) => {}
        }
    }
}

fn is_client(node: Node) -> bool {
    matches!(node, Node::Producer(_) | Node::Consumer(_))
}
