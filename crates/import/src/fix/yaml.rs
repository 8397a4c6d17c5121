//! Adds a key to YAML by its indentation alone, so that it also works inside a pasted session or a
//! ConfigMap, where the file as a whole is not the document.

use super::text::{Site, Splice};
use crate::names::letters;

fn margin(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

pub fn without_comment(line: &str) -> &str {
    let starts = ["#", "//"].into_iter().flat_map(|sign| line.match_indices(sign));
    let starts = starts.map(|it| it.0).filter(|at| *at == 0 || line[..*at].ends_with([' ', '\t']));
    line[..starts.min().unwrap_or(line.len())].trim_end()
}

fn is_blank(line: &str) -> bool {
    without_comment(line).is_empty() && !is_boundary(line)
}

/// Where another document or another pasted file begins.
fn is_boundary(line: &str) -> bool {
    ["---", "#---", "```", "$ ", "==> "].iter().any(|sign| line.starts_with(sign))
}

pub fn is_item(line: &str) -> bool {
    line.trim_start().starts_with("- ")
}

/// The line's key, and what follows it apart from an anchor.
pub fn key(line: &str) -> Option<(&str, &str)> {
    let line = without_comment(line).trim_start();
    let (key, rest) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
    let rest = rest.trim();
    let rest = rest.strip_prefix('&').map_or(rest, |it| it.split_once(' ').unwrap_or_default().1);
    Some((key.trim().trim_matches(['"', '\'']), rest))
}

/// The lines of the map or the list that the site's line is in.
pub fn siblings(site: Site<'_>) -> impl DoubleEndedIterator<Item = Site<'_>> {
    let (own, is_list) = (margin(site.line()), is_item(site.line()));
    let is_outside = |line: &String| {
        let is_lists_key = is_list && margin(line) == own && !is_item(line);
        !is_blank(line) && (is_boundary(line) || margin(line) < own || is_lists_key)
    };
    let start = site.lines[..site.index].iter().rposition(is_outside).map_or(0, |it| it + 1);
    let length = site.lines[start..].iter().position(is_outside);
    let all = (start..length.map_or(site.lines.len(), |it| start + it)).map(move |it| site.at(it));
    all.filter(move |it| {
        margin(it.line()) == own && !is_blank(it.line()) && is_item(it.line()) == is_list
    })
}

/// One past the last line of the entry that starts at the site.
pub fn end(site: Site) -> usize {
    let own = margin(site.line());
    let opens = !is_item(site.line()) && key(site.line()).is_some_and(|it| it.1.is_empty());
    let mut end = site.index + 1;
    for (index, line) in site.lines.iter().enumerate().skip(end) {
        let is_continued = index == end && site.lines[index - 1].ends_with('\\');
        if is_blank(line) && !is_continued {
            continue;
        }
        if !(is_continued || margin(line) > own || opens && margin(line) == own && is_item(line)) {
            break;
        }
        end = index + 1;
    }
    end
}

pub fn first_child(site: Site<'_>) -> Option<Site<'_>> {
    (site.index + 1..end(site)).map(|it| site.at(it)).find(|it| !is_blank(it.line()))
}

/// The lines that enclose the site's, the innermost first, within its document.
pub fn parents(site: Site<'_>) -> impl Iterator<Item = Site<'_>> {
    let mut inner = margin(site.line()) + usize::from(is_item(site.line()));
    let above = (0..site.index).rev().map(move |index| site.at(index));
    let encloses = move |it: &Site| {
        let column = margin(it.line()) + usize::from(is_item(it.line()));
        let encloses = !is_blank(it.line()) && column < inner;
        inner = if encloses { column } else { inner };
        encloses
    };
    let holds_text = |it: &Site| key(it.line()).is_some_and(|it| it.1.starts_with(['|', '>']));
    let enclosing = above.take_while(|it| !is_boundary(it.line())).filter(encloses);
    enclosing.take_while(move |it| !holds_text(it))
}

/// A line of the document's top map.
pub fn root(site: Site<'_>) -> Site<'_> {
    parents(site).take_while(|it| !is_item(it.line())).last().unwrap_or(site)
}

/// The value to put at the end of a path.
#[derive(Clone, Copy)]
pub enum Leaf<'a> {
    Plain(&'a str),
    /// In a map, it is quoted. A list that is already there gets `- key=value`.
    Variable(&'a str),
    /// `- key=value`.
    Item(&'a str),
}

impl Leaf<'_> {
    fn line(self, key: &str, is_list: bool) -> String {
        match self {
            Self::Plain(value) => format!("{key}: {value}"),
            Self::Variable(value) if !is_list => format!("{key}: \"{value}\""),
            Self::Variable(value) | Self::Item(value) => format!("- {key}={value}"),
        }
    }
}

/// Ways to add `path` to the map that `member` is in. Keys that are there are followed, whether
/// nested or dotted, and never repeated.
pub fn put(member: Site, path: &[&str], leaf: Leaf) -> Vec<Splice> {
    let follows = |site| {
        let name = letters(key(Site::line(site))?.0);
        let length = (1..=path.len()).find(|it| letters(&path[..*it].concat()) == name)?;
        Some((length, site))
    };
    let Some((length, parent)) = siblings(member).filter_map(follows).max_by_key(|it| it.0) else {
        return append(member, path, leaf);
    };
    let (path, inline) = (&path[length..], key(parent.line()).unwrap_or_default().1);
    match (inline, first_child(parent)) {
        _ if path.is_empty() => Vec::new(),
        ("", Some(child)) => put(child, path, leaf),
        ("", None) => {
            let indent = format!("{}{}", indent(parent), step(parent));
            vec![Splice::insert(parent.index + 1, nested(&indent, step(parent), path, leaf, false))]
        }
        _ => Vec::from_iter(in_flow(parent, inline, path, leaf)),
    }
}

/// The same, for the map that starts on a list item's line.
pub fn put_in_item(item: Site, path: &[&str], leaf: Leaf) -> Vec<Splice> {
    let Some((first, rest)) = key(item.line()).filter(|_| is_item(item.line())) else {
        return Vec::new();
    };
    let inner = format!("{}  ", indent(item));
    match first_child(item) {
        _ if rest.is_empty() || first.contains('{') || first.ends_with(path[0]) => Vec::new(),
        Some(member) => put(member, path, leaf),
        None => vec![Splice::insert(item.index + 1, nested(&inner, step(item), path, leaf, false))],
    }
}

fn append(member: Site, path: &[&str], leaf: Leaf) -> Vec<Splice> {
    let is_list = is_item(member.line());
    let fits = !is_list || path.len() == 1 && !matches!(leaf, Leaf::Plain(_));
    let Some(last) = siblings(member).rfind(|it| fits && (is_list || key(it.line()).is_some()))
    else {
        return Vec::new();
    };
    let is_dotted = |it: &Site| {
        key(it.line())
            .and_then(|it| it.0.strip_prefix(path[0]))
            .is_some_and(|it| it.starts_with('.'))
    };
    let (last, lines) = match siblings(member).rfind(is_dotted).filter(|_| path.len() > 1) {
        Some(alike) => (alike, nested(indent(member), "", &[&path.join(".")], leaf, false)),
        None => (last, nested(indent(member), step(member), path, leaf, is_list)),
    };
    vec![Splice::insert(end(last), lines.clone()), Splice::insert(last.index, lines)]
}

fn indent(site: Site<'_>) -> &str {
    &site.line()[..margin(site.line())]
}

/// One level of indentation, as the document has it.
fn step(site: Site<'_>) -> &str {
    let step =
        |top| indent(first_child(top)?).get(margin(top.line())..).filter(|it| !it.is_empty());
    siblings(root(site)).find_map(step).unwrap_or("  ")
}

fn nested(indent: &str, step: &str, path: &[&str], leaf: Leaf, is_list: bool) -> Vec<String> {
    let line = |(depth, key): (usize, &&str)| {
        let text =
            if depth + 1 == path.len() { leaf.line(key, is_list) } else { format!("{key}:") };
        format!("{indent}{}{text}", step.repeat(depth))
    };
    path.iter().enumerate().map(line).collect()
}

/// Into `{...}` or `[]` on the parent's own line.
fn in_flow(parent: Site, flow: &str, mut path: &[&str], leaf: Leaf) -> Option<Splice> {
    let line = parent.line();
    let mut start = line.find(flow)? + 1;
    if let ("[]", [key], Leaf::Variable(value) | Leaf::Item(value)) = (flow, path, leaf) {
        let line = format!("{}{key}={value}{}", &line[..start], &line[start..]);
        return Some(Splice::replace(parent.index, line));
    }
    (flow.starts_with('{') && flow.ends_with('}') && !matches!(leaf, Leaf::Item(_)))
        .then_some(())?;
    while let [key, rest @ ..] = path
        && let Some(at) = line[start..].find(&format!("{key}: {{"))
    {
        (start, path) = (start + at + key.len() + ": {".len(), rest);
    }
    let (key, parents) = path.split_last().filter(|_| !line[start..].contains(path[0]))?;
    let entry =
        parents.iter().rfold(leaf.line(key, false), |inner, key| format!("{key}: {{{inner}}}"));
    let rest = line[start..].trim_start();
    let comma = if rest.starts_with('}') { "" } else { ", " };
    Some(Splice::replace(
        parent.index,
        format!("{}{entry}{comma}{rest}", &line[..line.len() - rest.len()]),
    ))
}
