//! The projects that use Kafka, and which of them a container runs.

use std::collections::{BTreeMap, BTreeSet};

use highwater_paths as paths;
use highwater_scenario::text;

use super::contents::is_clients;
use super::path::{ancestors, base_name, below, best, parent, shared};
use super::projects::{self, INFRASTRUCTURE, Projects};
use super::signs::{self, Sign};
use crate::facts::uses::Use;
use crate::facts::{ContainerRef, Facts, Layer, Project};
use crate::names::letters;
use crate::{Error, Input, group};

/// What a container's or an image's name may have after its project's.
const SUFFIXES: &[&str] =
    &["app", "config", "configmap", "deployment", "env", "server", "service", "svc"];
/// No real name is longer, and no more projects share one.
const MAX_COMPARED: usize = 256;

#[derive(Default)]
pub struct KafkaProjects {
    by_root: BTreeMap<String, Project>,
    by_name: BTreeMap<String, BTreeSet<Project>>,
    by_stem: BTreeMap<String, BTreeSet<Project>>,
    modules: BTreeSet<String>,
    /// Every folder above one of their files.
    above: BTreeSet<String>,
    /// The variables that their Kafka settings read, as bare letters.
    variables: BTreeSet<String>,
    /// Those of them that decide a guarantee.
    deciding: BTreeSet<String>,
}

/// A name without the words that only say what kind of thing it names.
fn stem(name: &str) -> String {
    let short = name.rsplit_once(['-', '_']).filter(|it| SUFFIXES.contains(&it.1));
    short.map_or_else(|| letters(name), |it| stem(it.0))
}

impl KafkaProjects {
    pub fn of(
        inputs: &[Input],
        signs: &[Sign],
        facts: &[&Result<Facts, Error>],
        projects: &Projects,
    ) -> Self {
        let mut users = Self::default();
        let mut names: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let files = || inputs.iter().zip(signs.iter().map(|it| *it == Sign::Kafka));
        // A manifest may be the only file to say that Spring Cloud Stream's binder is Kafka's.
        let manifests = files().filter(|it| it.1 && paths::is_manifest(&it.0.path));
        let bound: BTreeSet<&str> = manifests.map(|it| parent(&it.0.path)).collect();
        for ((input, names_kafka), facts) in files().zip(facts) {
            let home = projects::home(input);
            let is_user = match facts {
                Ok(facts) => {
                    let is_own = |it: &&Layer| it.is_file() && it.program.process.is_none();
                    let own: Vec<Layer> = facts.layers.iter().filter(is_own).cloned().collect();
                    names.entry(home).or_default().extend(group::own_name(&own));
                    users.note_variables(facts, &own);
                    let mut sections = facts.sections.iter();
                    let has_client =
                        sections.any(|it| it.program.process.is_none() && is_clients(it));
                    let is_bound =
                        names_kafka || ancestors(&input.path).any(|it| bound.contains(it));
                    names_kafka
                        && (has_client || facts.uses.iter().any(Use::shows_client))
                        && !signs::is_values(&input.path)
                        || is_bound && own.iter().any(|it| it.has(group::KAFKA_KEYS))
                }
                Err(_) => names_kafka && signs::is_profiles(&input.path),
            };
            if is_user {
                users.by_root.entry(home.into()).or_insert_with(|| projects.at(home.into()));
                users.modules.insert(input.role.module.clone());
                users.above.extend(ancestors(&input.path).map(String::from));
            }
        }
        for (root, project) in &users.by_root {
            let names = names.get(root.as_str()).into_iter().flatten().chain([&project.name]);
            for name in names.filter(|it| !letters(it).is_empty() && it.len() < MAX_COMPARED) {
                users.by_name.entry(letters(name)).or_default().insert(project.clone());
                users.by_stem.entry(stem(name)).or_default().insert(project.clone());
            }
        }
        users
    }

    fn note_variables(&mut self, facts: &Facts, layers: &[Layer]) {
        let entries =
            facts.sections.iter().flat_map(|it| &it.entries).filter(|it| !group::is_address(it));
        let mut read: Vec<_> =
            entries.filter_map(|it| Some((it, letters(&it.variable.as_ref()?.name)))).collect();
        let entries = layers.iter().flat_map(|it| &it.entries).filter(|it| group::decides(it));
        for entry in entries {
            read.extend(group::references(entry).map(|it| (entry, it)));
        }
        for (entry, name) in read.into_iter().filter(|it| !it.1.is_empty()) {
            self.deciding.extend(signs::is_deciding(&entry.key).then(|| name.clone()));
            self.variables.insert(name);
        }
    }

    pub fn are_decided_by(&self, variable: &str) -> bool {
        self.deciding.contains(&letters(variable))
    }

    pub fn at(&self, root: &str) -> Option<&Project> {
        self.by_root.get(root)
    }

    pub fn has(&self, input: &Input) -> bool {
        self.by_root.contains_key(projects::home(input))
    }

    /// Whether the variables may change one of their settings.
    pub fn are_set_by(&self, layer: &Layer) -> bool {
        let is_read = |it| group::decides(it) || self.variables.contains(&letters(&it.key));
        layer.entries.iter().any(is_read)
    }

    /// Whether a text that does not parse has the name of a variable that they read.
    pub fn are_set_in(&self, input: &Input) -> bool {
        let text = text::decode(&input.bytes);
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut names = words.filter(|it| !it.contains(char::is_lowercase));
        names.any(|it| it == "SPRING_PROFILES_ACTIVE" || self.variables.contains(&letters(it)))
    }

    /// Whether a file outside them may give one a function, a topic's name or a library's version.
    pub fn are_served_by(&self, input: &Input) -> bool {
        let folder = parent(&input.path);
        let folder = folder.strip_suffix("gradle").unwrap_or(folder).trim_end_matches('/');
        match paths::is_source(&input.path) {
            true => {
                self.modules.contains(&input.role.module) || signs::plain(input).contains("topic")
            }
            false => !signs::is_profiles(&input.path) && self.above.contains(folder),
        }
    }

    /// The project that the file at `path` means by a name. Of two with that name, it is the nearer.
    pub fn called(&self, name: &str, path: &str) -> Option<&Project> {
        self.find(&ContainerRef { image: Some(name.into()), ..ContainerRef::default() }, path)
    }

    /// The only project of this name, other than the one in the folder.
    pub fn namesake(&self, name: &str, folder: &str) -> Option<&Project> {
        let mut named = self.by_name.get(&letters(name))?.iter().filter(|it| it.root != folder);
        named.next().filter(|_| named.next().is_none())
    }

    pub fn find(&self, run: &ContainerRef, path: &str) -> Option<&Project> {
        let image = run.image.as_deref().and_then(|it| base_name(it).split([':', '@']).next());
        let names = [Some(run.name.as_str()), image]
            .into_iter()
            .flatten()
            .filter(|it| it.len() < MAX_COMPARED);
        let exact = names.clone().filter_map(|it| self.by_name.get(&letters(it)));
        let named = exact.chain(names.filter_map(|it| self.by_stem.get(&stem(it)))).next();
        // A build says where the project is, or at least where to look.
        let is_near = |it: &&Project| {
            let holds = |folder: &String| it.root == *folder || below(&it.root, folder).is_some();
            run.built_from.as_ref().is_none_or(|it| it.iter().any(holds))
        };
        let named = named.into_iter().flatten().take(MAX_COMPARED).filter(is_near);
        if let [only] = best(named, |it| shared(&it.root, path))[..] {
            return Some(only);
        }
        match &run.built_from {
            Some([recipe, context]) => {
                let is_apart = recipe.split('/').any(|it| INFRASTRUCTURE.contains(&it));
                self.by_root.get(recipe).or(self.by_root.get(context).filter(|_| is_apart))
            }
            // A service keeps its own deployment. The top of a repository keeps anyone's.
            None => {
                let above = ancestors(path).filter(|it| run.is_client && it.contains('/'));
                above.filter_map(|it| self.by_root.get(it)).next()
            }
        }
    }
}
