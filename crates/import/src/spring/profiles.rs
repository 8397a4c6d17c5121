//! Which of Spring's profiles are active, which cloud platform it runs on, and which
//! documents those switch on.

use std::collections::BTreeSet;

use crate::choices::{self, AssumptionLog, assumed};
use crate::facts::layers::{resolve, values};
use crate::facts::{Entry, Layer};
use crate::names::letters;
use crate::syntax::{EnvStyle, Syntax};
use crate::{Caveat, CaveatKind, Error, Place, ValueSource, placeholder};

const NO_PLATFORM: &str = "none";
const MAX_PROFILES: usize = 32;
/// The keys for a script's profiles. They are not Spring's, so they switch nothing on by themselves.
pub const SCRIPT_PROFILES: &str = "script.profiles.active";
pub const SCRIPT_INCLUDES: &str = "script.profiles.include";

#[derive(Default)]
pub struct Profiles {
    /// Those asked for by name, before groups and includes.
    named: Vec<String>,
    /// Where the files name them.
    at: Option<Place>,
    /// Those that some document or file waits for.
    offered: BTreeSet<String>,
    active: Vec<String>,
    /// The active ones that are no group, and that no document or file waits for.
    missing: Vec<String>,
    /// Set if a variable that cannot be read names them.
    unread: Option<Place>,
    /// Where the files bring in profiles beside the named ones.
    included: Option<Place>,
    platform: String,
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

fn platform(layer: &Layer) -> Option<String> {
    layer.list("spring.config.activate.on-cloud-platform").next().map(|it| letters(&it.value))
}

/// Whether it holds what a shell script or an ECS task may start the application with.
pub fn is_scripts(layer: &Layer) -> bool {
    let is_its = |it: &Entry| [SCRIPT_PROFILES, SCRIPT_INCLUDES].contains(&it.key.as_str());
    !layer.is_file() && layer.entries.first().is_some_and(is_its)
}

/// Whether the layer applies whatever the profiles and the platform.
pub(super) fn is_base(layer: &Layer) -> bool {
    layer.file_profile.is_none() && condition(layer).is_none() && platform(layer).is_none()
}

/// Spring refuses a document that one profile switches on and that names others.
pub(super) fn refusal(layer: &Layer) -> Option<Caveat> {
    layer.list("spring.config.activate.on-profile").next()?;
    let keys = ["spring.profiles.active", "spring.profiles.default", "spring.profiles.include"];
    let entry = keys.iter().find_map(|key| layer.list(key).next())?;
    let message = "Spring refuses to start when a profile's own document names further profiles. Move this line to the first document, or use spring.profiles.group.";
    Some(Caveat::new(CaveatKind::CannotStart, &entry.at, message))
}

/// Where nothing says which platform it is, a check tries each that the files have, and none.
fn ask_platform(layers: &[Layer], assumptions: &mut AssumptionLog) -> Result<String, Error> {
    let known =
        ["azureappservice", "awsecs", "cloudfoundry", "heroku", "kubernetes", "nomad", "sap"];
    let waiting: BTreeSet<String> = layers.iter().filter_map(platform).collect();
    if waiting.is_empty() {
        return Ok(NO_PLATFORM.into());
    }
    let offered = known.into_iter().filter(|name| waiting.contains(*name));
    let options: Vec<&str> = [NO_PLATFORM].into_iter().chain(offered).collect();
    let forced = layers.iter().flat_map(|layer| layer.list("spring.main.cloud-platform")).last();
    let forced =
        forced.filter(|it| !placeholder::is_open(&it.value)).map(|it| (letters(&it.value), it));
    let pod = Syntax::SpringEnvironment { style: EnvStyle::Kubernetes };
    let in_pod =
        layers.iter().filter(|layer| layer.syntax == pod).find_map(|it| it.entries.first());
    let stated: Option<(String, &Entry)> = forced.or(in_pod.map(|it| ("kubernetes".into(), it)));
    let fallback = match &stated {
        Some((name, entry)) => {
            let name = options.iter().find(|it| *it == name).unwrap_or(&NO_PLATFORM);
            (*name, ValueSource::File(entry.at.clone()))
        }
        None => assumed(NO_PLATFORM, "no file says where the application runs"),
    };
    let chosen = assumptions.pick(choices::CLOUD_PLATFORM, fallback, &options)?;
    if stated.is_none() {
        assumptions.try_each(options);
    }
    Ok(chosen)
}

impl Profiles {
    /// Where nothing names the active profiles, a check tries each that the files have.
    pub(super) fn ask(
        layers: &[Layer],
        assumptions: &mut AssumptionLog,
        caveats: &mut Vec<Caveat>,
    ) -> Result<Self, Error> {
        let chosen = assumptions.answer(choices::PROFILE.0);
        let stated = Self::resolve(layers, None);
        let fitting = stated.fitting(layers, assumptions);
        let stated = fitting.first().map_or(stated, |it| Self::resolve(layers, Some(it)));
        let doubt = stated.doubt();
        let mut profiles = chosen.map_or(stated, |_| Self::resolve(layers, chosen));
        profiles.platform = ask_platform(layers, assumptions)?;
        if profiles.offered.is_empty() && doubt.is_none() {
            return Ok(profiles);
        }
        let named = profiles.named.join(",");
        let offered: Vec<&str> = profiles.offered.iter().map(String::as_str).collect();
        let listed = offered[..offered.len().min(12)].join(", ");
        let rivals = profiles.rivals(layers);
        let source = match (&profiles.at, &profiles.unread) {
            _ if !rivals.is_empty() => ValueSource::Assumed(format!(
                "the application may also be started with the profiles at {}",
                rivals[0].1
            )),
            _ if fitting.first().is_some_and(|it| it != "default") => {
                ValueSource::Assumed("its name is that of the environment".into())
            }
            (_, Some(at)) => {
                ValueSource::Assumed(format!("the value at {at} cannot be read from these files"))
            }
            (Some(at), _) => ValueSource::File(at.clone()),
            _ => ValueSource::Assumed(format!(
                "no file names the active profiles; these have {listed}"
            )),
        };
        let is_offered = |name: &String| profiles.offered.contains(name);
        let is_known =
            named == "default" || doubt.is_some() || profiles.active.iter().any(is_offered);
        let parse = |_: &str| match is_known {
            true => Ok(named.clone()),
            false => Err(format!("Use default, or some of: {listed}.")),
        };
        assumptions.ask(choices::PROFILE, (named.clone(), source), Vec::new(), parse)?;
        let mut tries = fitting;
        if tries.is_empty() {
            tries.push(named.clone());
            if profiles.at.is_none() && named == "default" {
                tries.extend(profiles.offered.iter().filter(|it| *it != "default").cloned());
            }
        }
        for (list, _) in rivals {
            if !tries.contains(&list) {
                tries.push(list);
            }
        }
        if tries.len() > 1 {
            assumptions.try_each(&tries);
        }
        caveats.extend(doubt.filter(|_| chosen.is_none()));
        Ok(profiles)
    }

    /// Other lists of profiles that it may be started with: a script's, and those that an image's
    /// options override, since a container may replace these options.
    fn rivals(&self, layers: &[Layer]) -> Vec<(String, Place)> {
        let (values, named) =
            (values(layers.iter().filter(|it| is_base(it))), self.named.join(","));
        let is_options = |it: &Layer| matches!(it.syntax, Syntax::SpringOptions(_));
        let is_images = layers.iter().any(|it| {
            it.program.is_image()
                && is_options(it)
                && it.list("spring.profiles.active").next().is_some()
        });
        let started = layers.iter().filter(|it| !it.is_file());
        let entries = started.flat_map(|layer| {
            let is_overridden = is_images && (is_options(layer) || !layer.program.is_image());
            let own = layer.list("spring.profiles.active").filter(move |_| is_overridden);
            own.chain(layer.list(SCRIPT_PROFILES)).chain(layer.list(SCRIPT_INCLUDES))
        });
        let mut rivals = Vec::new();
        let mut seen = BTreeSet::new();
        for entry in entries.filter(|it| !it.value.is_empty() && seen.insert((&it.key, &it.value)))
        {
            let lists = match resolve(&entry.value, &values).filter(|it| !placeholder::is_open(it))
            {
                Some(list) => vec![list],
                None => self.offered.iter().cloned().collect(),
            };
            for list in lists {
                let before = if entry.key == SCRIPT_INCLUDES { &named } else { "" };
                let other = Self::resolve(layers, Some(&format!("{before},{list}")));
                // Profiles that no file waits for leave only the base files.
                let list = match other.active.iter().any(|it| self.offered.contains(it)) {
                    true => other.named.join(","),
                    false => "default".into(),
                };
                if list != named && !self.offered.is_empty() {
                    rivals.push((list, entry.at.clone()));
                }
                // That is already more than a check tries, so it clears nothing.
                if rivals.len() > MAX_PROFILES {
                    return rivals;
                }
            }
        }
        rivals
    }

    /// The profiles that may run in a repository's environment. Empty if the files decide.
    fn fitting(&self, layers: &[Layer], assumptions: &AssumptionLog) -> Vec<String> {
        let names = |key, layer: &Layer| layer.list(key).next().is_some();
        let is_decided = layers.iter().any(|it| {
            !it.is_file() && names("spring.profiles.active", it)
                || names("spring.profiles.default", it)
        });
        let named = if self.at.is_some() { &self.named[..] } else { &[] };
        let environment_kind =
            assumptions.environment_kind().filter(|_| !is_decided && !self.offered.is_empty());
        environment_kind.map(|it| it.profiles(&self.offered, named)).unwrap_or_default()
    }

    /// Why the settings of an active profile may not be among the files.
    fn doubt(&self) -> Option<Caveat> {
        let (at, message) = match (&self.unread, self.at.as_ref().or(self.included.as_ref()), self.missing.first()) {
            (Some(at), ..) if self.offered.is_empty() => (at, "A variable names the active profile, and no profile's file is given. Add the file of the one that runs, or assume profile=default if it has no Kafka settings.".into()),
            (_, Some(at), Some(name)) => (at, format!(
                "None of these files has settings for the profile {name}. If it has a file of its own, add that too; if not, assume profile={}.",
                self.named.join(",")
            )),
            _ => return None,
        };
        Some(Caveat::new(CaveatKind::Unread, at, message))
    }

    fn resolve(layers: &[Layer], chosen: Option<&str>) -> Self {
        let mut base: Vec<&Layer> = layers.iter().filter(|layer| is_base(layer)).collect();
        base.sort_by_key(|layer| !layer.is_file());
        let values = values(base.iter().copied());
        let listed = |path: &str| -> Vec<String> {
            let keys = (0..8).map(|index| format!("{path}{index}")).chain([path.to_string()]);
            let lists = keys.filter_map(|key| resolve(values.get(&letters(&key))?, &values));
            let lists = lists.filter(|list| !placeholder::is_open(list));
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
        let unread =
            stated.filter(|it| profiles.named.is_empty() && placeholder::is_open(&it.value));
        profiles.unread = unread.map(|entry| entry.at.clone());
        if profiles.named.is_empty() && unread.is_none() {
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
                let members = listed(&format!("spring.profiles.group.{name}"));
                if members.is_empty() && name != "default" && !profiles.offered.contains(&name) {
                    profiles.missing.push(name.clone());
                }
                waiting.extend(members.into_iter().rev());
                profiles.active.push(name);
            }
        }
        // Without `spring.profiles.active`, another line brought the missing one in.
        if profiles.at.is_none() && !profiles.missing.is_empty() {
            let keys = ["spring.profiles.include", "spring.profiles.default"];
            let mut lines = base.iter().flat_map(|it| keys.iter().flat_map(|key| it.list(key)));
            profiles.included = lines.next().map(|entry| entry.at.clone());
        }
        profiles
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.active.iter().position(|active| active == name)
    }

    pub(super) fn admit(&self, layer: &Layer) -> bool {
        layer.file_profile.as_ref().is_none_or(|name| self.active.contains(name))
            && platform(layer).is_none_or(|name| name == self.platform)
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
