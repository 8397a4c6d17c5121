//! Edits to the code of libraries that have fields, keywords or option calls of their own.

use highwater_scenario::catalogue::Entry;

use super::goals::Holder;
use super::libraries::{self, Field};
use super::line::{Notation, Pair};
use super::text::{Edit, Site, Splice, Text};
use super::yaml::without_comment;
use crate::facts::Precedence;
use crate::merge::Given;
use crate::read::code::package::{PACKAGES, imported};
use crate::syntax::Library;

/// How many lines are tried as the place for a new one.
const MAX_SITES: usize = 8;

/// `entry` is the client's, and `value` is in its spelling.
pub fn proposals(
    texts: &[Text],
    library: Library,
    entry: &Entry,
    value: &str,
    holder: &Holder,
) -> Vec<Edit> {
    let Some(field) = libraries::field(library, entry, value) else { return Vec::new() };
    if let Some(given) = holder.given.filter(|it| it.precedence != Precedence::Preset) {
        let in_block = libraries::in_block(&given.spelt, entry, value)
            .filter(|_| library == Library::ConfluentJs);
        let field = Field { value: in_block.unwrap_or(field.value), ..field };
        let edit = |it: Site| Some((it.input, replace(it, library, given, &fitted(it, &field)?)?));
        return Vec::from_iter(Site::of(texts, &given.at).and_then(edit));
    }
    let mut edits = Vec::new();
    for section in holder.sections.iter().rev().filter(|_| !field.is_removal(library)) {
        let own = section.entries.iter().filter(|_| section.precedence != Precedence::Preset);
        let beside = own.filter_map(|it| {
            let site = Site::of(texts, &it.at)?;
            Some((site.input, before(site, library, &it.spelt, &it.key, &fitted(site, &field)?)?))
        });
        let start = Site::of(texts, &section.at);
        let first =
            start.and_then(|it| Some((it.input, at_start(it, library, &fitted(it, &field)?)?)));
        edits.extend(beside.take(MAX_SITES / 2).chain(first));
    }
    edits.truncate(MAX_SITES);
    edits
}

/// The field, with its packages named as the file imports them. An edit adds no import.
fn fitted(site: Site, field: &Field) -> Option<Field> {
    (!field.value.contains("time.") || site.file_has("\"time\"")).then_some(())?;
    let is_whole = site.lines.iter().any(|it| it.starts_with("package "));
    let mut value = field.value.clone();
    for (_, usual) in PACKAGES.iter().filter(|it| field.value.contains(&format!("{}.", it.1))) {
        let own = site.lines.iter().filter_map(|it| imported(it)).find(|it| it.0 == *usual);
        let (_, name) = own.or((!is_whole).then_some((usual, usual)))?;
        value = value.replace(&format!("{usual}."), &format!("{name}."));
    }
    Some(Field { name: field.name.clone(), value, call: field.call })
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn replace(site: Site, library: Library, given: &Given, field: &Field) -> Option<Splice> {
    let line = site.line();
    if library != Library::FranzGo {
        let pair = Pair::find(line, &given.spelt)?;
        // An old value in quotes keeps them.
        let is_quoted =
            ['"', '\''].iter().any(|quote| line.contains(&format!("{quote}{}{quote}", pair.value)));
        let value = if is_quoted { field.value.trim_matches(['"', '\'']) } else { &field.value };
        return Some(Splice::replace(site.index, pair.replaced(value, Notation::Typed)?));
    }
    let option = without_comment(line).trim();
    (option.starts_with(&format!("{}(", given.spelt)) && option.matches("kgo.").count() <= 2)
        .then_some(())?;
    (option.ends_with("),") && option.matches(',').count() == 1).then_some(())?;
    let new = (!field.is_removal(library))
        .then(|| line.replacen(option, &format!("{},", field.written(library)), 1));
    Some(Splice { old: (site.index, site.index + 1), new: Vec::from_iter(new) })
}

/// A line above one that starts with another setting.
fn before(site: Site, library: Library, spelt: &str, key: &str, field: &Field) -> Option<Splice> {
    let line = site.line();
    line.trim_start().trim_start_matches(['"', '\'']).starts_with(spelt).then_some(())?;
    let new = match library {
        Library::Sarama => format!("{}{}", spelt.strip_suffix(key)?, field.written(library)),
        _ => {
            let above = site.lines[..site.index].iter().map(|it| without_comment(it).trim());
            let above = above.rev().find(|it| !it.is_empty() && !it.starts_with("//"))?;
            above.ends_with([',', '(', '{']).then_some(())?;
            // In a dictionary, a keyword is a key.
            match line.trim_start().chars().next().filter(|it| ['"', '\''].contains(it)) {
                Some(quote) => format!("{quote}{}{quote}: {},", field.name, field.value),
                None => format!("{},", field.written(library)),
            }
        }
    };
    Some(Splice::insert(site.index, vec![format!("{}{new}", indent(line))]))
}

/// A line below the one that opens the client's settings.
fn at_start(site: Site, library: Library, field: &Field) -> Option<Splice> {
    let line = without_comment(site.line()).trim_end();
    let new = match library {
        Library::Sarama => {
            let (variable, _) = line.split_once('=').filter(|it| it.1.ends_with(".NewConfig()"))?;
            let variable =
                variable.trim_end_matches([' ', ':']).trim_start().trim_start_matches("var ");
            format!("{}{variable}.{}", indent(line), field.written(library))
        }
        // A keyword may not come before a positional argument.
        Library::Python => return None,
        _ => {
            line.ends_with(if library == Library::FranzGo { '(' } else { '{' }).then_some(())?;
            format!("{}{},", indent(site.lines.get(site.index + 1)?), field.written(library))
        }
    };
    Some(Splice::insert(site.index + 1, vec![new]))
}
