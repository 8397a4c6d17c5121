//! Settings that the files leave in doubt, and settings that the user chooses.

use highwater_scenario::catalogue::{self, Entry, Kind, Platform, Scope};
use highwater_scenario::{Client, Setting};

use super::Builder;
use crate::choices::{self, UNSET};
use crate::facts::Precedence;
use crate::merge::{Given, Merged};
use crate::syntax::Syntax;
use crate::{CaveatKind, Error, Place, ValueSource};

impl Builder<'_> {
    /// Turns each doubtful setting into an assumption, and applies the user's choices.
    pub(super) fn settle(
        &mut self,
        merged: &mut Merged,
        scope: Scope,
        platform: Platform,
    ) -> Result<(), Error> {
        for entry in catalogue::entries(scope, platform.client) {
            let name = choices::of_setting(scope, entry);
            let own = format!("{}.{}", scope.name(), entry.name);
            let name = if self.assumptions.is_answered(&own) { own } else { name };
            let given = merged.settings.get(&entry.setting);
            let is_chosen = self.assumptions.is_answered(&name);
            let doubt = given.and_then(|it| it.doubt(|| guesses(entry, platform)));
            let presumed = || Some((merged.presumed.get(&entry.setting)?.clone(), Vec::new()));
            let doubt = doubt.or_else(presumed);
            let is_absent = platform.client != Client::Java && !entry.exists_on(platform);
            if !(is_chosen || doubt.is_some()) || entry.kind == Kind::Text || is_absent {
                continue;
            }
            let stated = given.filter(|it| doubt.is_none() && it.precedence != Precedence::Preset);
            let (why, tries) = doubt.unwrap_or_default();
            let value = given.and_then(|it| it.value.clone()).unwrap_or(UNSET.into());
            let parse = |text: &str| match entry.parse(text, platform.release) {
                _ if text == UNSET => Ok(text.to_owned()),
                Ok(Some(value)) => Ok(entry.format(value)),
                Ok(None) => Err(format!("Use one of: {}.", entry.choices().join(", "))),
                Err(error) => Err(error.remedy),
            };
            let label = format!("The {}'s {}", scope.name(), entry.name);
            let fallback = (value, ValueSource::Assumed(why));
            let value = self.assumptions.ask((&name, &label), fallback, Vec::new(), parse)?;
            self.assumptions.try_each(tries);
            self.assumptions.place(given.map(|it| it.at.clone()));
            self.compare_with(given);
            if let Some(stated) =
                stated.filter(|it| !it.is(&value) && self.assumptions.is_certain())
            {
                let message = format!(
                    "This value is not checked, because the assumption {name}={value} overrides it. If this value is the real one, remove the assumption."
                );
                self.merger.warnings.add(&stated.at, &stated.spelt, message);
            }
            if is_chosen {
                merged.choose(entry.setting, Some(value).filter(|it| it != UNSET));
            }
        }
        for caveat in std::mem::take(&mut merged.unmodelled).into_values() {
            merged.add_caveat(caveat);
        }
        Ok(())
    }

    /// Compares the answer to the last question with a setting, if the files leave nothing of it open.
    pub(super) fn compare_with(&mut self, given: Option<&Given>) {
        let Some(given) = given else { return };
        let stated = |it: &Given| {
            let is_fallback = it.precedence == Precedence::Preset
                || it.variable.as_ref().is_some_and(|it| !it.is_given);
            it.value.clone().filter(|value| value != UNSET && !is_fallback && !it.is_chosen)
        };
        let all: Option<Vec<_>> = [given].into_iter().chain(&given.rivals).map(stated).collect();
        if let Some(all) = all {
            self.assumptions.compare(&all, &given.at);
        }
    }
}

impl Merged {
    /// The place that the files give the setting is kept, since a fix goes there.
    pub(super) fn choose(&mut self, setting: Setting, value: Option<String>) {
        self.unmodelled.remove(&setting);
        let given = self.settings.entry(setting).or_insert_with(|| Given {
            value: None,
            at: Place::of_choices(),
            spelt: setting.name().into(),
            syntax: Syntax::Commands,
            precedence: Precedence::Written,
            rivals: Vec::new(),
            is_chosen: true,
            variable: None,
        });
        (given.value, given.is_chosen) = (value, true);
        // If Kafka would have refused the file's value, that no longer matters.
        self.caveats.retain(|it| it.kind != CaveatKind::CannotStart || it.at != given.at);
    }
}

impl Given {
    /// Why the value is not known, and the values to try. `guesses` are for one that is unreadable.
    pub(super) fn doubt(&self, guesses: impl Fn() -> Vec<String>) -> Option<(String, Vec<String>)> {
        let all = || [self].into_iter().chain(&self.rivals);
        let mut tries: Vec<String> = Vec::new();
        for value in all().flat_map(|it| it.value.clone().map_or_else(&guesses, |it| vec![it])) {
            if !tries.contains(&value) {
                tries.push(value);
            }
        }
        let why = match (all().find(|it| it.value.is_none()), self.rivals.first()) {
            (Some(open), _) if open.precedence == Precedence::Preset => {
                format!(
                    "these files do not have the call that decides it for the client at {}",
                    open.at
                )
            }
            (Some(open), _) => format!("the value at {} cannot be read from these files", open.at),
            (_, Some(rival)) if rival.at == self.at && rival.precedence == Precedence::Preset => {
                format!("only some brokers are known to have the value at {}", self.at)
            }
            (_, Some(rival))
                if rival.at == self.at
                    && (rival.precedence == Precedence::Guessed || rival.is(UNSET)) =>
            {
                format!("the value at {} may or may not be in force", self.at)
            }
            (_, Some(rival)) => format!("{} and {} disagree", self.at, rival.at),
            _ => {
                let name = &self.variable.as_ref().filter(|it| !it.is_given)?.name;
                let why = format!("no file sets {name}, so its fallback at {} holds", self.at);
                return Some((why, Vec::new()));
            }
        };
        match all().find_map(|it| it.variable.as_ref()) {
            Some(variable) => Some((format!("{why}; the code reads {}", variable.name), tries)),
            None => Some((why, tries)),
        }
    }
}

/// Every value of a choice. For a number: its default, and both ends of what is used in practice.
fn guesses(entry: &Entry, platform: Platform) -> Vec<String> {
    use Setting::*;
    let numbers = match (entry.kind, entry.setting) {
        (Kind::Choice(_), _) => return entry.choices().into_iter().map(String::from).collect(),
        (Kind::Flag, _) => vec![0, 1],
        (
            _,
            MinInsyncReplicas
            | DefaultReplicationFactor
            | OffsetsTopicReplicationFactor
            | TransactionStateLogReplicationFactor
            | TransactionStateLogMinIsr,
        ) => vec![1, 2, 3],
        _ => {
            let ends = entry.slider.map_or([entry.min, entry.max], |it| [it.min, it.max]);
            entry.default_in(platform.release).into_iter().chain(ends).collect()
        }
    };
    numbers.into_iter().map(|number| entry.format(number)).collect()
}
