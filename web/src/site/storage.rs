//! Where work is kept. It wraps web-sys and not gloo, whose storage panics where it is blocked.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::saved::{Lineage, Saved};

const RECENT: &str = "highwater/recent/";
/// In `sessionStorage` this is the tab's own work. Format 1 kept its one piece of recent work
/// under the same key in `localStorage`, and that is now the piece with the id 0.
const WORK: &str = "highwater/work";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// What one entry of this tab's history shows.
    Entry(u64),
    /// The user's own work, as this tab showed it last.
    Tab,
    /// One piece of recent work. Each has its own key, so that tabs cannot overwrite each other's.
    Recent(u64),
}

impl Slot {
    fn area(self) -> Option<web_sys::Storage> {
        let window = gloo::utils::window();
        match self {
            Self::Recent(_) => window.local_storage().ok()?,
            Self::Entry(_) | Self::Tab => window.session_storage().ok()?,
        }
    }

    fn key(self) -> String {
        match self {
            Self::Entry(id) => format!("highwater/entry/{id}"),
            Self::Tab | Self::Recent(0) => WORK.into(),
            Self::Recent(id) => format!("{RECENT}{id}"),
        }
    }
}

#[derive(Default, PartialEq)]
pub struct Storage {
    /// Whatever the browser would not store still lasts until a reload.
    refused: RefCell<Vec<(Slot, Saved)>>,
}

impl Storage {
    /// False if the browser would not store it.
    pub fn put(&self, slot: Slot, saved: &Saved) -> bool {
        let is_stored =
            slot.area().is_some_and(|area| area.set_item(&slot.key(), &saved.write()).is_ok());
        let mut refused = self.refused.borrow_mut();
        refused.retain(|(other, _)| *other != slot);
        refused.extend((!is_stored).then(|| (slot, saved.clone())));
        is_stored
    }

    pub fn get(&self, slot: Slot) -> Option<Saved> {
        let refused = self.refused.borrow().iter().find(|it| it.0 == slot).map(|it| it.1.clone());
        let mut saved =
            refused.or_else(|| Some(Saved::read(&slot.area()?.get_item(&slot.key()).ok()??)))?;
        if let Slot::Recent(id) = slot {
            saved.lineage = Lineage { id: Some(id), ..saved.lineage };
        }
        Some(saved)
    }

    pub fn remove(&self, slot: Slot) {
        self.refused.borrow_mut().retain(|(other, _)| *other != slot);
        _ = slot.area().map(|area| area.remove_item(&slot.key()));
    }

    /// Newest first.
    pub fn recent(&self) -> Vec<(u64, Saved)> {
        let area = Slot::Recent(0).area();
        let keys = (0..).map_while(|index| area.as_ref()?.key(index).ok()?);
        let stored = keys.filter_map(|key| key.strip_prefix(RECENT)?.parse().ok());
        let refused = self.refused.borrow();
        let refused = refused.iter().filter_map(|(slot, _)| match slot {
            Slot::Recent(id) => Some(*id),
            _ => None,
        });
        let ids: BTreeSet<u64> = stored.chain(refused).chain([0]).collect();
        let mut recent: Vec<_> =
            ids.into_iter().filter_map(|id| Some((id, self.get(Slot::Recent(id))?))).collect();
        recent.sort_by_key(|(_, saved)| Reverse(saved.lineage.edited_at));
        recent
    }
}
