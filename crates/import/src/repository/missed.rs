//! Files that plainly declare a topic or set a deciding setting, in a form that no reader follows.

use std::collections::BTreeSet;

use highwater_paths as paths;
use highwater_scenario::text;

use super::kafka_projects::KafkaProjects;
use super::path::{base_name, parent};
use super::projects::home;
use super::variables::{is_deciding, is_deployment, is_frameworks, is_infrastructure};
use super::{contents, signs};
use crate::facts::{Entry, Facts, Project, is_topic_name};
use crate::input::MissedSetting;
use crate::read::code::commands::with_constants;
use crate::{Input, Place};

const TOPIC: &str = "This declares one of Kafka's resources in a form that is not read. Save what it makes in the repository, as Strimzi's resources or as the output of `kafka-topics --describe`, and exclude this file in highwater.toml.";
const VARIABLE: &str = "This gives a client a Kafka setting in a form that is not read. Put the setting in the application's own files, or save the rendered workload in the repository, and exclude this file in highwater.toml.";
const TEMPLATE: &str = "This has Kafka's settings, and templates are not rendered. Save its output in the repository, and exclude this file in highwater.toml.";
const OVERRIDE: &str = "This overrides a file with Kafka's settings, and this setting was not read. Put it under a key that names Kafka, or exclude this file in highwater.toml if it is another program's.";
const ALTERATION: &str = "This changes the brokers' or a topic's settings in a form that is not read. Save the output of `kafka-configs --describe` in the repository, and exclude this file in highwater.toml.";
/// Commands that create a topic and are not read, without their blanks.
const OTHER_TOOLS: &[&str] = &["kafkactlcreatetopic", "kaftopiccreate"];

/// A file's lines by their numbers, without comments, blanks and quotes, so that languages look alike.
struct Lines(Vec<(u32, String)>);

impl Lines {
    fn of(text: &str) -> Self {
        let squeeze = |it: &str| it.replace([' ', '\t', '"', '\'', '\\'], "");
        let lines = (1..).zip(text.lines()).filter(|it| !signs::is_comment(it.1));
        Self(lines.map(|it| (it.0, squeeze(it.1))).collect())
    }

    /// The index of each line with one of the words, and what follows the word there.
    fn with(&self, words: &[&str]) -> Vec<(usize, &str)> {
        let found = self.0.iter().enumerate().filter_map(|(index, (_, line))| {
            let lower = line.to_ascii_lowercase();
            let mut found = words.iter().flat_map(|it| lower.match_indices(*it));
            let is_whole = |it: &(usize, &str)| {
                !it.1.ends_with(char::is_alphabetic)
                    || !lower[it.0 + it.1.len()..].starts_with(char::is_alphabetic)
            };
            found.find(is_whole).map(|it| (index, &line[it.0 + it.1.len()..]))
        });
        found.collect()
    }

    /// The name of the topic whose declaration goes on with `rest` on this line.
    fn topic(&self, index: usize, rest: &str) -> Option<String> {
        let after = self.0[index + 1..].iter().take(20).map(|it| it.1.as_str());
        let near: Vec<&str> =
            [rest].into_iter().chain(after.take_while(|it| *it != "---")).collect();
        let keys = ["topicName:", "topic_name=", "external-name:", "name:", "name=", "Name:"];
        let named = keys.iter().find_map(|key| near.iter().find_map(|it| it.split_once(key)));
        let name = named.map_or(rest, |it| it.1).split([',', '}', ')', '#']).next()?;
        is_topic_name(name).then(|| name.into())
    }
}

fn has_entry(facts: &Facts, is_it: &impl Fn(&Entry) -> bool) -> bool {
    let sections = facts.sections.iter().flat_map(|it| &it.entries);
    sections.chain(facts.layers.iter().flat_map(|it| &it.entries)).any(is_it)
        || facts.branches.iter().any(|it| has_entry(&it.facts, is_it))
}

/// One file, and what was read of it.
pub struct FileScan<'a> {
    pub input: &'a Input,
    /// Its own, or those of the files that it was read as part of.
    pub facts: Vec<&'a Facts>,
    pub is_named: bool,
    /// By its name, it overrides a file with Kafka's settings.
    pub overrides: bool,
    pub users: &'a KafkaProjects,
}

impl FileScan<'_> {
    pub fn missed(&self) -> Option<MissedSetting> {
        let (path, plain) = (&self.input.path, signs::plain(self.input));
        if paths::is_source(path) && !is_infrastructure(&plain)
            || base_name(path).to_ascii_lowercase().starts_with("kustomization")
            || plain.contains("customresourcedefinition")
        {
            return None;
        }
        let text = text::decode(&self.input.bytes);
        let lines = Lines::of(&text);
        let found = [self.resource(&lines, &plain), self.variable(&text, &plain)];
        let both =
            found.into_iter().flatten().reduce(|a, b| MissedSetting { projects: b.projects, ..a });
        both.or_else(|| self.alteration(&text))
            .or_else(|| self.overridden(&text))
            .or_else(|| self.template(&plain))
    }

    fn at(&self, line: u32, message: &'static str) -> MissedSetting {
        let at = Place { file: self.input.name.clone(), line };
        MissedSetting { at, message, cluster: false, topics: Vec::new(), projects: BTreeSet::new() }
    }

    fn own(&self) -> BTreeSet<Project> {
        self.users.at(home(self.input)).cloned().into_iter().collect()
    }

    fn resource(&self, lines: &Lines, plain: &str) -> Option<MissedSetting> {
        if !plain.contains("kafka") && !plain.contains("redpanda") && !plain.contains("msk") {
            return None;
        }
        let has = |words: &[&str]| !lines.with(words).is_empty();
        let is_read = |it: &&Facts| {
            let read = contents::doubted(it);
            read.cluster || !read.topics.is_empty() || !it.branches.is_empty()
        };
        let is_unread = !self.is_named && !self.facts.iter().any(is_read);
        // A policy or a selector names a kind too, and gives it no size.
        let sizes = ["partitions:", "partitions=", "replicas:", "replicas=", "replicationfactor:"];
        let is_sized = has(&sizes);
        let (mut topics, mut clusters) = (Vec::new(), Vec::new());
        if is_unread && is_sized {
            topics = lines.with(&["kind:kafkatopic", "kind=kafkatopic", "aws::msk::topic"]);
            if plain.contains("kafka.strimzi.io/v") {
                clusters = lines.with(&["kind:kafka", "kind=kafka", "kind:kafkanodepool"]);
            }
        }
        if is_unread && (is_infrastructure(plain) || has(&["type:kafka:"])) {
            let calls = ["kafka.topic(", "kafkatopic(", "kafka.newtopic(", "newtopic("];
            topics.extend(lines.with(&[&calls[..], &["kafka:topic", "kafka:index"]].concat()));
        }
        // Windows has other quotes, variables and ways to continue a line.
        let is_for_windows =
            paths::is_windows_script(&self.input.path) && plain.contains("kafka-topics");
        let posts_topic = plain.contains("topic_name");
        let creates = |line: &str| {
            OTHER_TOOLS.iter().any(|it| line.contains(it))
                || is_for_windows && line.contains("--create")
                || posts_topic && line.contains("/v3/clusters/") && line.contains("/topics")
        };
        topics.extend((0..lines.0.len()).filter(|it| creates(&lines.0[*it].1)).map(|it| (it, "")));
        let is_theirs = |it: &(usize, &str)| it.1.contains("kafka") || it.1.contains("redpanda");
        if is_sized && lines.with(&["apiversion:"]).iter().any(is_theirs) {
            let mut others = lines.with(&["kind:topic"]);
            let is_known = |name: String| {
                self.facts.iter().any(|it| contents::doubted(it).topics.contains(&name))
            };
            others.retain(|it| !lines.topic(it.0, it.1).is_some_and(is_known));
            topics.extend(others);
        }
        let first = topics.iter().chain(&clusters).map(|it| it.0).min()?;
        Some(MissedSetting {
            cluster: !clusters.is_empty(),
            topics: topics.iter().filter_map(|it| lines.topic(it.0, it.1)).collect(),
            ..self.at(lines.0[first].0, TOPIC)
        })
    }

    /// `kafka-configs` with its settings in a file or an unknown variable, or with a deciding one for
    /// the brokers.
    fn alteration(&self, text: &str) -> Option<MissedSetting> {
        if !text.contains("--add-config") {
            return None;
        }
        let lines = Lines::of(with_constants(text).as_deref().unwrap_or(text));
        let is_missed = |index: usize| {
            let near = lines.0.iter().skip(index.saturating_sub(4)).take(9);
            let near: String = near.map(|it| it.1.as_str()).collect();
            let has = |words: &[&str]| words.iter().any(|it| near.contains(it));
            has(&["--add-config-file", "--add-config$", "--add-config=$"])
                || lines.0[index].1.split_once("--add-config").is_some_and(|it| it.1.contains(",$"))
                || has(&["--entity-typebrokers", "--entity-type=brokers", "--broker-defaults"])
                    && has(&["min.insync.replicas", "unclean.leader.election.enable"])
        };
        let index = (0..lines.0.len())
            .find(|&it| lines.0[it].1.contains("--add-config") && is_missed(it))?;
        Some(MissedSetting { cluster: true, ..self.at(lines.0[index].0, ALTERATION) })
    }

    fn variable(&self, text: &str, plain: &str) -> Option<MissedSetting> {
        let path = &self.input.path;
        let is_opaque =
            ["fluxcd.io/", "argoproj.io/", "\nkind: secret\n"].iter().any(|it| plain.contains(it));
        // Where containers were read, a variable that none has is one that was overridden.
        let is_followed = self.is_named
            || paths::is_image(path)
            || base_name(path).split('.').any(|it| it == "env") && !paths::is_template(path)
            || self.facts.iter().any(|it| !it.runs.is_empty() || !it.branches.is_empty())
                && !path.ends_with(".tf")
                && !signs::is_values(path);
        if is_followed && !is_opaque {
            return None;
        }
        let is_deployment = is_deployment(self.input, plain);
        let is_missed = |name: &str| {
            (is_deciding(name) && (is_deployment || is_frameworks(name) || signs::is_values(path))
                || is_deployment && self.users.are_decided_by(name))
                && !self.facts.iter().any(|it| has_entry(it, &|it| it.spelt.ends_with(name)))
        };
        let mut lines = (1..).zip(text.lines()).filter(|it| !signs::is_comment(it.1));
        let (line, _) = lines.find(|it| variables_set(it.1).any(is_missed))?;
        let naming = plain.lines().filter(|line| {
            ["name", "image", "family", "repository", "job "].iter().any(|it| line.contains(it))
        });
        let words =
            naming.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
        let stem = base_name(path).split('.').next().unwrap_or_default();
        let names: BTreeSet<&str> = words.chain([stem, base_name(parent(path))]).collect();
        let named = names.into_iter().filter_map(|it| self.users.called(it, path)).cloned();
        Some(MissedSetting {
            projects: named.chain(self.own()).collect(),
            ..self.at(line, VARIABLE)
        })
    }

    fn overridden(&self, text: &str) -> Option<MissedSetting> {
        let is_read = |line: u32| {
            let is_it = |it: &Entry| it.at.line == line && signs::is_deciding(&it.key);
            self.facts.iter().any(|it| has_entry(it, &is_it))
        };
        let mut lines = (1..).zip(text.lines()).filter(|_| self.overrides && !self.is_named);
        let (line, _) = lines
            .find(|it| !signs::is_comment(it.1) && signs::has_deciding(it.1) && !is_read(it.0))?;
        Some(MissedSetting { projects: self.own(), ..self.at(line, OVERRIDE) })
    }

    fn template(&self, plain: &str) -> Option<MissedSetting> {
        let is_kafkas = paths::is_template(&self.input.path)
            && signs::sign(self.input) == signs::Sign::Kafka
            && (signs::has_deciding(plain)
                || plain.contains("insync.replicas")
                || signs::defines_cluster(self.input));
        is_kafkas.then(|| MissedSetting {
            cluster: signs::defines_cluster(self.input),
            projects: self.own(),
            ..self.at(0, TEMPLATE)
        })
    }
}

/// The names in capitals that a line gives a value, and does not only refer to.
fn variables_set(line: &str) -> impl Iterator<Item = &str> {
    let is_apart = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let mut end = 0;
    line.split_inclusive(is_apart).filter_map(move |piece| {
        let (start, name) = (end, piece.trim_end_matches(is_apart));
        end += piece.len();
        if name.len() < 4 || name.contains(char::is_lowercase) {
            return None;
        }
        let quotes = [' ', '"', '\'', '\\'];
        let before = line[..start].trim_end_matches(quotes);
        let after = line[start + name.len()..].trim_start_matches(quotes);
        let is_reference = ["$", "${", "{?", "{env:"].iter().any(|it| before.ends_with(it));
        let key =
            before.trim_end_matches("env.").trim_end_matches([' ', '"', '\'', '\\', ':', '=']);
        let is_given = after.starts_with([':', '='])
            || ["name", "Name", "key"].iter().any(|it| key.ends_with(it))
            || before.ends_with('(') && after.starts_with(',');
        (is_given && !is_reference).then_some(name)
    })
}
