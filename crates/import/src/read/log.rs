//! The `ProducerConfig values:` dumps that Kafka's clients and brokers log as they start.

use highwater_scenario::Client;

use super::{Part, Reader, version};
use crate::facts::{Audience, Entry, Located, Precedence, Section};
use crate::syntax::Syntax;
use crate::{Place, streams};

/// Lines of other threads or containers that may fall inside a dump.
const MAX_INTERRUPTION: u32 = 3;

pub fn holds_dump(text: &str) -> bool {
    ["ProducerConfig", "ConsumerConfig", "KafkaConfig"]
        .iter()
        .any(|class| text.contains(&format!("{class} values:")))
}

struct Dump {
    section: Section,
    /// How many words the log puts before each setting, such as a time or a container's name.
    prefix_words: Option<usize>,
    interruption: u32,
}

impl Dump {
    fn open(line: &str, at: Place) -> Option<Self> {
        let class = line.split_once("Config values:")?.0;
        let audiences = [
            ("Producer", Audience::Producer),
            ("Consumer", Audience::Consumer),
            ("Kafka", Audience::Broker),
            ("Streams", Audience::Clients),
        ];
        let audience = audiences.into_iter().find(|(name, _)| class.ends_with(name))?.1;
        let syntax = Syntax::Properties { separator: "=" };
        let section = Section::new(audience, Precedence::Logged, syntax, Vec::new());
        Some(Self {
            section: Section { at, ..section.of_client(Some(Client::Java)) },
            prefix_words: None,
            interruption: 0,
        })
    }

    /// The line's setting, if it is laid out as the dump's first was.
    fn setting<'a>(&mut self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let (before, value) = line.split_once(" =")?;
        let key = before.split_whitespace().next_back()?;
        let words = before.split_whitespace().count();
        let is_key = key.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'.');
        // In a JSON log the rest of the record follows the value.
        let value = value.split('"').next().unwrap_or_default().trim();
        let value = value.strip_prefix("class ").unwrap_or(value);
        (is_key && *self.prefix_words.get_or_insert(words) == words).then_some((key, value))
    }
}

impl Reader<'_> {
    pub(super) fn log(&mut self, part: Part) {
        let mut open: Option<Dump> = None;
        let mut last_was_broker = false;
        for (index, physical) in part.text.lines().enumerate() {
            for line in unfold(physical).lines() {
                if line.contains("Config values:") {
                    self.close(open.take());
                    open = Dump::open(line, part.place(index));
                    last_was_broker =
                        open.as_ref().is_some_and(|d| d.section.audience == Audience::Broker);
                } else if let Some(value) = logged_release(line) {
                    let release = Some(Located { value, at: part.place(index) });
                    if last_was_broker {
                        self.facts.cluster.release = release;
                    } else {
                        self.facts.cluster.client_release = release;
                    }
                } else if let Some(dump) = &mut open {
                    dump.interruption += 1;
                    if let Some((key, value)) = dump.setting(line) {
                        let value = value.trim_matches(['[', ']']).replace("class ", "");
                        dump.section.entries.push(Entry::new(key, &value, part.place(index)));
                        dump.interruption = 0;
                    } else if dump.interruption > MAX_INTERRUPTION {
                        self.close(open.take());
                    }
                }
            }
        }
        self.close(open);
    }

    fn close(&mut self, mut dump: Option<Dump>) {
        if let Some(Section { entries, at, syntax, .. }) =
            dump.take_if(|it| it.section.audience == Audience::Clients).map(|it| it.section)
        {
            // Its clients log their own settings, with the defaults of Streams filled in.
            let own = entries.into_iter().filter(|it| streams::KEYS.contains(&it.key.as_str()));
            let settings: Vec<_> = own.map(|it| (it, syntax)).collect();
            streams::declare(&at, syntax, &settings, &mut self.facts);
        } else if let Some(dump) = dump {
            // Each dump is a client or a broker of its own.
            let line = dump.section.entries.first().map_or(0, |entry| entry.at.line);
            self.facts.add(dump.section.of_member(&line.to_string()));
        }
    }
}

/// JSON logs and syslog keep a whole dump on one line, with its line breaks escaped.
fn unfold(line: &str) -> String {
    let line = line.replace("\\r", "").replace("\\n", "\n").replace("#012", "\n");
    // A blank line must still count as one.
    line.replace("\\t", " ").replace("#011", " ") + "\n"
}

fn logged_release(line: &str) -> Option<highwater_scenario::Release> {
    let rest = line.split_once("Kafka version")?.1.trim_start_matches([' ', ':']);
    version::parse(rest.split([' ', '"']).next()?)
}
