//! Decides which lines a diff may show: those made only of words that are known to be no secret.

use std::collections::BTreeSet;

use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::{Client, text};

use super::{Diff, SettingChange};
use crate::guess::words;
use crate::read::code::package::imported;
use crate::{Estate, Input};

/// What formats, libraries and public images put around a setting.
const SYNTAX: &str = "alter apache bin binder bitnami cfg cloud config configs configuration \
    confluentinc create enable env environment exists export factor image int integer kafka local \
    max name native new not offset oldest newest override overrides partitions properties put \
    replicas replication required sarama server set spec spring stream tag topic topics value \
    version wait idempotent net open requests retry initial offsets incoming outgoing messaging \
    kgo millisecond node process roles java opts dspring application json extra yaml \
    msg message record event";
/// Short comments are mostly made of these and of Kafka's words.
const COMMON: &str = "and are but default dev development enough fast faster for here just keep \
    local more now one only prod production safe should single test the this three two use was";

pub struct Vocabulary(BTreeSet<String>);

impl Vocabulary {
    /// The catalogue's own words, what import shows anyway, and the names of Go's imports.
    pub fn of(estate: &Estate, inputs: &[Input], goals: &[SettingChange]) -> Self {
        let mut known = BTreeSet::from([SYNTAX, COMMON].map(String::from));
        for (scope, client) in Scope::ALL
            .into_iter()
            .flat_map(|it| Client::ALL.iter().map(move |client| (it, *client)))
        {
            for entry in catalogue::entries(scope, client) {
                let names =
                    [entry.name, entry.help].into_iter().chain(entry.aliases.iter().copied());
                known.extend(names.chain(entry.choices()).map(String::from));
            }
        }
        let clients = estate.client_ids().map(|id| &estate.client(id).merged);
        let nodes = estate.cluster.nodes.iter().map(|it| &it.merged);
        let owners = estate.topics.iter().map(|it| &it.merged).chain(clients).chain(nodes);
        let sizes = estate.topics.iter().flat_map(|it| [&it.partitions.given, &it.replicas.given]);
        for given in owners.flat_map(|it| it.settings.values()).chain(sizes.flatten()) {
            for given in [given].into_iter().chain(&given.rivals) {
                known.extend([&given.spelt].into_iter().chain(&given.value).cloned());
            }
        }
        known.extend(estate.topics.iter().map(|topic| topic.name.clone()));
        for text in inputs.iter().map(|it| String::from_utf8_lossy(&it.bytes)) {
            known.extend(text.lines().filter_map(|it| Some(imported(it)?.1.to_owned())));
        }
        known.extend(goals.iter().map(|goal| goal.value.clone()));
        Self(known.iter().flat_map(|it| words(it)).collect())
    }

    /// The changed lines that may not be shown.
    pub fn strangers<'a>(&self, diff: &'a Diff) -> impl Iterator<Item = &'a str> {
        let changed = diff.text.lines().skip(2).filter_map(|it| it.strip_prefix(['+', '-']));
        changed.filter(|line| !self.covers(line))
    }

    pub fn covers(&self, line: &str) -> bool {
        let line = line.trim_start_matches('\u{feff}').trim_start();
        let is_plain = |c: char| c == '\t' || c.is_ascii() && !text::is_active(c);
        let shown = without_names(line);
        let is_address = |it: &str| it.split('.').filter(|it| !it.is_empty()).count() > 3;
        line.chars().all(is_plain)
            && !["://", "@"].iter().any(|sign| shown.contains(sign))
            && !shown.split(|c: char| !c.is_ascii_digit() && c != '.').any(is_address)
            && words(&shown).iter().all(|word| word.len() <= 2 || self.0.contains(word))
    }
}

/// Drops the names of variables: the shell's, Terraform's, and the one that a line of code starts with.
fn without_names(line: &str) -> String {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let rest = line.trim_start_matches(in_name);
    let opens_map = rest
        .strip_prefix(" = ")
        .is_some_and(|it| it.trim_start_matches(in_name).starts_with(['{', '(']));
    let line = if rest.starts_with(['(', '[']) || opens_map { rest } else { line };
    let line =
        line.split_once(" = var.").filter(|it| it.1.chars().all(in_name)).map_or(line, |it| it.0);
    let mut pieces = line.split('$');
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|it| {
        let name = it.strip_prefix('{');
        name.map_or_else(
            || it.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_'),
            |name| name.trim_start_matches(|c| in_name(c) || c == '-'),
        )
    });
    let line = Vec::from_iter([first].into_iter().chain(rest)).join("$");
    line.replace("--bootstrap-server \"$", "$").replace("--bootstrap-server $", "$")
}
