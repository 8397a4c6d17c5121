//! As much of Terraform's syntax as holds constant values. Any other expression is `Unknown`.
//!
//! The `hcl-edit` crate recurses without a limit, so deeply nested input would end the process.

use crate::Place;
use crate::read::Part;

const MAX_DEPTH: usize = 16;

#[derive(Clone)]
pub enum Expr {
    Unknown,
    /// A string, a number or a boolean, and where its text begins.
    Text(String, Place),
    /// Such as `var.zones[0]`, step by step.
    Reference(Vec<String>),
    List(Vec<Expr>),
    /// An object, or the body of a block.
    Map(Vec<Item>),
    Call(String, Vec<Expr>),
}

/// An attribute or a block.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub labels: Vec<String>,
    pub at: Place,
    pub last_line: u32,
    pub value: Expr,
}

impl Expr {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text, _) = self { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Item] {
        if let Self::Map(items) = self { items } else { &[] }
    }

    pub fn get(&self, name: &str) -> Option<&Item> {
        self.items().iter().rfind(|item| item.name == name)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Heredoc(&'a str),
    Sign(char),
}

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: Kind<'a>,
    /// From 0.
    line: usize,
}

/// The blocks and attributes at the top. `None` if quotes or brackets do not match.
pub fn file(part: Part) -> Option<Vec<Item>> {
    let tokens = tokens(part.text)?;
    Some(split(&tokens)?.into_iter().filter_map(|it| item(part, it, 0)).collect())
}

/// What stands inside `${...}`.
pub fn expression(part: Part) -> Expr {
    tokens(part.text).map_or(Expr::Unknown, |tokens| expr(part, &tokens, 0))
}

fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 0);
    let in_word = |c: char| c.is_alphanumeric() || "._-".contains(c);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str| rest.find(end).unwrap_or(rest.len());
        let (kind, length) = match first {
            ' ' | '\t' => (None, 1),
            _ if first == '#' || rest.starts_with("//") => (None, until("\n")),
            _ if rest.starts_with("/*") => (None, rest.find("*/")? + 2),
            _ if rest.starts_with("<<") => heredoc(rest)?,
            '"' => quoted(rest)?,
            _ if in_word(first) => {
                let length = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
                (Some(Kind::Word(&rest[..length])), length)
            }
            _ => (Some(Kind::Sign(first)), first.len_utf8()),
        };
        tokens.extend(kind.map(|kind| Token { kind, line }));
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    Some(tokens)
}

fn heredoc(text: &str) -> Option<(Option<Kind<'_>>, usize)> {
    let (marker, body) = text.split_once('\n')?;
    let (marker, mut length) = (marker.trim_start_matches(['<', '-']).trim(), 0);
    for line in body.split_inclusive('\n') {
        if line.trim() == marker {
            let end = text.len() - body.len() + length + line.trim_end().len();
            return Some((Some(Kind::Heredoc(&body[..length])), end));
        }
        length += line.len();
    }
    None
}

/// A quote inside `${...}` does not end the string.
fn quoted(text: &str) -> Option<(Option<Kind<'_>>, usize)> {
    let (mut depth, mut before) = (0, ' ');
    let end = 1 + text[1..].find(|c| {
        let ends = c == '"' && depth == 0 && before != '\\';
        depth +=
            i32::from(c == '{' && (depth > 0 || before == '$')) - i32::from(c == '}' && depth > 0);
        before = if before == '\\' { ' ' } else { c };
        ends
    })?;
    Some((Some(Kind::Quoted(&text[1..end])), end + 1))
}

/// Splits at the commas and line ends that are outside brackets.
fn split<'a, 't>(tokens: &'t [Token<'a>]) -> Option<Vec<&'t [Token<'a>]>> {
    let (mut depth, mut is_balanced) = (0, true);
    let pieces = tokens.split(|token| {
        let Kind::Sign(sign) = token.kind else { return false };
        depth += i32::from("([{".contains(sign)) - i32::from(")]}".contains(sign));
        is_balanced &= depth >= 0;
        depth == 0 && matches!(sign, ',' | '\n')
    });
    let pieces = pieces.filter(|piece| !piece.is_empty()).collect();
    (is_balanced && depth == 0).then_some(pieces)
}

fn name(token: &Token) -> Option<String> {
    match token.kind {
        Kind::Word(text) | Kind::Quoted(text) => Some(text.into()),
        _ => None,
    }
}

fn item(part: Part, tokens: &[Token], depth: usize) -> Option<Item> {
    let (first, rest) = tokens.split_first()?;
    let labels: Vec<String> = rest.iter().map_while(name).collect();
    let value = match rest.get(labels.len())?.kind {
        Kind::Sign('=' | ':') if labels.is_empty() => &rest[1..],
        Kind::Sign('{') => &rest[labels.len()..],
        _ => return None,
    };
    let (at, last_line) = (part.place(first.line), part.place(tokens.last()?.line).line);
    Some(Item { name: name(first)?, labels, at, last_line, value: expr(part, value, depth + 1) })
}

fn expr(part: Part, tokens: &[Token], depth: usize) -> Expr {
    use Kind::{Heredoc, Quoted, Sign, Word};
    let kinds: Vec<Kind> = tokens.iter().map(|token| token.kind).collect();
    let text =
        |text: &str, below| Some(Expr::Text(text.into(), part.place(tokens[0].line + below)));
    let inside = |start: usize| {
        let pieces = split(&tokens[start..tokens.len() - 1])?;
        Some(pieces).filter(|it| it.first().is_none_or(|first| first[0].kind != Word("for")))
    };
    let list =
        |start| Some(inside(start)?.into_iter().map(|it| expr(part, it, depth + 1)).collect());
    let known = match kinds[..] {
        _ if depth > MAX_DEPTH => None,
        [Quoted(string)] => text(&string.replace("\\n", "\n"), 0),
        [Heredoc(body)] => text(body, 1),
        [Word(word)]
            if word.parse::<i64>().is_ok() || matches!(word, "true" | "false" | "null") =>
        {
            text(word, 0)
        }
        [Sign('['), .., Sign(']')] => list(1).map(Expr::List),
        [Sign('{'), .., Sign('}')] => inside(1)
            .and_then(|it| it.into_iter().map(|it| item(part, it, depth)).collect())
            .map(Expr::Map),
        [Word(function), Sign('('), .., Sign(')')] => {
            list(2).map(|it| Expr::Call(function.into(), it))
        }
        [Word(_), ..] => steps(&kinds).map(Expr::Reference),
        _ => None,
    };
    known.unwrap_or(Expr::Unknown)
}

fn steps(mut kinds: &[Kind]) -> Option<Vec<String>> {
    use Kind::{Quoted, Sign, Word};
    let mut steps = Vec::new();
    loop {
        kinds = match kinds {
            [] => return Some(steps),
            [Word(path), rest @ ..] if steps.is_empty() != path.starts_with('.') => {
                steps.extend(path.split('.').filter(|it| !it.is_empty()).map(String::from));
                rest
            }
            [Sign('['), Quoted(key) | Word(key @ ("0" | "1" | "2")), Sign(']'), rest @ ..] => {
                steps.push(key.to_string());
                rest
            }
            _ => return None,
        };
    }
}

/// The blocks and attributes of a text that looks like Terraform.
pub fn parse(part: Part) -> Vec<Item> {
    let opens = |line: &str| {
        ["resource \"", "variable \"", "module \"", "locals {"]
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    };
    let is_terraform = part.base_name().ends_with(".tfvars") || part.text.lines().any(opens);
    is_terraform.then(|| file(part)).flatten().unwrap_or_default()
}

/// Where the module that a block calls is kept.
pub fn source(block: &Item) -> Option<&str> {
    block.value.get("source").filter(|_| block.name == "module")?.value.text()
}
