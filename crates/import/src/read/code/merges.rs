//! Where code merges settings that are not in the file into those that are.

use std::collections::{BTreeMap, BTreeSet};

use super::clients::{Object, SETTERS, ScannedCode};
use super::tokens::Kind::{self, EndOfLine, Quoted, Sign, Word};
use crate::{Place, guess};

/// Methods that merge their arguments into their receiver.
const METHODS: &[&str] = &["extend", "merge", "update"];
/// Functions that merge their arguments with each other.
const FUNCTIONS: &[&str] = &["ChainMap", "Object.assign", "dict", "maps.Copy"];
const MAX_ARGUMENT_TOKENS: usize = 256;

/// Maps that the code joins at one token.
struct Merge {
    index: usize,
    objects: Vec<Object>,
    /// Something that is not written out in the file goes in too.
    is_open: bool,
}

impl ScannedCode<'_> {
    /// The first place where keys that cannot be read reach one of the objects in `settings`.
    pub(super) fn merged_from_elsewhere(&self, mut settings: Vec<Object>) -> Option<Place> {
        let merges = self.merges();
        let mut by_object: BTreeMap<Object, Vec<&Merge>> = BTreeMap::new();
        for merge in &merges {
            merge.objects.iter().for_each(|it| by_object.entry(*it).or_default().push(merge));
        }
        let mut open = BTreeSet::new();
        while let Some(object) = settings.pop() {
            for merge in by_object.remove(&object).unwrap_or_default() {
                settings.extend(&merge.objects);
                open.extend(merge.is_open.then_some(merge.index));
            }
        }
        open.first().map(|index| self.place(&self.tokens[*index]))
    }

    fn kind(&self, index: usize) -> Kind<'_> {
        self.tokens.get(index).map_or(EndOfLine, |it| it.kind)
    }

    /// The object that the word at `index` names, if it is a variable that the file sets.
    fn variable(&self, index: usize) -> Option<Object> {
        self.objects.get(index).copied().filter(|it| Some(it) != self.objects.get(index + 1))
    }

    /// The variables that are only ever given a dictionary that is written out.
    fn literals(&self) -> BTreeMap<&str, Option<Object>> {
        let mut literals = BTreeMap::new();
        for (index, word) in self.words().filter(|it| self.kind(it.0 + 1) == Sign('=')) {
            let is_parameter = matches!(self.kind(index.wrapping_sub(1)), Sign('(' | ','));
            let is_literal =
                !is_parameter && matches!(self.kind(index + 2), Sign('{') | Word("dict"));
            let known = literals.entry(word).or_insert(Some(index + 1));
            *known = known.filter(|_| is_literal);
        }
        literals
    }

    /// Where each argument starts, in the call whose bracket is at `index`.
    fn argument_starts(&self, index: usize) -> Vec<usize> {
        let (mut starts, mut depth) = (Vec::new(), 0);
        for index in index..index + MAX_ARGUMENT_TOKENS {
            let kind = self.kind(index);
            depth += i32::from(matches!(kind, Sign('(' | '[' | '{')));
            depth -= i32::from(matches!(kind, Sign(')' | ']' | '}')));
            if depth == 0 {
                break;
            } else if depth == 1 && matches!(kind, Sign('(' | ',')) {
                starts.push(index + 1 + usize::from(self.kind(index + 1) == EndOfLine));
            }
        }
        starts
    }

    fn merges(&self) -> Vec<Merge> {
        let literals = self.literals();
        let merge = |index, target: Option<Object>, operands: Vec<usize>| {
            let mut merge = Merge { index, objects: Vec::from_iter(target), is_open: false };
            for at in operands {
                match (self.kind(at), self.kind(at + 1)) {
                    (Word(_), Sign('=' | ':')) => {}
                    (Word(name), next) => {
                        let literal = literals.get(name.trim_start_matches('.')).copied().flatten();
                        merge.is_open |= literal.is_none() || matches!(next, Sign('['));
                        merge.objects.extend(literal.into_iter().chain(self.variable(at)));
                    }
                    (Sign('{'), _) => merge.objects.extend(self.objects.get(at + 1)),
                    (Sign('('), _) => merge.is_open = true,
                    _ => {}
                }
            }
            merge
        };
        let open = |index, target| Merge { is_open: true, ..merge(index, target, Vec::new()) };
        let is_variable =
            |key: &str| key.ends_with(char::is_lowercase) && guess::setting(key).is_none();
        // For each open bracket, whether it holds a method's arguments, such as a record to send.
        let mut brackets: Vec<bool> = Vec::new();
        let mut merges = Vec::new();
        for (index, &object) in self.objects.iter().enumerate() {
            let before = index.wrapping_sub(1);
            let is_payload = brackets.last() == Some(&true);
            let may_spread = brackets.last() == Some(&false)
                && matches!(self.kind(before), Sign('{' | '(' | ',') | EndOfLine);
            let method = |word: &'_ str| word.rsplit_once('.').map_or("", |it| it.1).to_owned();
            merges.extend(match [0, 1, 2, 3, 4].map(|ahead| self.kind(index + ahead)) {
                [Sign('(' | '[' | '{'), ..] => {
                    brackets.push(match self.kind(before) {
                        Sign('=') => false,
                        Word(name) if name.ends_with("Producer") || name.ends_with("Consumer") => {
                            false
                        }
                        Word(name) if name.contains('.') && self.variable(before).is_some() => {
                            !METHODS.contains(&&*method(name))
                        }
                        _ => is_payload,
                    });
                    None
                }
                [Sign(')' | ']' | '}'), next, after, ..] => {
                    brackets.pop();
                    let is_union = self.kind(index) == Sign('}') && next == Sign('|');
                    (is_union && after != next).then(|| merge(index, Some(object), vec![index + 2]))
                }
                [Sign('*'), Sign('*'), _, next, _] if may_spread && next != Sign('*') => {
                    Some(merge(index, Some(object), vec![index + 2]))
                }
                [Word(word), ..] if may_spread && word.starts_with("...") => {
                    Some(merge(index, Some(object), vec![index]))
                }
                [Word(_), Sign('|'), Sign('='), ..] => {
                    Some(merge(index, self.variable(index), vec![index + 3]))
                }
                [Word(_), Sign('|'), Word(_) | Sign('{'), ..] => {
                    Some(merge(index, None, vec![index, index + 2]))
                }
                // A key that is a variable, as in a loop over another map.
                [Word(_), Sign('['), Word(key), Sign(']'), Sign('=')] if is_variable(key) => {
                    Some(open(index, self.variable(index)))
                }
                [Word(_), Sign(')'), Sign('['), Word(key), Sign(']')] if is_variable(key) => {
                    Some(open(index, self.variable(index)))
                }
                [Word(_), Sign(':'), Sign(':'), Word(name), _] if SETTERS.contains(&name) => {
                    Some(open(index, self.variable(index)))
                }
                [Word(call), Sign('('), first, ..] => match (&*method(call), first) {
                    ("Bind", _) => {
                        let last = self.argument_starts(index + 1).pop();
                        Some(open(index, last.and_then(|it| self.variable(it))))
                    }
                    (_, Quoted(..)) => None,
                    (name, Word(key)) if SETTERS.contains(&name) || name == "Set" => {
                        is_variable(key).then(|| open(index, self.objects.get(index + 3).copied()))
                    }
                    (name, _) if METHODS.contains(&name) => {
                        Some(merge(index, self.variable(index), self.argument_starts(index + 1)))
                    }
                    _ if FUNCTIONS.contains(&call) && !is_payload => {
                        let result = self.objects.get(index + 2).copied();
                        Some(merge(index, result, self.argument_starts(index + 1)))
                    }
                    _ => None,
                },
                _ => None,
            });
        }
        merges
    }
}
