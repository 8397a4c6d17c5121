//! kafka-python and aiokafka, which take keyword arguments and refuse any that they do not know.

use highwater_scenario::Client;
use highwater_scenario::catalogue::{self, Lookup};

use super::draft::{Code, Draft};
use crate::facts::Section;
use crate::names::Scope;
use crate::read::code::fields::Field;
use crate::read::code::outline::last;
use crate::read::code::tokens::Kind::{Sign, Word};
use crate::{CaveatKind, caveats};

const CLASSES: [(&str, Client, Scope); 4] = [
    ("KafkaProducer", Client::KafkaPython, Scope::Producer),
    ("KafkaConsumer", Client::KafkaPython, Scope::Consumer),
    ("AIOKafkaProducer", Client::Aiokafka, Scope::Producer),
    ("AIOKafkaConsumer", Client::Aiokafka, Scope::Consumer),
];

pub(super) fn read(code: &Code) -> Vec<Section> {
    let mut sections = Vec::new();
    for (class, client, scope) in CLASSES {
        let made = code.constructions(&[class]);
        for &index in &made {
            sections.extend(construction(code, code.client(client, scope, index), index));
        }
        let before = |index: usize, back| code.kind(index.wrapping_sub(back));
        let mentions = code.words().filter(|it| last(it.1) == class && !made.contains(&it.0));
        let mentions: Vec<usize> = mentions.map(|it| it.0).collect();
        // Under another name, or as a base class, its keywords are out of sight.
        let is_wrapped = |it: &&usize| {
            code.word(*it + 1) == "as"
                || before(**it, 1) == Sign('(') && before(**it, 2) != Word("import")
        };
        let wrapped = mentions.iter().find(is_wrapped).copied();
        if let Some(index) = wrapped {
            let mut draft = code.client(client, scope, index);
            draft.doubt_settings(index);
            sections.extend(draft.finish());
        }
        // A type shows a client that is made elsewhere.
        let typed = mentions.iter().find(|it| before(**it, 1) == Sign(':')).copied();
        match made.first().copied().or(wrapped).or(typed) {
            Some(index) if scope == Scope::Consumer && code.handling.start.is_some() => {
                sections.extend(handler(code, client, index));
            }
            Some(index) if Some(index) == typed => {
                sections.extend(code.calls_on(client, scope, index).finish());
            }
            _ => {}
        }
    }
    sections
}

fn construction(code: &Code, mut draft: Draft, index: usize) -> Vec<Section> {
    let fields = code.fields_in(index + 1);
    for field in &fields.list {
        // Java's names would do in a scenario, and are no keywords.
        let is_keyword = !field.name.contains('.');
        match catalogue::look_up(field.name, draft.scope, draft.client) {
            Lookup::Unknown => unknown(&mut draft, field),
            _ if !is_keyword => unknown(&mut draft, field),
            _ => draft.take(field),
        }
    }
    if let Some(field) = fields.get("partitioner") {
        draft.doubt(CaveatKind::Order, field.index, caveats::OWN_PARTITIONER);
    }
    match fields.unread {
        Some(index) => draft.doubt_settings(index),
        None if draft.scope == Scope::Consumer => {
            draft.review_group(fields.get("group_id").map(|it| it.value.clone()))
        }
        None => {}
    }
    draft.finish()
}

fn unknown(draft: &mut Draft, field: &Field) {
    let (title, scope) = (draft.client.title(), draft.scope.name());
    let near = catalogue::suggest(&field.name.replace('.', "_"), draft.scope, draft.client);
    let remedy = near.map_or("Remove it.".into(), |name| format!("Did you mean {name}?"));
    // A dictionary's key could be anything, such as a secret.
    let is_name = field.name.len() < 60
        && field.name.bytes().all(|it| it.is_ascii_lowercase() || b"._".contains(&it));
    let name = if is_name { field.name } else { "this" };
    let message =
        format!("{title} has no keyword {name}, so the {scope} cannot be created. {remedy}");
    draft.refuse(field.index, &message);
}

fn handler(code: &Code, client: Client, index: usize) -> Vec<Section> {
    let usual = if code.handling.commits { "sync" } else { "auto" };
    let mut draft = code.handler(client, index, usual);
    code.review_seeks(&mut draft.section, usual);
    if !code.handling.commits {
        draft.rely_on_auto_commit(caveats::NEVER_COMMITS);
    }
    draft.finish()
}
