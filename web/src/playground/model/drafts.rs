//! Text that was typed in the scenario editor and has not been run.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drafts {
    /// What the editor shows in place of the running scenario.
    pub open: Option<String>,
    /// Typed before the scenario last changed, so running one would undo that change. Oldest first.
    pub set_aside: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DraftCommand {
    Type(String),
    Discard,
    /// These two take a place in `set_aside`.
    BringBack(usize),
    Forget(usize),
}

impl Drafts {
    pub fn obey(&mut self, command: DraftCommand) {
        match command {
            DraftCommand::Type(text) => self.open = Some(text),
            DraftCommand::Discard => self.open = None,
            DraftCommand::BringBack(place) if place < self.set_aside.len() => {
                let text = self.set_aside.remove(place);
                self.set_open_aside();
                self.open = Some(text);
            }
            DraftCommand::Forget(place) if place < self.set_aside.len() => {
                self.set_aside.remove(place);
            }
            DraftCommand::BringBack(_) | DraftCommand::Forget(_) => {}
        }
    }

    pub fn set_open_aside(&mut self) {
        self.set_aside.extend(self.open.take());
    }
}
