//! Writes single values as TOML, and the events and expectations that lessons have too.

use std::fmt::Display;

use crate::scenario::{Expectation, Expected};
use crate::{
    Action, BrokerId, Clock, Event, LinkFault, Overrides, Rate, Span, catalogue, clock, text,
};

/// A `config` longer than this gets a line for each setting.
const LINE_WIDTH: usize = 100;

pub(super) struct Writer {
    pub toml: String,
    pub start: Option<Clock>,
}

impl Writer {
    pub fn header(&mut self, header: &str) {
        self.toml.extend(["\n", header, "\n"]);
    }

    pub fn raw(&mut self, key: &str, toml: &str) {
        self.toml.extend([key, " = ", toml, "\n"]);
    }

    pub fn text(&mut self, key: &str, value: &dyn Display) {
        self.raw(key, &quoted(&value.to_string()));
    }

    pub fn value(&mut self, key: &str, value: &dyn Display) {
        self.raw(key, &scalar(&value.to_string()));
    }

    pub fn changed<T: Display + PartialEq>(&mut self, key: &str, value: T, default: T) {
        if value != default {
            self.value(key, &value);
        }
    }

    pub fn optional(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.value(key, &value);
        }
    }

    pub fn texts(&mut self, key: &str, values: &[impl Display]) {
        self.list(key, values.iter().map(|value| quoted(&value.to_string())).collect());
    }

    fn list(&mut self, key: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.raw(key, &format!("[{}]", items.join(", ")));
        }
    }

    pub fn config(&mut self, key: &str, config: &Overrides) {
        let pairs: Vec<String> = config
            .iter()
            .map(|(name, value)| {
                format!("{} = {}", bare(name), scalar(catalogue::kept(name, value)))
            })
            .collect();
        let inline = format!("{{ {} }}", pairs.join(", "));
        if key.len() + inline.len() + " = ".len() > LINE_WIDTH {
            pairs.iter().for_each(|pair| self.toml.extend([key, ".", pair, "\n"]));
        } else if !pairs.is_empty() {
            self.raw(key, &inline);
        }
    }

    pub fn assignment(&mut self, assignment: &[Vec<BrokerId>]) {
        let replicas = assignment.iter().map(|ids| Expected::Brokers(ids.clone()).to_string());
        self.list("assignment", replicas.collect());
    }

    pub fn rate(&mut self, rate: Rate) {
        match rate.to_string() {
            fraction if fraction.contains('/') => self.text("rate", &fraction),
            decimal => self.raw("rate", &decimal),
        }
    }

    pub fn event(&mut self, header: &str, it: &Event) {
        self.header(header);
        self.text("at", &clock::write_time(it.at, self.start));
        self.text("do", &it.action.name());
        self.optional("target", it.target.as_ref());
        self.texts("peers", &it.peers);
        match &it.action {
            Action::Link(LinkFault::Slow { by }) => self.text("by", by),
            Action::Set(set) => {
                set.rate.into_iter().for_each(|rate| self.rate(rate));
                self.optional("processing", set.processing);
                self.config("config", &set.config);
            }
            Action::AddPartitions { to } => self.value("to", to),
            Action::Elect { unclean } => self.changed("unclean", *unclean, false),
            Action::Send { count, key, tombstone } => {
                self.changed("count", *count, 1);
                self.optional("key", key.as_ref());
                self.changed("tombstone", *tombstone, false);
            }
            Action::Roll(roll) => {
                self.text("wait", &roll.wait);
                self.changed("gap", roll.gap, Span::ZERO);
                self.changed("down", roll.down, Span::ZERO);
                self.optional("wipe", roll.wipe);
            }
            Action::Reassign { assignment } => self.assignment(assignment),
            _ => {}
        }
        self.optional("for", it.lasts);
        self.optional("note", it.note.as_ref());
    }

    pub fn expectations(&mut self, header: &str, all: &[Expectation]) {
        if !all.is_empty() {
            self.header(header);
        }
        for Expectation { path, expected, .. } in all {
            let key = path.iter().map(|part| bare(part)).collect::<Vec<_>>().join(".");
            match expected {
                Expected::Brokers(_) => self.raw(&key, &expected.to_string()),
                _ => self.value(&key, expected),
            }
        }
    }
}

/// Unquoted only where it reads back as the same text.
fn scalar(text: &str) -> String {
    let is_integer = text.parse::<i64>().is_ok_and(|number| number.to_string() == text);
    if is_integer || text == "true" || text == "false" { text.to_owned() } else { quoted(text) }
}

pub(super) fn bare(key: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    if !key.is_empty() && key.bytes().all(plain) { key.to_owned() } else { quoted(key) }
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            _ if text::is_active(c) => out.push_str(&format!("\\u{:04X}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out + "\""
}
