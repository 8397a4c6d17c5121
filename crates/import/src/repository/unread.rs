//! Files that look like Kafka's configuration and cannot be read. The rest is checked without them.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::text;

use super::kafka_projects::KafkaProjects;
use super::path::base_name;
use super::{contents, role, signs};
use crate::facts::{Facts, Project, is_topic_name};
use crate::input::{MissedSetting, Reading, UnreadScope};
use crate::{Choices, Error, Estate, Input, Place, Warning, estate};

/// Each costs another look at the whole environment. Most refusals are found without one.
const MAX_RETRIES: usize = 32;

/// By their files' names.
#[derive(Default)]
pub struct Unread(BTreeMap<String, Warning>);

impl Unread {
    /// `doubted` is what the file was about, if that is known.
    pub fn add(&mut self, input: &mut Input, error: Error, doubted: Option<UnreadScope>) {
        let at = error.at.unwrap_or(Place { file: input.name.clone(), line: 0 });
        let doubted = doubted.unwrap_or_else(|| guess_doubted(input));
        input.role.reading = Reading::Unread(at.clone(), doubted);
        let warning = Warning { at, key: String::new(), message: error.message };
        self.0.entry(input.name.clone()).or_insert(warning);
    }

    /// Lists a file of which a part was not followed.
    pub fn note(&mut self, missed: &MissedSetting) {
        let (at, message) = (missed.at.clone(), missed.message.into());
        self.0.entry(at.file.clone()).or_insert(Warning { at, key: String::new(), message });
    }

    /// Imports an environment, and sets aside each file for which the import would stop.
    pub fn import(&mut self, inputs: &mut [Input], choices: &Choices) -> Result<Estate, Error> {
        let mut retries = 0;
        loop {
            let error = match crate::import(inputs, choices) {
                Ok(estate) => {
                    // Such code has no flow, so nothing else would keep the check from passing.
                    for stray in &estate.clientless_uses {
                        self.0.entry(stray.at.file.clone()).or_insert(stray.clone());
                    }
                    return Ok(estate);
                }
                Err(error) => error,
            };
            let is_at_fault = |it: &Input| {
                error.at.as_ref().is_some_and(|at| at.file == it.name)
                    && !matches!(it.role.reading, Reading::Unread(..))
            };
            let Some(index) = inputs.iter().position(is_at_fault).filter(|_| retries < MAX_RETRIES)
            else {
                return Err(error);
            };
            let facts = role::read(inputs).ok();
            let doubted = facts.as_ref().and_then(|it| known_doubted(&it[index]));
            self.add(&mut inputs[index], error, doubted);
            if let Some(facts) = facts.filter(|_| retries == 0) {
                self.screen(inputs, facts, choices);
            }
            retries += 1;
        }
    }

    /// Tries each project, and each other file, by itself, so that many refusals cost no more than one.
    fn screen(&mut self, inputs: &mut [Input], facts: Vec<Facts>, choices: &Choices) {
        let mut homes: BTreeMap<String, (Vec<usize>, Vec<Facts>)> = BTreeMap::new();
        for (index, facts) in facts.into_iter().enumerate() {
            if inputs[index].role.reading == Reading::Whole {
                let Input { path, role, .. } = &inputs[index];
                let home = role.project.as_ref().map_or(path, |it| &it.root);
                let home = homes.entry(home.clone()).or_default();
                home.0.push(index);
                home.1.push(facts);
            }
        }
        for (indexes, mut facts) in homes.into_values() {
            for _ in 0..MAX_RETRIES {
                let Err(error) = estate::build(&facts, &Place::default(), choices) else { break };
                let file = error.at.as_ref().map(|it| &it.file);
                let Some(place) = indexes.iter().position(|it| Some(&inputs[*it].name) == file)
                else {
                    break;
                };
                let doubted = known_doubted(&std::mem::take(&mut facts[place]));
                self.add(&mut inputs[indexes[place]], error, doubted);
            }
        }
    }

    pub fn finish(self) -> Vec<Warning> {
        self.0.into_values().collect()
    }
}

/// A file that others name has no facts of its own.
fn known_doubted(facts: &Facts) -> Option<UnreadScope> {
    Some(contents::doubted(facts)).filter(|it| *it != UnreadScope::default())
}

/// A template may happen to be YAML, and would then be read as a cluster or a topic with no values.
pub fn template(input: &Input) -> Option<Error> {
    let is_yaml = [".yaml", ".yml"].iter().any(|it| input.path.ends_with(it));
    let is_charts = is_yaml && format!("/{}", input.path).contains("/templates/");
    let text = is_charts.then(|| text::decode(&input.bytes))?;
    let index =
        text.lines().position(|it| it.contains("{{") && !it.trim_start().starts_with('#'))?;
    let message = "This is a Helm template, which is not YAML until it is rendered. Save the output of `helm template` in the repository, and exclude the template in highwater.toml.";
    Some(Error::at(&Place { file: input.name.clone(), line: index as u32 + 1 }, message.into()))
}

/// The values of a key, on any line of a text that may not parse.
fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let value = |it: &'a str| {
        it.split([',', '}', '\n', '#']).next().unwrap_or_default().trim().trim_matches(['"', '\''])
    };
    text.split(key).skip(1).map(value)
}

fn guess_doubted(input: &Input) -> UnreadScope {
    let (text, plain) = (text::decode(&input.bytes), signs::plain(input));
    let has = |words: &[&str]| words.iter().any(|it| plain.contains(it));
    let topics = text.split("\n---").filter(|it| it.contains("KafkaTopic"));
    let topics = topics.filter_map(|it| {
        values(it, "topicName:").chain(values(it, " name:")).chain(values(it, "{name:")).next()
    });
    let cluster = signs::defines_cluster(input) || has(&["kind: kafkanodepool"]);
    let is_resource = has(&["apiversion:", "\nservices:"]) || input.path.ends_with(".tf");
    UnreadScope {
        cluster,
        topics: topics.filter(|it| is_topic_name(it)).map(String::from).collect(),
        clients: !input.role.runs.is_empty()
            || !cluster
                && !is_resource
                && (input.role.project.is_some() || has(&["producer", "consumer", "\nspring"])),
    }
}

/// The projects that a deployment may run: those that it names, or its chart's, or its own.
pub fn runs(input: &Input, users: &KafkaProjects) -> BTreeMap<String, Project> {
    let text = text::decode(&input.bytes);
    if !["containers:", "kind: ConfigMap", "services:"].iter().any(|it| text.contains(it)) {
        return BTreeMap::new();
    }
    let chart = input.path.rsplit_once("/templates/").map(|it| base_name(it.0));
    let services =
        text.lines().filter_map(|it| it.strip_prefix("  ")?.trim_end().strip_suffix(':'));
    let named = values(&text, "name:").chain(values(&text, "image:")).chain(services).chain(chart);
    let own = input.role.project.iter().map(|it| it.name.as_str());
    let names: BTreeSet<&str> = named.chain(own).collect();
    let find = |name| users.called(name, &input.path).map(|it| (it.name.clone(), it.clone()));
    names.into_iter().filter_map(find).collect()
}
