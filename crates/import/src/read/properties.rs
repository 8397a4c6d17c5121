//! Java's `.properties` syntax, as `Properties.load` reads it, and `.env` files.
//!
//! The `java-properties` crate decodes bytes its own way, and knows nothing of Spring's `#---`.

use super::Part;
use crate::facts::Entry;
use crate::names::{self, Scope};

const BLANKS: [char; 3] = [' ', '\t', '\u{c}'];

/// The entries of each document. Spring starts a new one at `#---`, which to Java is a comment.
pub fn documents(part: Part) -> Vec<Vec<Entry>> {
    let (mut documents, mut entries) = (Vec::new(), Vec::new());
    let mut lines = part.text.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        if matches!(line.trim_end(), "#---" | "!---") {
            documents.push(std::mem::take(&mut entries));
        }
        let mut line = line.trim_start_matches(BLANKS);
        if line.is_empty() || line.starts_with(['#', '!']) {
            continue;
        }
        let mut logical = String::new();
        while (line.len() - line.trim_end_matches('\\').len()) % 2 == 1 {
            logical.push_str(&line[..line.len() - 1]);
            line = lines.next().map_or("", |(_, next)| next.trim_start_matches(BLANKS));
        }
        logical.push_str(line);
        let (key, value) = split(&logical);
        entries.push(Entry::new(&unescape(key), &unescape(value), part.place(index)));
    }
    documents.push(entries);
    documents
}

/// The key ends at the first unescaped `=`, `:` or blank.
fn split(line: &str) -> (&str, &str) {
    let mut escaped = false;
    let end = line.find(|c| {
        let ends = !escaped && (c == '=' || c == ':' || BLANKS.contains(&c));
        escaped = !escaped && c == '\\';
        ends
    });
    let (key, rest) = line.split_at(end.unwrap_or(line.len()));
    let rest = rest.trim_start_matches(BLANKS);
    (key, rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches(BLANKS))
}

fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            plain.push(c);
            continue;
        }
        plain.extend(chars.next().map(|escaped| {
            match escaped {
                't' => '\t',
                'n' => '\n',
                'r' => '\r',
                'f' => '\u{c}',
                'u' => u32::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16)
                    .ok()
                    .and_then(char::from_u32)
                    .unwrap_or(char::REPLACEMENT_CHARACTER),
                other => other,
            }
        }));
    }
    plain
}

/// Whether the entries read as a properties file does, and not as code, TOML or prose does.
pub fn are_plausible(entries: &[&Entry]) -> bool {
    let is_plain = |entry: &Entry| {
        let in_key = |c: char| c.is_ascii_alphanumeric() || "._-[]%>".contains(c);
        entry.key.trim_start_matches('%').starts_with(char::is_alphabetic)
            && entry.key.chars().all(in_key)
            && !entry.value.starts_with(['"', '\'', '{', '('])
            && !entry.value.trim_end().ends_with([',', '{', '(', ')'])
    };
    let odd = entries.iter().filter(|entry| !is_plain(entry)).count();
    // Terraform's heredocs can be longer than the code around them.
    let opens_block = |entry: &&Entry| entry.value.starts_with("<<") || entry.value.ends_with('{');
    // Go sets Sarama's fields on lines that would pass as properties.
    let is_go = |entry: &&Entry| entry.value.contains("sarama.");
    odd * 4 <= entries.len()
        && !entries.iter().any(|entry| opens_block(entry) || is_go(entry) || is_prose(entry))
}

/// Whether the line has words around a setting, which Java's rules would take for part of a key or
/// a value. Even one such line must not be lost among plain ones.
fn is_prose(entry: &Entry) -> bool {
    let is_setting = |name: &str| Scope::ALL.iter().any(|scope| names::is_modelled(*scope, name));
    let value = entry.value.split('#').next().unwrap_or_default();
    let line = format!("{} = {value}", entry.key);
    let in_name = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    // Any other key's value is its own affair, as that of `sasl.jaas.config` is.
    let is_key = entry.key.contains('.')
        && entry.key.starts_with(char::is_alphabetic)
        && entry.key.chars().all(in_name);
    if is_key && !is_setting(&entry.key) {
        return false;
    }
    let before_signs = line.rsplit(['=', ':', '＝', '：']).skip(1);
    let mut given = before_signs.filter_map(|it| it.trim_end().rsplit(|c| !in_name(c)).next());
    given.any(|name| {
        name != entry.key && is_setting(name.trim_start_matches(|c: char| !c.is_alphabetic()))
    }) || is_setting(&entry.key) && !entry.key.ends_with(".id") && !value.is_ascii()
}

/// What the file mostly puts between a key and its value.
pub fn separator(text: &str) -> &'static str {
    let count = |separator: &str| {
        let follows_key = |line: &&str| {
            line.trim_start_matches(|c: char| c.is_alphanumeric() || "._-".contains(c))
                .starts_with(separator)
        };
        text.lines().filter(follows_key).count()
    };
    [": ", " = ", "="].into_iter().max_by_key(|separator| count(separator)).unwrap_or("=")
}

/// The variables of a file that holds nothing else.
pub fn dotenv(part: Part) -> Option<Vec<Entry>> {
    let is_dotenv = part.base_name().starts_with(".env");
    let mut entries = Vec::new();
    for (index, line) in part.text.lines().enumerate() {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let pair = line.strip_prefix("export ").unwrap_or(line).split_once('=');
        let in_name = |b: u8| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_';
        let (name, value) = match pair.map(|it| (it.0.trim(), it.1)) {
            Some(pair) if pair.0.bytes().all(in_name) => pair,
            // Its name says what it is, whatever else it holds.
            _ if is_dotenv => continue,
            _ => return None,
        };
        let value = value.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']);
        entries.push(Entry::new(name, value, part.place(index)));
    }
    Some(entries).filter(|entries| !entries.is_empty())
}
