//! Kafka's settings anywhere in a JSON or YAML document of no special kind: librdkafka's flat
//! object, Helm values, or an application's own file.

use highwater_scenario::Client;

use super::tree::Node;
use super::{Part, Reader, code};
use crate::facts::{Audience, Entry, Precedence, Section};
use crate::guess::{self, Guesses};
use crate::syntax::{Library, Syntax};
use crate::{Error, audience, names};

impl Reader<'_> {
    pub(super) fn nested(&mut self, part: Part, document: &Node) -> Result<(), Error> {
        let is_json = part.text.trim_start().starts_with(['{', '[']);
        let syntax = if is_json { Syntax::Json } else { Syntax::Yaml { path: "" } };
        let client = guess::client(part.text, &part.base_name());
        let mut walk = Walk {
            reader: self,
            part,
            syntax,
            client,
            guesses: Guesses::default(),
            name: part.stem(),
            item: None,
            has_pascal_case: false,
        };
        walk.visit(document, "", Audience::Unknown)?;
        let Walk { guesses, has_pascal_case, .. } = walk;
        let syntax =
            if is_json && has_pascal_case { Syntax::Library(Library::DotNetJson) } else { syntax };
        guesses.finish(&mut self.facts, syntax, client);
        Ok(())
    }
}

struct Walk<'a, 'r> {
    reader: &'a mut Reader<'r>,
    part: Part<'a>,
    syntax: Syntax,
    client: Option<Client>,
    guesses: Guesses,
    /// The last name that a map gave itself, which may be a connector's.
    name: String,
    /// Tells the item of a list that is being read from the others.
    item: Option<usize>,
    /// Settings are named as .NET names them.
    has_pascal_case: bool,
}

impl Walk<'_, '_> {
    fn visit(&mut self, node: &Node, path: &str, audience: Audience) -> Result<(), Error> {
        if path.len() > 256 || !self.reader.spend(1) {
            return Ok(());
        }
        if let Some(name) = node.text_at(&["name"]) {
            self.name = name.into();
        }
        if self.reader.connect(&node.settings(self.part), self.syntax, &self.name) {
            return Ok(());
        }
        let named = self.topic(node, path).unwrap_or_else(|| guess::audience(&guess::words(path)));
        let audience = named.or(&audience);
        let outer = self.item;
        for item in node.items() {
            self.item = Some(self.reader.work);
            match item.embedded("", self.part) {
                Some(line) => self.reader.code(line),
                None => self.visit(item, path, audience.clone())?,
            }
        }
        self.item = outer;
        // With Kafka's own names in it, the map is handed to Kafka as it stands.
        let is_verbatim = node.fields().any(|(name, ..)| name.contains('.') && names::is_any(name));
        let is_dot_nets = node.get("BootstrapServers").is_some();
        let mut entries = Vec::new();
        for (name, key, value) in node.fields() {
            let path = format!("{path}.{name}");
            let at = key.place(self.part);
            if let Some(file) =
                value.embedded(name, self.part).filter(|file| file.text.contains('\n'))
            {
                self.reader.embedded(file)?;
            } else if let Some(text) =
                value.joined().filter(|text| !text.contains('=') || value.text().is_some())
            {
                let entry = Entry::new(name, &text, at);
                if is_verbatim && (name.contains('.') || names::is_any(name)) || name == "acks" {
                    entries.push(entry);
                } else {
                    self.guess(&path, entry, &audience, is_dot_nets);
                }
            } else {
                self.visit(value, &path, audience.clone())?;
            }
        }
        let mut section = Section::new(audience, Precedence::Written, self.syntax, entries);
        if audience::is_one_clients(&section) {
            let name = self.client_name(guess::client_name(&guess::words(path)));
            section.member = Some(name).filter(|name| !name.is_empty());
        }
        self.reader.facts.add(section.of_client(self.client));
        Ok(())
    }

    /// Two maps in one file may be two clients', and must not be merged into one.
    fn client_name(&self, by_path: String) -> String {
        self.item.map_or(by_path.clone(), |item| format!("{by_path} {item:08}"))
    }

    /// With `is_dot_nets`, the entry's map is bound to a client's settings, whatever it is called.
    fn guess(&mut self, path: &str, entry: Entry, audience: &Audience, is_dot_nets: bool) {
        // A dotted key may name its client itself.
        let audience = guess::audience(&guess::words(&entry.key)).or(audience);
        let is_about_kafka =
            audience != Audience::Unknown || names::letters(path).contains("kafka");
        let in_topic = matches!(audience, Audience::Topic(_));
        let own_name = || {
            guess::setting(&entry.key)
                .filter(|(_, key)| key.matches('.').count() > 1 || in_topic || is_dot_nets)
        };
        if let Some((_, key)) = guess::setting(path).filter(|_| is_about_kafka).or_else(own_name)
            && (!in_topic || names::is_known(names::Scope::Topic, key))
        {
            let starts =
                |case: fn(&u8) -> bool, index| entry.key.as_bytes().get(index).is_some_and(case);
            self.has_pascal_case |=
                starts(u8::is_ascii_uppercase, 0) && starts(u8::is_ascii_lowercase, 1);
            let value = code::value::named(key, &entry.value).map_or(entry.value, String::from);
            let name = self.client_name(guess::client_of(path));
            self.guesses.add_for(name, audience, Entry { key: key.into(), value, ..entry });
        }
    }

    /// Notes a map that declares a topic: it has a name and a replication factor.
    fn topic(&mut self, node: &Node, path: &str) -> Option<Audience> {
        let field = |wanted: &[&str]| {
            node.fields().find(|(name, ..)| wanted.contains(&names::letters(name).as_str()))
        };
        let partitions =
            field(&["partitions", "numpartitions", "partitioncount", "partitionscount"]);
        let factor = field(&["replicationfactor", "replicafactor"]);
        let replicas = factor.or(field(&["replication", "replicas"]));
        let is_topic = partitions.is_some() && replicas.is_some()
            || factor.is_some() && path.to_ascii_lowercase().contains("topic");
        if !is_topic
            || node.text_at(&["state"]) == Some("absent")
            || [partitions, replicas].iter().flatten().any(|field| !field.2.items().is_empty())
        {
            return None;
        }
        let listed_as = path.rsplit_once("topics.").map(|(_, name)| name);
        let name = field(&["name", "topic", "topicname"])
            .and_then(|field| field.2.text())
            .or(listed_as)?;
        let topic =
            self.reader.facts.topic(name, &node.place(self.part), Precedence::Written, self.syntax);
        [topic.partitions, topic.replicas] =
            [partitions, replicas].map(|field| node.entry(self.part, field?.0));
        Some(topic.audience.clone())
    }
}
