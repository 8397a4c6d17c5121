//! Warnings, each given once, and no more of them than anyone would read.

use crate::{Place, Warning};

/// More would bury the first ones, and each may cost a search for a suggestion.
const MAX_WARNINGS: usize = 200;

#[derive(Clone, Default)]
pub struct Warnings {
    list: Vec<Warning>,
    offered: usize,
    is_full: bool,
}

impl Warnings {
    pub fn add(&mut self, at: &Place, key: &str, message: impl Into<String>) {
        if self.is_full {
            return;
        }
        self.offered += 1;
        self.is_full = self.list.len() == MAX_WARNINGS || self.offered > 10 * MAX_WARNINGS;
        let (key, message) = match self.is_full {
            true => ("", format!("Only the first {} warnings are shown.", self.list.len())),
            false => (key, message.into()),
        };
        let warning = Warning { at: at.clone(), key: key.into(), message };
        // Brokers that share a YAML anchor would each repeat its warnings.
        if !self.list.contains(&warning) {
            self.list.push(warning);
        }
    }

    pub fn append(&mut self, other: Self) {
        other.list.into_iter().for_each(|it| self.add(&it.at, &it.key, it.message));
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn into_sorted(mut self) -> Vec<Warning> {
        self.list.sort_by(|a, b| a.at.cmp(&b.at));
        self.list
    }
}
