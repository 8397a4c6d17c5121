//! Tells each file's format by its content, and hands it to the reader for that format.
//!
//! A file's facts depend only on its text and on the files that it names. Nothing is merged here.

mod broker_list;
pub mod code;
mod command;
mod compose;
mod compose_document;
mod compose_project;
mod compose_service;
mod connect;
mod container;
mod decode;
mod describe;
mod disk;
mod each;
mod environment;
mod flat;
mod helm;
mod hosts;
mod image;
mod inventory;
mod json;
mod kubernetes;
mod launch;
mod libraries;
mod limits;
mod links;
mod list;
mod log;
mod manifest;
mod neighbours;
mod nested;
mod node;
mod overlay;
mod paste;
mod playbook;
mod properties;
mod reader;
mod scheduling;
mod shippers;
mod spring;
mod strimzi;
mod terraform;
mod tree;
mod values;
mod version;
mod workload;

pub use code::libraries::{call_for, in_kafka_js_block, predates_idempotence};
pub use code::value::UNKNOWN;
use decode::{FORMS, decode};
pub use each::{Outcome, each};
use limits::{MAX_EMBEDDING, MAX_WORK};
pub use neighbours::normal;
use neighbours::{File, Neighbours};
use paste::Part;
use reader::Reader;
use tree::Failure;

use crate::facts::{Audience, Entry, Facts, Precedence, Section};
use crate::syntax::{EnvStyle, Syntax};
use crate::{CaveatKind, Error, Input, Place, guess, names, repository};

/// The facts of each file, in order.
pub fn read(inputs: &[Input]) -> Result<Vec<Facts>, Error> {
    let texts = inputs.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
    let files: Vec<Vec<Part>> =
        inputs.iter().zip(&texts).map(|(input, text)| paste::parts(&input.name, text)).collect();
    let neighbours = Neighbours::of(inputs, &files, false);
    let (mut work, mut spare) = (0, None);
    let read = |(input, parts): (&Input, &Vec<Part>)| {
        let mut reader = Reader::new(&neighbours, input, work);
        reader.file(input, parts, inputs.len() > 1)?;
        if !reader.recognised && reader.size() == (0, 0) {
            let remedy =
                if inputs.len() > 1 { " If this file has none, leave it out." } else { "" };
            let message = format!("No Kafka settings were recognised.{remedy} {FORMS}");
            let error = Error::at(&Place { file: input.name.clone(), line: 0 }, message);
            if guess::language(&input.name.to_ascii_lowercase()).is_none() {
                return Err(error);
            }
            spare.get_or_insert(error);
        }
        work = reader.work;
        Ok(reader.facts)
    };
    let mut facts = inputs.iter().zip(&files).map(read).collect::<Result<Vec<_>, Error>>()?;
    // Source code with no settings may hold what a client's code calls.
    let is_client = |it: &Section| it.client.is_some();
    let has_client = |it: &Facts| !it.layers.is_empty() || it.sections.iter().any(is_client);
    if let Some(error) = spare.filter(|_| !facts.iter().any(has_client)) {
        return Err(error);
    }
    code::callees::review(&files.concat(), &mut facts);
    code::topics::review(inputs, &files, &mut facts);
    Ok(facts)
}

impl Reader<'_> {
    fn file(&mut self, input: &Input, parts: &[Part], has_company: bool) -> Result<(), Error> {
        for &part in parts {
            let shown = if part.name == part.file { &input.path } else { part.name };
            self.facts.program = self.role.program(&shown.replace('\\', "/"), None);
            self.hosts(part);
            match properties::dotenv(part) {
                _ if self.neighbours.is_used(&File::new(shown, part).as_used()) => {
                    self.recognised = true;
                }
                _ if self.manifest(part) => {}
                Some(variables) => {
                    // Another file may use them.
                    self.recognised |= has_company;
                    self.env_file(variables, EnvStyle::File, part.place(0));
                }
                None => {
                    let first = self.facts.sections.len();
                    self.part(part)?;
                    self.guessed_brokers(part, first);
                    self.dockerfile(part);
                    self.starts(part);
                }
            }
        }
        // A service's variables may fill in another file's placeholders.
        self.recognised |= has_company && !self.facts.layers.is_empty();
        if input.bytes.starts_with("\u{feff}".as_bytes()) {
            self.byte_order_mark(&input.name);
        }
        let whole = |message| Err(Error::at(&Place { file: input.name.clone(), line: 0 }, message));
        let kept: usize = self.facts.sections.iter().map(|section| section.entries.len()).sum();
        if self.work.max(kept) > MAX_WORK {
            whole(format!(
                "The files hold more than {MAX_WORK} keys, which is the limit. Give only the parts with Kafka's settings."
            ))
        } else if parts.is_empty() {
            whole(format!("This file is empty. {FORMS}"))
        } else {
            Ok(())
        }
    }

    fn embedded(&mut self, part: Part) -> Result<(), Error> {
        let is_unrelated =
            self.neighbours.is_repository() && repository::only_logs(part.name, part.text);
        if is_unrelated || self.embedding == MAX_EMBEDDING || !self.spend(1) {
            return Ok(());
        }
        self.embedding += 1;
        let result = self.part(part);
        self.embedding -= 1;
        result
    }

    fn part(&mut self, part: Part) -> Result<(), Error> {
        if log::holds_dump(part.text) {
            self.log(part);
            return Ok(());
        }
        let rest = self.roster(part);
        let rest = self.describe(Part { text: &rest, ..part });
        let blank = |text: &str| text.lines().filter(|line| line.trim().is_empty()).count();
        self.recognised |= blank(&rest) > blank(part.text);
        let part = Part { text: &rest, ..part };
        if let Some(text) = &self.terraform(part) {
            self.code(Part { text, ..part });
            return Ok(());
        }
        let (list, partitions) = list::in_kafkas_words(part).unzip();
        let is_list = list.is_some() && !must_parse(part) && list::is_handwritten(part.text);
        let is_built =
            self.embedding == 0 && self.neighbours.built(&self.facts.program.path).is_some();
        if (is_built || !is_list && is_structured(part)) && self.structured(part)? {
            return Ok(());
        }
        let (sections, layers) = (self.facts.sections.len(), self.facts.layers.len());
        let part = Part { text: list.as_deref().unwrap_or(part.text), ..part };
        if !self.properties(part) {
            self.code(part);
        }
        if let Some(entry) = partitions.flatten().filter(|_| self.facts.sections.len() > sections) {
            let syntax = Syntax::Properties { separator: "=" };
            let any =
                Section::new(Audience::Topic(String::new()), Precedence::Guessed, syntax, vec![]);
            self.facts.declare(any, &entry.at).partitions = Some(entry.clone());
        }
        if layers == self.facts.layers.len() {
            self.other_library(part, sections);
        }
        self.facts.extend(code::frameworks::quarkus_listener(part));
        Ok(())
    }

    /// Returns whether the text was YAML or JSON with something in it for us.
    fn structured(&mut self, part: Part) -> Result<bool, Error> {
        let is_object = part.text.trim_start().starts_with('{');
        let json = json::tidy(part.text);
        let part = Part { text: json.as_deref().unwrap_or(part.text), ..part };
        let built = self.neighbours.built(&self.facts.program.path).filter(|_| self.embedding == 0);
        for at in built.iter().flat_map(|it| &it.unapplied) {
            let message = "This change to Kafka's resources is not applied. Save the output of `kustomize build` in the repository, and exclude the overlay in highwater.toml.";
            self.facts.doubt_cluster(CaveatKind::Unread, at, "", message);
        }
        let documents = match built
            .map_or_else(|| tree::documents(part), |it| Ok(it.documents.clone()))
        {
            Ok(documents) => documents,
            Err(Failure::Syntax(_)) if !must_parse(part) => return Ok(false),
            Err(Failure::Syntax(error)) if part.text.contains("{{-") => {
                let message = "This is a Helm template, which is not YAML until it is rendered. Give the output of `helm template` instead.";
                return Err(Error { message: message.into(), ..error });
            }
            Err(Failure::Syntax(error) | Failure::Limit(error)) => return Err(error),
        };
        // YAML would take a comment or a variable in a dictionary for part of a key or a value.
        if is_object && json.is_none() {
            return Ok(false);
        }
        let mut flat = Vec::new();
        let mut others = Vec::new();
        let mut has_chart = false;
        for document in &documents {
            if workload::is_resource(document) {
                self.resource(part, document)?;
            } else if compose_document::is_compose(document) {
                self.compose(part, document);
            } else {
                self.inventory(part, document);
                let rest = self.helm_values(part, document);
                has_chart |= rest.is_some();
                let document = rest.unwrap_or_else(|| self.application_values(part, document));
                let mut entries = Vec::new();
                spring::flatten(part, &document, "", &mut entries);
                self.spend(entries.len());
                flat.push(entries);
                others.push(document);
            }
        }
        let is_known_kind = has_chart || built.is_some() || others.len() < documents.len();
        let first = self.facts.layers.len();
        if self.spring_documents(part, &flat, Syntax::SpringYaml) {
            // The whole file is parsed before any of its documents is chosen.
            let refusal = others.iter().find_map(|it| spring::duplicate_key(part, it));
            self.facts.layers[first..].iter_mut().for_each(|it| it.caveats.extend(refusal.clone()));
            return Ok(true);
        }
        let (before, first) = (self.size(), self.facts.sections.len());
        for document in others {
            self.nested(part, &document)?;
        }
        if !is_known_kind && before != self.size() {
            self.other_library(part, first);
        }
        Ok(is_known_kind || before != self.size())
    }

    fn spring_documents(&mut self, part: Part, documents: &[Vec<Entry>], syntax: Syntax) -> bool {
        let is_spring = spring::is_spring(part, &documents.iter().flatten().collect::<Vec<_>>());
        for entries in documents.iter().filter(|entries| is_spring && !entries.is_empty()) {
            self.spring_layer(entries.clone(), syntax, spring::file_profile(part));
        }
        self.recognised |= is_spring;
        is_spring
    }
}

/// Whether the text is laid out as YAML or JSON is. Flat `key: value` lines are properties too.
fn is_structured(part: Part) -> bool {
    let name = part.base_name();
    let mut lines = part
        .text
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.trim_start().starts_with('#') && !line.is_empty());
    let opens_block = |line: &str| {
        let line = line.split(" #").next().unwrap_or_default().trim();
        let key = line.strip_suffix([':', '|']).map(|key| key.trim_end_matches([' ', ':']));
        key.is_some_and(|key| !key.contains([' ', '=']) && !names::is_any(key))
            || line == "---"
            || line.starts_with("kind:")
    };
    [".yml", ".yaml", ".json"].iter().any(|ending| name.ends_with(ending))
        || !name.ends_with(".properties")
            && lines.any(|line| opens_block(line) || line.starts_with(['{', '[']))
}

/// In these kinds of file indentation decides what a key means, so we do not guess at a broken one.
fn must_parse(part: Part) -> bool {
    let tops = ["spring:", "services:", "apiVersion:"];
    let is_template = ["{{", "{%", "<%"].iter().any(|sign| part.text.contains(sign));
    let is_named_so = [".yml", ".yaml"].iter().any(|ending| part.base_name().ends_with(ending));
    is_named_so && !is_template
        || part.text.lines().any(|line| tops.iter().any(|top| line.starts_with(top)))
}
