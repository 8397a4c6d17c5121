//! Turns changes of settings into edits of the user's files, and into steps where no edit will do.
//!
//! `goals` decides what to set for whom, `edits` proposes ways to write it, and `draft` keeps the
//! first that reads back as just that change. So the editors may guess, and a bad guess is not shown.

mod blocks;
mod change;
mod clients;
mod code;
mod draft;
mod edits;
mod goals;
mod libraries;
mod line;
mod patch;
mod secrets;
mod snapshot;
mod steps;
mod text;
mod upgrade;
mod yaml;

use std::collections::BTreeSet;

pub use change::SettingChange;
use change::SettingOwner;
use draft::Draft;
pub(crate) use goals::is_declared;
use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::{Client, Owner};
pub use patch::{Diff, Patch, Purpose};

use crate::estate::UNKNOWN_TOPIC;
use crate::facts::ClientPiece;
use crate::{Choices, Estate, Flow, Input, Place};

/// Finding where one setting goes can take a pass over its file, so a proof covers only so many.
const MAX_BATCH: usize = 250;

impl Flow {
    /// `name` is the client's in the flow's scenario. `None` if it has no such client.
    pub fn change(
        &self,
        owner: Owner,
        name: &str,
        key: &str,
        value: &str,
    ) -> Option<SettingChange> {
        let party = match owner {
            Owner::Cluster => SettingOwner::Cluster,
            // No file has the stand-in, which takes what it has from the brokers.
            Owner::Topic(_) if self.topic == UNKNOWN_TOPIC => {
                return goals::brokers_default(&SettingChange::new(
                    SettingOwner::Topic(self.topic.clone()),
                    key,
                    value,
                ));
            }
            Owner::Topic(_) => SettingOwner::Topic(self.topic.clone()),
            _ => SettingOwner::Client(*self.clients.get(name)?),
        };
        let client = if let SettingOwner::Client(id) = party {
            self.libraries.get(&id).copied()
        } else {
            None
        };
        let (key, value) = client
            .and_then(|it| respelt(owner.scope(), it, key, value))
            .unwrap_or((key, value.into()));
        let prefix = if matches!(owner, Owner::Output(_)) { goals::OUTPUT } else { "" };
        Some(SettingChange::new(party, &format!("{prefix}{key}"), &value))
    }
}

/// A client's setting under Java's name, with its value as the library spells it.
fn respelt(scope: Scope, client: Client, key: &str, value: &str) -> Option<(&'static str, String)> {
    let given =
        catalogue::find(key, scope, client).or(catalogue::find(key, scope, Client::Java))?;
    let own = given.setting.own_entry(client)?;
    Some((own.setting.name(), own.translate(value, given)?))
}

impl Estate {
    /// `inputs` and `choices` are those that the estate was imported from.
    pub fn patch(
        &self,
        inputs: &[Input],
        choices: &Choices,
        changes: &[SettingChange],
        purpose: Purpose,
    ) -> Patch {
        let goals = goals::of(self, choices, changes);
        let mut draft = Draft::new(self, inputs, choices, &goals, purpose);
        let (mut steps, mut advice) = (Vec::new(), Vec::new());
        let (mut needs_steps, mut needs_code) = (false, false);
        let alike = goals.chunk_by(|a, b| (a.scope(), &a.key) == (b.scope(), &b.key));
        for batch in alike.flat_map(|alike| alike.chunks(MAX_BATCH)) {
            for (goal, is_edited) in batch.iter().zip(draft.edit_together(batch)) {
                let is_edited = is_edited || draft.edit(goal);
                if !is_edited || goal.key == goals::KAFKA {
                    // What follows a handler's error goes with no setting.
                    needs_steps |= goal.key != goals::ON_ERROR;
                    steps.push(steps::by_hand(self, goal));
                    draft.suppose(|choices| steps::take_as_done(self, goal, is_edited, choices));
                }
                let own = steps::advice(self, goal, is_edited);
                // A client's advice is about what its new setting cannot work without.
                needs_code |= matches!(goal.party, SettingOwner::Client(_)) && !own.is_empty();
                advice.extend(own);
            }
        }
        let (mut told, is_whole) = (BTreeSet::new(), steps.is_empty() && !needs_code);
        steps.extend(advice);
        steps.retain(|step| told.insert(step.clone()));
        let mut patch = Patch { is_whole, ..draft.finish(steps) };
        // Half of a change, such as idempotence without `acks=all`, may not even start.
        if needs_steps && !patch.diffs.is_empty() {
            patch.steps.push("Do not deploy the diff without these steps.".into());
        }
        patch
    }

    /// Where the files now decide the setting, or else where it would go.
    pub fn place(&self, change: &SettingChange) -> Option<Place> {
        let inherited = || goals::for_the_brokers(self, change);
        let own_section = || {
            let holders = self.holders(change);
            let mut sections = holders.first()?.sections.iter();
            sections.rfind(|it| it.piece != ClientPiece::Calls).map(|it| it.at.clone())
        };
        self.stated_at(change)
            .or_else(|| self.stated_at(&inherited()?))
            .or_else(own_section)
            .or_else(|| self.place(&inherited()?))
            .or_else(|| {
                self.cluster.given_at.clone().filter(|_| change.party == SettingOwner::Cluster)
            })
    }
}
