//! A container's command line, which may start a broker or create topics.

use super::code::commands::TOPIC_TOOLS;
use super::tree::Node;
use super::{Part, Reader};
use crate::Place;
use crate::facts::Entry;
use crate::placeholder::{self, Variables};

/// The scripts with which images turn variables into settings. Confluent's tools have them too.
const IMAGE_SCRIPTS: &[&str] = &["/docker/run", "/kafka/run.sh", "start-kafka.sh"];
const SETUP_SCRIPTS: &[&str] =
    &["/docker/configure", "/kafka/setup.sh", "ub render", "ub template"];
const OTHER_SERVERS: &[&str] = &[
    "connect-distributed",
    "connect-standalone",
    "mirror-maker",
    "zookeeper-server-start",
    "zookeeper.properties",
];
const OTHER_JOBS: &[&str] = &["kafka-console-", "kafka-ready", "sleep infinity", "tail -f"];

/// Whether a variable of this name is, by custom, part of a command line.
pub fn holds_options(name: &str) -> bool {
    ["JAVA", "JVM"].iter().any(|it| name.contains(it))
        || ["ARGS", "OPTIONS", "OPTS"].iter().any(|it| name.ends_with(it))
}

pub struct Command {
    at: Place,
    /// Each argument stays on the line that it has in the file.
    text: String,
}

impl Command {
    /// Joins the fields that make up a command; each is a string or a list.
    pub fn read(fields: [Option<(Part, &Node)>; 2], variables: &Variables) -> Option<Self> {
        let nodes = fields
            .into_iter()
            .flatten()
            .flat_map(|(part, node)| node.items().iter().chain([node]).map(move |it| (part, it)));
        let mut arguments =
            nodes.filter_map(|(part, node)| Some((node.text()?, node.place(part)))).peekable();
        let at = arguments.peek()?.1.clone();
        let (mut text, mut line) = (String::new(), at.line);
        for (argument, place) in arguments {
            text += &" \\\n".repeat(place.line.saturating_sub(line) as usize);
            line = line.max(place.line) + argument.matches('\n').count() as u32;
            text.push(' ');
            for word in argument.split_inclusive([' ', '\n']) {
                text += &placeholder::shell(word, variables).unwrap_or_else(|| word.into());
            }
        }
        Some(Self { at, text })
    }

    pub fn of_text(text: &str, at: &Place) -> Self {
        Self { at: at.clone(), text: text.into() }
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.contains(word))
    }

    pub fn starts_kafka(&self) -> bool {
        self.mentions(&["kafka-server-start"])
    }

    pub fn runs_image_script(&self) -> bool {
        self.mentions(IMAGE_SCRIPTS)
    }

    pub fn runs_other_server(&self) -> bool {
        self.mentions(OTHER_SERVERS)
    }

    /// The file of settings that it starts Kafka with.
    pub fn settings_file(&self) -> Option<&str> {
        let words = self.text.split_once("kafka-server-start")?.1.split_whitespace();
        let mut words = words.take(8).map(|word| word.trim_matches(['"', '\'', ';']));
        words.find(|word| word.ends_with(".properties"))
    }

    /// Whether it starts Kafka from a file that no script has written the variables into.
    pub fn skips_image_script(&self) -> bool {
        self.settings_file().is_some() && !self.runs_image_script() && !self.mentions(SETUP_SCRIPTS)
    }

    pub fn runs_tools(&self) -> bool {
        self.mentions(TOPIC_TOOLS) || self.mentions(OTHER_JOBS)
    }

    /// Each `key=value` that is no option's argument, as where `echo` or `sed` writes a file.
    pub fn assignments(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut follows_flag = false;
        for (line, number) in self.text.lines().zip(self.at.line..) {
            let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
            for word in words.filter(|word| *word != "\\") {
                let pieces =
                    word.split(['"', '\'', ';', '/', '|', '#', '^']).filter(|_| !follows_flag);
                let at = || Place { line: number, ..self.at.clone() };
                let pairs = pieces.filter_map(|it| it.split_once('='));
                entries.extend(pairs.map(|(key, value)| Entry::new(key, value, at())));
                follows_flag = ["--override", "--config", "--add-config"].contains(&word);
            }
        }
        entries
    }

    /// Each `key=value` that follows `flag`, with a space between them or none.
    pub fn options(&self, flag: &str) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut follows_flag = false;
        for (line, number) in self.text.lines().zip(self.at.line..) {
            for word in line.split_whitespace().filter(|word| *word != "\\") {
                let word = word.trim_matches(['"', '\'', ';']);
                let pair = word.strip_prefix(flag).or(follows_flag.then_some(word));
                if let Some((key, value)) =
                    pair.and_then(|pair| pair.trim_start_matches('=').split_once('='))
                {
                    let at = Place { line: number, ..self.at.clone() };
                    entries.push(Entry::new(key, value.trim_matches(['"', '\'']), at));
                }
                follows_flag = word == flag;
            }
        }
        entries
    }
}

impl Reader<'_> {
    /// Reads the topics that the command creates or alters.
    pub(super) fn topic_commands(&mut self, command: &Command) {
        if command.mentions(TOPIC_TOOLS) && self.spend(command.text.len() / 16) {
            let Command { at, text } = command;
            self.code(Part { file: &at.file, name: "", first_line: at.line, text });
        }
    }
}
