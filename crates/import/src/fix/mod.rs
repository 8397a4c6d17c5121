//! Turns changes of settings into edits of the user's files, and into steps where no edit will do.
//!
//! `goals` decides what to set for whom, `edits` proposes ways to write it, and `draft` keeps the
//! first that reads back as just that change. So the editors may guess, and a bad guess is not shown.

mod blocks;
mod clients;
mod code;
mod draft;
mod edits;
mod goals;
mod libraries;
mod line;
mod secrets;
mod snapshot;
mod steps;
mod text;
mod upgrade;
mod yaml;

use std::collections::BTreeSet;

use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::{Client, Owner};

use crate::conduct::Piece;
use crate::estate::UNKNOWN_TOPIC;
use crate::flow::ClientId;
use crate::{Choices, Estate, Flow, Input, Place};
pub(crate) use code::imported;
use draft::Draft;
pub(crate) use goals::is_declared;

/// Finding where one setting goes can take a pass over its file, so a proof covers only so many.
const MAX_BATCH: usize = 250;

/// A setting to change. The cluster's key may also be `brokers`, `controllers`, `kafka` or
/// `eligible_leader_replicas`, a topic's `replication.factor`, and a consumer's `commit` or `on_error`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    party: Party,
    pub key: String,
    pub value: String,
}

/// Whose setting. An edit can move a topic in the estate's list, so it goes by its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Party {
    Cluster,
    Topic(String),
    Client(ClientId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A change to a line that may hold a secret is a step.
    Show,
    /// Any line may be edited.
    Write,
}

/// Some changes, made.
#[derive(Clone, Debug)]
pub struct Patch {
    pub diffs: Vec<Diff>,
    /// What no edit of these files can do, as sentences or commands.
    pub steps: Vec<String>,
    /// The diffs need no step, so they are safe to apply alone.
    pub is_whole: bool,
    /// The changed lines that may hold a secret. There are none if the patch is to be shown.
    pub private_lines: BTreeSet<String>,
    /// All the files, with the diffs applied.
    pub inputs: Vec<Input>,
    /// The user's choices, and those that take the steps as done.
    pub choices: Choices,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diff {
    pub file: String,
    /// In the unified format, as `patch -p0` takes it.
    pub text: String,
}

impl Diff {
    /// It has no context, since the lines around a setting may hold secrets.
    pub fn between(file: &str, before: &str, after: &str) -> Self {
        let name = highwater_scenario::text::one_line(file);
        // Only a tab tells `patch` where a name with spaces ends.
        let name = if name.contains(' ') { name + "\t" } else { name };
        // Myers's algorithm is quadratic in the changes, of which there can be thousands.
        let mut differ = similar::TextDiff::configure();
        let lines = differ.algorithm(similar::Algorithm::Patience).diff_lines(before, after);
        let text = lines.unified_diff().context_radius(0).header(&name, &name).to_string();
        Self { file: file.into(), text }
    }

    /// Takes out each hunk that has one of these lines, and says where it was.
    pub fn withhold(&mut self, lines: &BTreeSet<String>) -> Vec<Place> {
        let (mut kept, mut places) = (String::new(), Vec::new());
        let all: Vec<&str> = self.text.split_inclusive('\n').collect();
        let mut parts = all.chunk_by(|_, next| !next.starts_with("@@ "));
        let header = parts.next().unwrap_or_default().concat();
        for hunk in parts {
            if hunk[1..].iter().any(|it| lines.contains(it[1..].trim_end_matches(['\r', '\n']))) {
                let line = hunk[0].split(['-', ',', ' ']).find_map(|it| it.parse().ok());
                places.push(Place { file: self.file.clone(), line: line.unwrap_or(0) });
            } else {
                kept += &hunk.concat();
            }
        }
        self.text = if kept.is_empty() { kept } else { header + &kept };
        places
    }
}

impl Change {
    fn new(party: Party, key: &str, value: &str) -> Self {
        Self { party, key: key.into(), value: value.into() }
    }

    /// Whether both are about one setting of one owner.
    pub fn has_same_target(&self, other: &Self) -> bool {
        (&self.party, &self.key) == (&other.party, &other.key)
    }
}

impl Flow {
    /// `name` is the client's in the flow's scenario. `None` if it has no such client.
    pub fn change(&self, owner: Owner, name: &str, key: &str, value: &str) -> Option<Change> {
        let party = match owner {
            Owner::Cluster => Party::Cluster,
            // No file has the stand-in, which takes what it has from the brokers.
            Owner::Topic(_) if self.topic == UNKNOWN_TOPIC => {
                return goals::brokers_default(&Change::new(
                    Party::Topic(self.topic.clone()),
                    key,
                    value,
                ));
            }
            Owner::Topic(_) => Party::Topic(self.topic.clone()),
            _ => Party::Client(*self.clients.get(name)?),
        };
        let client =
            if let Party::Client(id) = party { self.libraries.get(&id).copied() } else { None };
        let (key, value) = client
            .and_then(|it| respelt(owner.scope(), it, key, value))
            .unwrap_or((key, value.into()));
        let prefix = if matches!(owner, Owner::Output(_)) { goals::OUTPUT } else { "" };
        Some(Change::new(party, &format!("{prefix}{key}"), &value))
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
        changes: &[Change],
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
                needs_code |= matches!(goal.party, Party::Client(_)) && !own.is_empty();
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
    pub fn place(&self, change: &Change) -> Option<Place> {
        let inherited = || goals::for_the_brokers(self, change);
        let own_section = || {
            let holders = self.holders(change);
            let mut sections = holders.first()?.sections.iter();
            sections.rfind(|it| it.piece != Piece::Calls).map(|it| it.at.clone())
        };
        self.stated_at(change)
            .or_else(|| self.stated_at(&inherited()?))
            .or_else(own_section)
            .or_else(|| self.place(&inherited()?))
            .or_else(|| self.cluster.given_at.clone().filter(|_| change.party == Party::Cluster))
    }
}
