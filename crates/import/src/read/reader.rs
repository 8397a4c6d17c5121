//! The state of reading one file. Each format's module adds its methods to it.

use super::limits::MAX_WORK;
use super::neighbours::Neighbours;
use crate::facts::{Branch, Condition, Facts};
use crate::input::FileRole;
use crate::{Input, Place};

/// Reads one file.
pub struct Reader<'a> {
    pub facts: Facts,
    pub neighbours: &'a Neighbours<'a>,
    pub role: &'a FileRole,
    pub work: usize,
    pub embedding: u32,
    /// Set by a reader that knows the format, even if the file sets nothing.
    pub recognised: bool,
}

impl<'a> Reader<'a> {
    pub fn new(neighbours: &'a Neighbours<'a>, input: &'a Input, work: usize) -> Self {
        let (facts, role) = (Facts::default(), &input.role);
        Self { facts, neighbours, role, work, embedding: 0, recognised: false }
    }

    /// Grows with each thing that is found.
    pub fn size(&self) -> (usize, usize) {
        let cluster = &self.facts.cluster;
        (self.facts.sections.len(), cluster.pools.len() + cluster.layout.groups.len())
    }

    /// Reads what belongs to one of the several services, containers or connectors in a file.
    pub fn in_process<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.facts.program.clone();
        if !name.is_empty() {
            self.facts.program = self.role.program(&outer.path, Some(name));
        }
        let result = read(self);
        self.facts.program = outer;
        result
    }

    /// Reads facts that count only under a condition.
    pub fn branch(&mut self, condition: Condition, at: &Place, read: impl FnOnce(&mut Self)) {
        let inner = Facts { program: self.facts.program.clone(), ..Facts::default() };
        let outer = std::mem::replace(&mut self.facts, inner);
        read(self);
        let is_empty = self.size() == (0, 0)
            && self.facts.branches.is_empty()
            && self.facts.cluster.caveats.is_empty()
            && !matches!(condition, Condition::IsCluster(_));
        let facts = std::mem::replace(&mut self.facts, outer);
        if !is_empty {
            self.recognised = true;
            self.facts.branches.push(Branch { condition, at: at.clone(), facts });
        }
    }

    /// Counts work, and returns whether there is room for more.
    pub fn spend(&mut self, keys: usize) -> bool {
        self.work += keys;
        self.work <= MAX_WORK
    }
}
