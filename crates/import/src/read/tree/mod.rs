//! YAML and JSON as a tree that remembers its lines, with anchors and merge keys resolved.

mod edits;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::Part;
use crate::facts::Entry;
use crate::{Error, Place};

pub const MAX_DEPTH: usize = 64;
/// Aliases may repeat this much, in bytes of text plus `NODE_WEIGHT` for each node.
pub const MAX_REPEATED: usize = 4 << 20;
const NODE_WEIGHT: usize = 16;
/// What the parser says of a line inside brackets that is not indented enough.
const UNINDENTED: [&str; 2] = ["invalid indentation", "invalid indentation in flow construct"];

/// Cloning shares the contents, so an alias costs nothing until a reader walks it.
#[derive(Clone)]
pub struct Node {
    /// Set where it may be read as part of another file.
    file: Option<Rc<str>>,
    line: u32,
    value: Value,
    weight: usize,
    depth: usize,
    replaces: bool,
}

#[derive(Clone)]
enum Value {
    Null,
    Text(Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<[(Node, Node)]>),
}

impl Node {
    pub fn place(&self, part: Part) -> Place {
        Place { file: self.file.as_deref().unwrap_or(part.file).into(), line: self.line }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Its text. A template's `{{ value }}` is a map to YAML, and gives a text that is still open.
    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Map(pairs) if pairs.iter().any(|it| matches!(it.0.value, Value::Map(_))) => {
                Some("{{ template }}")
            }
            _ => self.text(),
        }
    }

    /// Whether Compose's `!override` or `!reset` keeps it from being merged with an earlier value.
    pub fn replaces(&self) -> bool {
        self.replaces
    }

    /// A map with only the keys that are wanted.
    pub fn retain(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        let pairs =
            self.fields().filter(|it| is_wanted(it.0)).map(|it| (it.1.clone(), it.2.clone()));
        Self { value: Value::Map(pairs.collect()), ..self.clone() }
    }

    /// A map with another value for one key.
    pub fn with(&self, key: &str, value: Self) -> Self {
        let pairs =
            self.fields().map(|it| (it.1.clone(), if it.0 == key { &value } else { it.2 }.clone()));
        Self { value: Value::Map(pairs.collect()), ..self.clone() }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// Each key's text, the key and its value, in file order, duplicates included.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = (&str, &Node, &Node)> {
        let pairs = if let Value::Map(pairs) = &self.value { &pairs[..] } else { &[] };
        pairs.iter().filter_map(|(key, value)| Some((key.text()?, key, value)))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.fields().rfind(|field| field.0 == key).map(|field| field.2)
    }

    pub fn at(&self, path: &[&str]) -> Option<&Node> {
        path.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn text_at(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.text()
    }

    /// A boolean in any spelling of YAML 1.1, which Helm reads.
    pub fn flag_at(&self, path: &[&str]) -> Option<bool> {
        match self.text_at(path)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    pub fn items_at(&self, path: &[&str]) -> &[Node] {
        self.at(path).map_or(&[], Node::items)
    }

    /// A scalar's text, or a list of scalars joined by commas, as Kafka takes lists.
    pub fn joined(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) => Some(text.to_string()),
            Value::List(items) => {
                items.iter().map(Node::text).collect::<Option<Vec<_>>>().map(|all| all.join(","))
            }
            _ => None,
        }
    }

    /// A map's scalars and lists, as settings.
    pub fn settings(&self, part: Part) -> Vec<Entry> {
        let entry = |(name, key, value): (&str, &Node, &Node)| {
            let text = value.joined().or(value.scalar().map(String::from))?;
            Some(Entry::new(name, &text, key.place(part)))
        };
        self.fields().filter_map(entry).collect()
    }

    /// One field of a map. A template's `{{ value }}` is a map to YAML, and gives no text.
    pub fn entry(&self, part: Part, name: &str) -> Option<Entry> {
        let (_, key, value) = self.fields().rfind(|field| field.0 == name)?;
        Some(Entry::new(name, value.text().unwrap_or_default(), key.place(part)))
    }

    /// A file held in a scalar, as in a ConfigMap.
    pub fn embedded<'a>(&'a self, name: &'a str, part: Part<'a>) -> Option<Part<'a>> {
        let text = self.text().filter(|text| text.contains(['\n', '=']))?;
        Some(Part {
            file: self.file.as_deref().unwrap_or(part.file),
            name,
            first_line: self.line,
            text,
        })
    }
}

pub enum Failure {
    /// The text may simply be in another format.
    Syntax(Error),
    Limit(Error),
}

/// The part's documents. If it does not parse, tries once more with common slips mended.
pub fn documents(part: Part) -> Result<Vec<Node>, Failure> {
    match parse_leniently(part) {
        Err(Failure::Syntax(error)) => parse_leniently(Part { text: &repair(part.text), ..part })
            .map_err(|_| Failure::Syntax(error)),
        result => result,
    }
}

/// YAML wants the lines inside brackets indented, but Compose's and Kubernetes' parsers do not.
fn parse_leniently(part: Part) -> Result<Vec<Node>, Failure> {
    let refusal = match parse(part) {
        Err(refusal @ Failure::Syntax(_)) => refusal,
        result => return result,
    };
    let mut text = part.text.to_owned();
    // Each line that is moved costs another pass over the text.
    for _ in 0..(MAX_REPEATED / text.len().max(1)).min(200) {
        let error = Parser::new_from_str(&text).find_map(Result::err);
        let Some(error) = error.filter(|it| UNINDENTED.contains(&it.info())) else { break };
        let above = text.split_inclusive('\n').take(error.marker().line().saturating_sub(1));
        let start = above.map(str::len).sum();
        text.insert_str(start, &" ".repeat(MAX_DEPTH));
    }
    parse(Part { text: &text, ..part }).map_err(|_| refusal)
}

/// Blanks prose above the document, turns indenting tabs into spaces, and
/// defuses Maven's `@name@` tokens, which the build replaces before Spring sees them.
fn repair(text: &str) -> String {
    let opens = |line: &str| {
        let key = line.split_once(':').map_or(" ", |(key, _)| key);
        line.starts_with(['{', '['])
            || line.starts_with("---")
            || !key.trim().contains(' ') && key.starts_with(|c: char| c.is_ascii_lowercase())
    };
    let prose = text.lines().position(opens).unwrap_or(0);
    // A tab's width can be told only if every run of that many spaces has become one.
    let has_run = |spaces: &&str| {
        text.lines().any(|line| {
            line.trim_start_matches('\t').starts_with(*spaces) && !line.trim().is_empty()
        })
    };
    let tab = ["  ", "    "].into_iter().find(|spaces| !has_run(spaces)).unwrap_or("\t");
    let mut mended = "\n".repeat(prose);
    for line in text.lines().skip(prose) {
        let body = line.trim_start_matches([' ', '\t']);

        mended += &line[..line.len() - body.len()].replace('\t', tab);
        mended += &body.replace(":\t", ": ").replace(": @", ": $@");
        mended.push('\n');
    }
    mended
}

struct Open {
    line: u32,
    anchor: usize,
    replaces: bool,
    children: Vec<Node>,
}

fn parse(part: Part) -> Result<Vec<Node>, Failure> {
    let mut documents = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: BTreeMap<usize, Node> = BTreeMap::new();
    let mut repeated = 0;
    for step in Parser::new_from_str(part.text) {
        let (event, span) = step.map_err(|error| match error.info() {
            // The parser looks ahead, and can reach its own limit before we reach ours.
            "recursion limit exceeded" => {
                too_deep(&part.place(error.marker().line().saturating_sub(1)))
            }
            cause => syntax(part, error.marker().line(), cause),
        })?;
        let at = || part.place(span.start.line().saturating_sub(1));
        let line = part.first_line + span.start.line().saturating_sub(1) as u32;
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                (Node { replaces: replaces(tag.as_deref()), ..scalar(&text, style, line) }, anchor)
            }
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                if open.len() == MAX_DEPTH {
                    return Err(too_deep(&at()));
                }
                open.push(Open {
                    line,
                    anchor,
                    replaces: replaces(tag.as_deref()),
                    children: Vec::new(),
                });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, replaces, children }) = open.pop() else { continue };
                (
                    Node { replaces, ..collection(children, event == Event::MappingEnd, line) },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let node = anchors.get(&anchor).cloned();
                let node = node.ok_or_else(|| {
                    syntax(part, span.start.line(), "an alias is inside its own anchor")
                })?;
                repeated += node.weight;
                if repeated > MAX_REPEATED {
                    return Err(Failure::Limit(Error::at(
                        &at(),
                        format!(
                            "YAML aliases expand to more than {} MiB, which is the limit. Give only the part with Kafka's settings.",
                            MAX_REPEATED >> 20
                        ),
                    )));
                }
                (node, 0)
            }
            _ => continue,
        };
        if node.depth > MAX_DEPTH {
            return Err(too_deep(&at()));
        }
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        open.last_mut().map_or(&mut documents, |parent| &mut parent.children).push(node);
    }
    Ok(documents)
}

fn replaces(tag: Option<&Tag>) -> bool {
    tag.is_some_and(|tag| ["override", "reset"].contains(&tag.suffix.as_str()))
}

fn too_deep(at: &Place) -> Failure {
    let message = format!(
        "This is nested more than {MAX_DEPTH} levels deep, which is the limit. Give only the part with Kafka's settings."
    );
    Failure::Limit(Error::at(at, message))
}

fn syntax(part: Part, line: usize, cause: &str) -> Failure {
    let message = format!(
        "This is not valid YAML or JSON: {cause}. Check the indentation, quotes and brackets here and on the line above."
    );
    Failure::Syntax(Error::at(&part.place(line.saturating_sub(1)), message))
}

fn scalar(text: &str, style: ScalarStyle, line: u32) -> Node {
    let is_null =
        style == ScalarStyle::Plain && matches!(text, "" | "~" | "null" | "Null" | "NULL");
    let value = if is_null { Value::Null } else { Value::Text(text.into()) };
    // A block's text starts below its `|`.
    let line = line + u32::from(matches!(style, ScalarStyle::Literal | ScalarStyle::Folded));
    Node { file: None, line, value, weight: NODE_WEIGHT + text.len(), depth: 0, replaces: false }
}

fn collection(children: Vec<Node>, is_map: bool, line: u32) -> Node {
    let weight = NODE_WEIGHT + children.iter().map(|child| child.weight).sum::<usize>();
    let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
    let value = if is_map { Value::Map(merged(&children)) } else { Value::List(children.into()) };
    Node { file: None, line, value, weight, depth, replaces: false }
}

/// A map's own keys win over those of `<<`, and an earlier merged map over a later one.
fn merged(children: &[Node]) -> Rc<[(Node, Node)]> {
    let (merges, own): (Vec<_>, Vec<_>) =
        children.chunks_exact(2).partition(|pair| pair[0].text() == Some("<<"));
    let mut taken: BTreeSet<&str> = own.iter().filter_map(|pair| pair[0].text()).collect();
    let sources = merges.iter().flat_map(|pair| pair[1].items().iter().chain([&pair[1]]));
    let inherited = sources.flat_map(Node::fields).filter(|field| taken.insert(field.0));
    let inherited = inherited.map(|(_, key, value)| (key.clone(), value.clone()));
    inherited.chain(own.iter().map(|pair| (pair[0].clone(), pair[1].clone()))).collect()
}
