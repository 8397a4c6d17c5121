//! Reads a repository's files, where one that fails does not stop the rest.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use highwater_paths::FILE_BYTES;

use super::neighbours::{File, Neighbours};
use super::{Part, Reader, code, decode, paste};
use crate::facts::Facts;
use crate::input::{FileRole, Reading};
use crate::{Error, Input, Place};

pub struct Outcome {
    pub facts: Result<Facts, Error>,
    /// The other inputs that it names, by their order.
    pub needs: Vec<usize>,
    /// It was read as part of another file, and so not by itself.
    pub is_named: bool,
    /// It sets a Terraform variable that one of Kafka's resources reads.
    pub gives_values: bool,
}

fn read(input: &Input, parts: &[Part], neighbours: &Neighbours) -> Result<Facts, Error> {
    let FileRole { project, runs, cache, .. } = &input.role;
    let is_named = neighbours.is_used(&File::new(&input.path, parts[0]).as_used());
    let is_built = neighbours.built(&input.path).is_some();
    let mut hasher = DefaultHasher::new();
    (&input.name, &input.path, &input.bytes, project, runs, is_named, is_built).hash(&mut hasher);
    if let Some((_, facts)) = cache.0.get().filter(|it| it.0 == hasher.finish()) {
        return Ok(facts.clone());
    }
    neighbours.is_consulted.set(false);
    let mut reader = Reader::new(neighbours, input, 0);
    reader.file(input, parts, true)?;
    if !neighbours.is_consulted.get() && reader.facts.runs.is_empty() {
        cache.0.get_or_init(|| (hasher.finish(), reader.facts.clone()));
    }
    Ok(reader.facts)
}

/// The limit on work holds for each file, and a file with nothing for us is no error.
pub fn each(inputs: &[Input]) -> Vec<Outcome> {
    let text = |input: &Input| match input.role.reading {
        Reading::Unread(..) => Ok(String::new()),
        _ if highwater_paths::is_template(&input.path) => Ok(String::new()),
        _ => {
            let at = Place { file: input.name.clone(), line: 0 };
            let size = FILE_BYTES.check(input.bytes.len() as u64);
            size.map_err(|error| Error::at(&at, error.to_string())).and_then(|()| decode(input))
        }
    };
    let texts: Vec<_> = inputs.iter().map(text).collect();
    let files = inputs.iter().zip(&texts);
    let files: Vec<Vec<Part>> =
        files.map(|it| parts(it.0, it.1.as_deref().unwrap_or(""))).collect();
    let neighbours = Neighbours::of(inputs, &files, true);
    let mut errors: Vec<Option<Error>> =
        texts.iter().map(|it| it.as_ref().err().cloned()).collect();
    let mut facts = vec![Facts::default(); inputs.len()];
    let mut modules: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, (input, parts)) in inputs.iter().zip(&files).enumerate() {
        modules.entry(&input.role.module).or_default().push(index);
        if input.role.reading == Reading::Whole && !parts.is_empty() {
            match read(input, parts, &neighbours) {
                Ok(own) => facts[index] = own,
                Err(error) => errors[index] = Some(error),
            }
        }
    }
    // Another module's function of the same name is not the one that is called.
    for members in modules.values() {
        let parts: Vec<Part> = members.iter().flat_map(|it| &files[*it]).copied().collect();
        let mut own: Vec<Facts> =
            members.iter().map(|it| std::mem::take(&mut facts[*it])).collect();
        code::callees::review(&parts, &mut own);
        members.iter().zip(own).for_each(|(index, own)| facts[*index] = own);
    }
    code::topics::review(inputs, &files, &mut facts);
    let givers = neighbours.givers.take();
    let facts = facts.into_iter().zip(errors).map(|(facts, error)| error.map_or(Ok(facts), Err));
    let all = facts.zip(neighbours.links(inputs.len())).zip(inputs);
    all.map(|((facts, (needs, is_named)), input)| Outcome {
        facts,
        needs,
        is_named,
        gives_values: givers.contains(&input.path),
    })
    .collect()
}

/// Only what tools printed can be a terminal's session. In code, a prompt or a fence is a comment's.
fn parts<'a>(input: &'a Input, text: &'a str) -> Vec<Part<'a>> {
    match text.trim() {
        "" => Vec::new(),
        _ if input.path.ends_with(".txt") => paste::parts(&input.name, text),
        _ => vec![Part { file: &input.name, name: &input.name, first_line: 1, text }],
    }
}
