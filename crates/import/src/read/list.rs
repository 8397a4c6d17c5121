//! Someone's list or table of settings, in the words that people use for them.

use super::Part;
use super::code::commands::TOPIC_TOOLS;
use super::code::value::UNKNOWN;
use crate::facts::Entry;
use crate::{guess, names};

const PARTITIONS: &str = "partitions";
/// By their bare letters.
const EVERYDAY_NAMES: &[(&str, &str)] = &[
    ("minimuminsyncreplicas", "min.insync.replicas"),
    ("minimumisr", "min.insync.replicas"),
    ("minisr", "min.insync.replicas"),
    ("partitioncount", PARTITIONS),
    ("partitions", PARTITIONS),
    ("replicationfactor", "replication.factor"),
    ("rf", "replication.factor"),
];
const MAX_WORDS: usize = 6;

/// The text with Kafka's names and no tables, line for line, and the number of partitions, which
/// has no such name. `None` for a program's file, where no other spelling counts.
pub fn in_kafkas_words(part: Part) -> Option<(String, Option<Entry>)> {
    let name = part.base_name();
    let is_notes = name.rsplit_once('.').is_none_or(|it| ["md", "text", "txt"].contains(&it.1));
    let is_code = guess::client(part.text, "").is_some()
        || TOPIC_TOOLS.iter().chain(&["NewTopic", "{\n"]).any(|it| part.text.contains(it));
    if !is_notes || is_code {
        return None;
    }
    let (mut text, mut partitions) = (String::new(), None);
    let has_headings = is_handwritten(part.text);
    for (index, line) in part.text.split_inclusive('\n').enumerate() {
        let is_heading = |it: &str| it.chars().all(char::is_alphabetic) && !names::is_any(it);
        if has_headings && line.trim().strip_suffix(':').is_some_and(is_heading) {
            text.push('\n');
            continue;
        }
        let row = row(line);
        let mut rest = row.as_deref().unwrap_or(line);
        while let Some(sign) = rest.find(['=', ':', '#']).filter(|it| !rest[*it..].starts_with('#'))
        {
            let (before, after) = (&rest[..sign], &rest[sign + 1..]);
            let value = after.trim_start_matches([' ', '*', '`']);
            let digits = value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len());
            rest = match setting(before) {
                Some((start, PARTITIONS)) if digits > 0 => {
                    text += &before[..start];
                    partitions = Some(Entry::new(PARTITIONS, &value[..digits], part.place(index)));
                    &value[digits..]
                }
                Some((start, key)) if key != PARTITIONS && before[start..].trim() != key => {
                    text.extend([&before[..start], key, "="]);
                    value
                }
                _ => {
                    text += &rest[..=sign];
                    after
                }
            };
        }
        text += rest;
    }
    Some((text, partitions))
}

/// Whether it is such a list, though a heading with a colon makes it look like YAML.
pub fn is_handwritten(text: &str) -> bool {
    let is_bullet = |line: &str| line.trim_start().starts_with(['-', '*']);
    let is_flat = text.lines().all(|line| is_bullet(line) || !line.starts_with(' '));
    text.lines().any(|line| {
        let name = line.split_once(['=', ':']).map_or("", |it| it.0.trim_end());
        let is_everyday = setting(name).is_some_and(|(start, key)| {
            name[start..].contains(' ') || is_flat && is_bullet(line) && name[start..] != *key
        });
        !name.contains('#') && is_everyday
    })
}

/// The setting that the last words of `text` name, and where they start.
fn setting(text: &str) -> Option<(usize, &'static str)> {
    let text = text.trim_end();
    let gaps = text.rmatch_indices([' ', ',', ';', '(']).map(|it| it.0 + 1);
    let starts = gaps.chain([0]).take(MAX_WORDS).filter(|start| text.len() - start < 80);
    let named = starts.filter_map(|start| {
        let words = &text[start..];
        let letters = names::letters(words);
        let everyday = EVERYDAY_NAMES.iter().find(|it| it.0 == letters).map(|it| it.1);
        // With dots or no space in it, it may be a misspelt key in a file that Kafka reads.
        let everyday = everyday.filter(|key| !words.contains('.') || *key == words);
        let spaced = names::by_letters(&letters).filter(|_| words.contains(' '));
        let is_word = words.trim_start_matches(['*', '`']).starts_with(char::is_alphabetic);
        everyday.or(spaced).filter(|_| is_word && !words.starts_with("* ")).map(|key| (start, key))
    });
    named.last()
}

/// A row of a Markdown table as `name=value`. Of two columns of values, either may be meant.
fn row(line: &str) -> Option<String> {
    let cells = line.split_once('|').map(|_| line.split('|'))?;
    let cells = cells.map(|it| it.trim().trim_matches(['`', '*', '"']));
    let is_name = |it: &str| {
        names::is_any(&it.to_ascii_lowercase()) || setting(it).is_some_and(|it| it.0 == 0)
    };
    let mut cells = cells.skip_while(|it| !is_name(it));
    let (name, value) = (cells.next()?, cells.next().filter(|it| !it.is_empty())?);
    let is_value = |it: &str| {
        it.parse::<i64>().is_ok() || ["all", "earliest", "false", "latest", "true"].contains(&it)
    };
    let value = if cells.any(|it| it != value && is_value(it)) { UNKNOWN } else { value };
    Some(format!("{}={value}\n", name.to_ascii_lowercase()))
}
