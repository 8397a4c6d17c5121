//! The zones that Kubernetes must put a cluster's pods in.

use std::collections::BTreeSet;

use crate::Place;
use crate::facts::layout::{ANY, Group, Layout, Pod, Spread};

/// Each pool's rules are compared with all the others'.
const MOST_GROUPS: usize = 32;

/// A group's pods take these zones in turn, from `first` on.
pub struct Zones {
    pub at: Place,
    /// Empty if the files give only their number.
    pub names: Vec<String>,
    pub count: u32,
    pub first: u32,
}

impl Layout {
    pub(super) fn pod<'a>(&'a self, group: &'a Group) -> Option<&'a Pod> {
        group.pod.as_ref().or(self.shared_pod.as_ref())
    }

    fn label<'a>(&'a self, group: &'a Group, key: &str) -> Option<&'a String> {
        group.labels.get(key).or_else(|| self.pod(group)?.labels.get(key))
    }

    /// The names of the groups whose pods one of `owner`'s rules counts.
    fn selected(&self, owner: &Group, spread: &Spread) -> BTreeSet<&String> {
        let selects = |group: &Group| {
            spread.selector.iter().all(|(key, values)| match self.label(group, key) {
                own if values.is_empty() => own == self.label(owner, key),
                own => own.is_some_and(|it| it == ANY || values.contains(it)),
            })
        };
        self.groups.iter().filter(|it| selects(it.1)).map(|it| it.0).collect()
    }

    /// Nothing if the scheduler is free to crowd the group's pods into one zone.
    pub(super) fn zones(&self, name: &String) -> Option<Zones> {
        let group = self.groups.get(name)?;
        let pod = self.pod(group)?;
        let names = pod.zones.as_ref().map_or(Vec::new(), |it| it.value.clone());
        if let Some(pinned) = pod.zones.as_ref().filter(|_| names.len() == 1) {
            return Some(Zones { at: pinned.at.clone(), names, count: 1, first: 0 });
        }
        let zones = |spread: &Spread| {
            let selected = self.selected(group, spread);
            let is_apart = spread.zones == Some(u32::MAX);
            // Nine pods can be even over three zones with all three controllers in one.
            let is_alike = |other: &Group| {
                let mut rules =
                    self.pod(other).into_iter().flat_map(|it| it.spreads.iter().take(4));
                (is_apart || (other.is_broker, other.votes) == (group.is_broker, group.votes))
                    && rules
                        .any(|it| it.zones == spread.zones && self.selected(other, it) == selected)
            };
            (selected.contains(name) && selected.iter().all(|it| is_alike(&self.groups[*it])))
                .then_some(())?;
            let mut before = selected.iter().take_while(|it| **it != name);
            let first =
                before.try_fold(0, |sum: u32, it| sum.checked_add(self.groups[*it].size?))?;
            let count = if names.is_empty() { spread.zones? } else { names.len() as u32 };
            Some(Zones { at: spread.at.clone(), names: names.clone(), count, first })
        };
        pod.spreads.iter().take(4).filter(|_| self.groups.len() <= MOST_GROUPS).find_map(zones)
    }
}
