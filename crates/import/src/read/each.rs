//! Reads a repository's files, where one that fails does not stop the rest.

use std::collections::BTreeMap;

use super::neighbours::Neighbours;
use super::{Part, Reader, code, decode, paste};
use crate::facts::Facts;
use crate::repository::Reading;
use crate::{Error, Input};

pub struct Outcome {
    pub facts: Result<Facts, Error>,
    /// The other inputs that it names, by their order.
    pub needs: Vec<usize>,
    /// It was read as part of another file, and so not by itself.
    pub is_named: bool,
}

/// The limit on work holds for each file, and a file with nothing for us is no error.
pub fn each(inputs: &[Input]) -> Vec<Outcome> {
    let text = |input: &Input| match input.role.reading {
        Reading::Unread(..) => Ok(String::new()),
        _ => decode(input),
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
            let mut reader = Reader::new(&neighbours, input, 0);
            match reader.file(input, parts, true) {
                Ok(()) => facts[index] = reader.facts,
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
    let outcome = |((facts, error), (needs, is_named)): ((Facts, Option<Error>), _)| Outcome {
        facts: error.map_or(Ok(facts), Err),
        needs,
        is_named,
    };
    facts.into_iter().zip(errors).zip(neighbours.links(inputs.len())).map(outcome).collect()
}

/// Only what tools printed can be a terminal's session. In code, a prompt or a fence is a comment's.
fn parts<'a>(input: &'a Input, text: &'a str) -> Vec<Part<'a>> {
    match text.trim() {
        "" => Vec::new(),
        _ if input.path.ends_with(".txt") => paste::parts(&input.name, text),
        _ => vec![Part { file: &input.name, name: &input.name, first_line: 1, text }],
    }
}
