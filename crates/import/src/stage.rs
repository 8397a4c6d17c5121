//! The stage that a name points to, such as `prod` in `values-prod.yaml` or in `envs/prod-eu`.

use std::collections::BTreeSet;

use highwater_paths::OF_ENVIRONMENTS;

use crate::names;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Production,
    Staging,
    /// Any other, which only its own name matches.
    Other,
    Development,
}

/// Each word, its level, and whether it names a stage even at the start of a longer name.
const WORDS: &[(&str, Level, bool)] = &[
    ("prod", Level::Production, true),
    ("production", Level::Production, true),
    ("prd", Level::Production, true),
    ("staging", Level::Staging, true),
    ("stage", Level::Staging, false),
    ("stg", Level::Staging, true),
    ("preprod", Level::Other, true),
    ("qa", Level::Other, false),
    ("uat", Level::Other, true),
    ("sandbox", Level::Other, false),
    ("dev", Level::Development, true),
    ("development", Level::Development, true),
    ("local", Level::Development, false),
    ("localhost", Level::Development, false),
    ("devcontainer", Level::Development, true),
    ("minikube", Level::Development, true),
    ("test", Level::Development, false),
    ("testing", Level::Development, false),
    ("e2e", Level::Development, false),
    ("ci", Level::Development, false),
];
#[rustfmt::skip]
const REGIONS: &[&str] = &[
    "ap", "apac", "asia", "au", "ca", "central", "east", "emea", "eu", "europe", "north", "south",
    "uk", "us", "west",
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    pub level: Level,
    word: String,
    /// Such as `eu-west-1`. Empty if it is for all.
    region: String,
}

impl Stage {
    pub fn development() -> Self {
        Self { level: Level::Development, word: "development".into(), region: String::new() }
    }

    /// That of one name: a folder's, a cluster's, a profile's, or a file's without its extension.
    pub fn of_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace("pre-prod", "preprod");
        let words: Vec<&str> = name.split(['-', '_', '.']).filter(|it| !it.is_empty()).collect();
        let is_region = |it: &&&str| {
            let letters = it.trim_end_matches(|c: char| c.is_ascii_digit());
            letters.is_empty() || REGIONS.contains(&letters)
        };
        words.iter().enumerate().rev().find_map(|(index, word)| {
            let &(_, level, is_plain) = WORDS.iter().find(|it| it.0 == *word)?;
            let mut region: Vec<&str> =
                words[..index].iter().rev().take_while(is_region).copied().collect();
            region.retain(|it| it.starts_with(char::is_alphabetic));
            region.reverse();
            let after = words[index + 1..].iter().take_while(is_region);
            let is_last = index + 1 + after.clone().count() == words.len();
            region.extend(after);
            (is_plain || is_last).then(|| Self {
                level,
                word: (*word).into(),
                region: region.join("-"),
            })
        })
    }

    /// That of the last part of a file's path that has one.
    pub fn of_path(path: &str) -> Option<Self> {
        let mut names: Vec<&str> = path.split('/').collect();
        let file = names.pop()?;
        let stem = file.rsplit_once('.').filter(|it| it.0 != ".env").map_or(file, |it| it.0);
        let of_folder = |index: usize| {
            let name = names[index];
            let is_listed = index > 0
                && OF_ENVIRONMENTS.contains(&names[index - 1])
                && !["_", "base", "common", "shared"].contains(&name);
            let known = Self::of_name(name);
            if !is_listed || known.as_ref().is_some_and(|it| it.name() == name) {
                return known;
            }
            // Each folder in a list of environments is one, even if two are both for production.
            Some(match known {
                Some(it) => Self { word: names::typable(name), region: name.into(), ..it },
                None => {
                    Self { level: Level::Other, word: names::typable(name), region: String::new() }
                }
            })
        };
        let mut listed = (1..names.len()).filter(|it| OF_ENVIRONMENTS.contains(&names[it - 1]));
        let known = listed.clone().rfind(|it| Self::of_name(names[*it]).is_some());
        let listed = known.or(listed.next());
        let own = || Self::of_name(stem).or_else(|| (0..names.len()).rev().find_map(of_folder));
        listed.and_then(of_folder).or_else(own)
    }

    pub fn name(&self) -> String {
        match self.region.is_empty() || self.region == self.word {
            true => self.word.clone(),
            false => format!("{}-{}", self.word, self.region),
        }
    }

    pub fn has_region(&self) -> bool {
        !self.region.is_empty()
    }

    pub fn is_development(&self) -> bool {
        self.level == Level::Development
    }

    /// Whether a file for this stage applies to an environment of the other.
    pub fn covers(&self, other: &Self) -> bool {
        let is_alike = match self.level {
            Level::Production | Level::Staging => true,
            Level::Other => self.word == other.word,
            Level::Development => {
                self.word == other.word || [self, other].iter().all(|it| it.word.starts_with("dev"))
            }
        };
        self.level == other.level
            && is_alike
            && (self.region.is_empty() || self.region == other.region)
    }
}

/// Whether any part of the path names a stage.
pub fn has_stage(path: &str) -> bool {
    Stage::of_path(path).is_some()
}

/// Whether two files' names point to one stage, as `.env.prod` and `compose.prod.yml` do.
pub fn are_for_one_stage(one: &str, other: &str) -> bool {
    Stage::of_path(one).zip(Stage::of_path(other)).is_some_and(|it| it.0.covers(&it.1))
}

/// What kind of environment the applications run in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EnvironmentKind {
    pub stage: Option<Stage>,
    pub is_development: bool,
}

impl EnvironmentKind {
    /// Which of Spring's profiles may be active here, if the files' own choice is not to be taken.
    /// A deployment replaces one stage's profile with another's, and leaves the rest alone.
    pub fn profiles(&self, offered: &BTreeSet<String>, named: &[String]) -> Vec<String> {
        let is_its = |name: &&String| {
            Stage::of_name(name).is_some_and(|it| match &self.stage {
                Some(stage) => it.covers(stage),
                None if self.is_development => {
                    named.is_empty() && it.is_development() && !it.word.starts_with("test")
                }
                None => it.level == Level::Production,
            })
        };
        let mut others = named.to_vec();
        others.retain(|it| Stage::of_name(it).is_none());
        let own = offered
            .iter()
            .filter(is_its)
            .map(|it| [&others[..], std::slice::from_ref(it)].concat().join(","));
        let own: Vec<String> = own.collect();
        if named.iter().any(|it| is_its(&it)) {
            return Vec::new();
        }
        if !own.is_empty() || !named.is_empty() {
            return own;
        }
        let open = offered.iter().filter(|it| *it != "default" && Stage::of_name(it).is_none());
        ["default".to_owned()].into_iter().chain(open.cloned()).collect()
    }
}
