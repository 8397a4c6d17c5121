//! Which of Spring's profiles are active, and which documents they switch on.

use std::collections::BTreeSet;

use super::{Layer, resolve, values};
use crate::choices::{self, Interview};
use crate::facts::Facts;
use crate::names::letters;
use crate::{Error, Place, Source};

const MAX_PROFILES: usize = 32;

#[derive(Default)]
pub struct Profiles {
    /// Those asked for by name, before groups and includes.
    named: Vec<String>,
    /// Where the files name them.
    at: Option<Place>,
    /// Those that some document or file waits for.
    offered: BTreeSet<String>,
    active: Vec<String>,
}

fn names(list: &str) -> impl Iterator<Item = String> {
    let in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let names = list.split(move |c| !in_name(c)).filter(|name| !name.is_empty());
    names.take(MAX_PROFILES).map(str::to_ascii_lowercase)
}

/// `spring.profiles` is the spelling from before Boot 2.4.
fn condition(layer: &Layer) -> Option<&str> {
    let entry =
        layer.list("spring.config.activate.on-profile").chain(layer.list("spring.profiles")).next();
    entry.map(|entry| entry.value.as_str())
}

/// Whether the layer applies whatever the profiles.
pub(super) fn is_base(layer: &Layer) -> bool {
    layer.file_profile.is_none() && condition(layer).is_none()
}

impl Profiles {
    /// Where nothing names the active profiles, a check tries each that the files have.
    pub(super) fn ask(
        layers: &[Layer],
        interview: &mut Interview,
        facts: &mut Facts,
    ) -> Result<Self, Error> {
        let chosen = interview.answer(choices::PROFILE.0);
        let profiles = Self::resolve(layers, chosen);
        if let Some(at) =
            profiles.at.as_ref().filter(|_| chosen.is_none() && profiles.is_unheard_of())
        {
            let message = "None of these files has settings for this profile. If it has a file of its own, add that too.";
            facts.warnings.add(at, "spring.profiles.active", message);
        }
        if profiles.offered.is_empty() {
            return Ok(profiles);
        }
        let named = profiles.named.join(",");
        let offered: Vec<&str> = profiles.offered.iter().map(String::as_str).collect();
        let listed = offered[..offered.len().min(12)].join(", ");
        let why = format!("no file names the active profiles; these have {listed}");
        let source = profiles.at.clone().map_or(Source::Assumed(why), Source::File);
        let is_offered = |name: &String| name == "default" || profiles.offered.contains(name);
        let parse = |_: &str| match profiles.named.iter().any(is_offered) {
            true => Ok(named.clone()),
            false => Err(format!("Use default, or some of: {listed}.")),
        };
        interview.ask(choices::PROFILE, (named.clone(), source), Vec::new(), parse)?;
        if profiles.at.is_none() && named == "default" {
            let others = offered.iter().filter(|name| **name != "default");
            interview.try_each([&"default"].into_iter().chain(others));
        }
        Ok(profiles)
    }

    fn resolve(layers: &[Layer], chosen: Option<&str>) -> Self {
        let mut base: Vec<&Layer> = layers.iter().filter(|layer| is_base(layer)).collect();
        base.sort_by_key(|layer| !layer.is_file());
        let values = values(base.iter().copied());
        let listed = |path: &str| -> Vec<String> {
            let keys = (0..8).map(|index| format!("{path}{index}")).chain([path.to_string()]);
            let lists = keys.filter_map(|key| resolve(values.get(&letters(&key))?, &values));
            lists.flat_map(|list| names(&list).collect::<Vec<_>>()).collect()
        };

        let mut profiles = Self::default();
        for layer in layers {
            profiles.offered.extend(layer.file_profile.clone());
            profiles.offered.extend(condition(layer).into_iter().flat_map(names));
        }
        let stated = base.iter().flat_map(|layer| layer.list("spring.profiles.active")).last();
        profiles.named =
            chosen.map_or_else(|| listed("spring.profiles.active"), |list| names(list).collect());
        profiles.at = stated.filter(|_| !profiles.named.is_empty()).map(|entry| entry.at.clone());
        if profiles.named.is_empty() {
            // Whoever hands over `application-prod.yml`, and no other profile's file, means it.
            let files: BTreeSet<_> =
                layers.iter().filter_map(|layer| layer.file_profile.clone()).collect();
            let only_profile = base.is_empty() && profiles.offered.len() == 1;
            profiles.named = match files.len() {
                1 => files.into_iter().collect(),
                _ if only_profile => profiles.offered.iter().cloned().collect(),
                _ => listed("spring.profiles.default"),
            };
        }
        if profiles.named.is_empty() {
            profiles.named.push("default".into());
        }

        let mut waiting = [listed("spring.profiles.include"), profiles.named.clone()].concat();
        waiting.reverse();
        while let Some(name) = waiting.pop().filter(|_| profiles.active.len() < MAX_PROFILES) {
            if !profiles.active.contains(&name) {
                waiting.extend(listed(&format!("spring.profiles.group.{name}")).into_iter().rev());
                profiles.active.push(name);
            }
        }
        profiles
    }

    fn is_unheard_of(&self) -> bool {
        !self.active.iter().any(|name| self.offered.contains(name))
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.active.iter().position(|active| active == name)
    }

    pub(super) fn admit(&self, layer: &Layer) -> bool {
        layer.file_profile.as_ref().is_none_or(|name| self.active.contains(name))
            && condition(layer).is_none_or(|expression| self.matches(expression, 0))
    }

    /// Evaluates an expression such as `prod & !(eu | us)`. A comma means "or".
    fn matches(&self, expression: &str, depth: u32) -> bool {
        if depth > 16 {
            return false;
        }
        let expression = expression.trim();
        for operator in [',', '|', '&'] {
            let mut open = 0;
            let terms: Vec<&str> = expression
                .split(|c| {
                    open += i32::from(c == '(') - i32::from(c == ')');
                    open == 0 && c == operator
                })
                .collect();
            if terms.len() > 1 {
                let mut results = terms.iter().map(|term| self.matches(term, depth + 1));
                return if operator == '&' { results.all(|r| r) } else { results.any(|r| r) };
            }
        }
        if let Some(negated) = expression.strip_prefix('!') {
            return !self.matches(negated, depth + 1);
        }
        match expression.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')) {
            Some(inner) => self.matches(inner, depth + 1),
            None => self.active.iter().any(|name| name.eq_ignore_ascii_case(expression)),
        }
    }
}
