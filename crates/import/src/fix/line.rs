//! One line that gives a setting: how to change its value, and how to write another like it.

use super::text::{Site, Splice};
use super::yaml;

/// A longer line is generated or minified, and too long to show.
const MAX_LENGTH: usize = 400;
const QUOTES: [char; 3] = ['"', '\'', '`'];
const SEPARATORS: [&str; 9] = ["=>", "->", ":=", "=", ":", ",", "(", "to ", "value="];
/// Calls that add one setting to a map, and so can be repeated.
const SETTERS: [&str; 7] =
    [".put(", ".setProperty(", ".config(", ".Set(", ".SetKey(", ".set(", "["];

/// How values are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// Properties, YAML and command lines, where a value needs no quotes.
    Plain,
    /// YAML whose reader wants a string even for a number.
    Strings,
    /// JSON and source code, where a word without these quotes is a variable.
    Quoted(char),
    /// The same in a Python dictionary, where a flag is `True` or `False`.
    PythonKeys(char),
    /// Python's keyword arguments.
    Python,
    /// Source code with a library's own constants. The value is given as it is to be written.
    Typed,
    /// `acks=1` in a text that may be prose or code.
    Unsure,
}

/// A line, cut up around one key and its value. A value's quotes are in `between` and `after`.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: &'a str,
    pub key: &'a str,
    between: &'a str,
    pub value: &'a str,
    after: &'a str,
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || "._-".contains(c)
}

impl<'a> Pair<'a> {
    /// In nested YAML the line has only the end of `spelt`.
    pub fn find(line: &'a str, spelt: &str) -> Option<Self> {
        let cuts = spelt.match_indices(['.', '[']).map(|(at, sign)| at + usize::from(sign == "."));
        let names = [0].into_iter().chain(cuts).map(|start| &spelt[start..]);
        let mut names = names.filter(|name| !name.is_empty() && line.len() <= MAX_LENGTH);
        names.find_map(|name| {
            line.match_indices(name).find_map(|(start, key)| Self::at(line, start, key.len()))
        })
    }

    /// The pair that the line starts with.
    pub fn first(line: &'a str) -> Option<Self> {
        let rest = without_lead(line).trim_start_matches(QUOTES);
        let length = rest.find(|c| !in_word(c) && !"[]%".contains(c)).filter(|it| *it > 0)?;
        Self::at(line, line.len() - rest.len(), length)
    }

    fn at(line: &'a str, start: usize, length: usize) -> Option<Self> {
        let (before, rest) = line.split_at(start);
        let (key, tail) = rest.split_at(length);
        let starts_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        ((starts_word || before.ends_with("-D")) && !tail.starts_with(in_word)).then_some(())?;
        let closed = tail.trim_start_matches(QUOTES).trim_start_matches(']');
        let spaced = closed.trim_start();
        let separated = SEPARATORS.iter().find_map(|sign| spaced.strip_prefix(sign));
        let rest = separated.or((spaced.len() < closed.len()).then_some(spaced))?.trim_start();
        let quote = rest.chars().next().filter(|c| QUOTES.contains(c));
        let (between, rest) = tail.split_at(tail.len() - rest.len() + usize::from(quote.is_some()));
        let end = match quote {
            Some(quote) => rest.find(quote)?,
            None if rest.starts_with("${") => rest.find('}')? + 1,
            None => rest.find(|c| !in_word(c) && c != '$').unwrap_or(rest.len()),
        };
        let (value, after) = rest.split_at(end);
        Some(Self { before, key, between, value, after })
    }

    fn quote(self) -> Option<char> {
        self.between.chars().last().filter(|c| QUOTES.contains(c))
    }

    /// The quote around the key alone, as in JSON.
    pub fn key_quote(self) -> Option<char> {
        self.between.chars().next().filter(|c| QUOTES.contains(c))
    }

    fn with(self, value: &str) -> String {
        [self.before, self.key, self.between, value, self.after].concat()
    }

    /// The line with another value. `None` if the old one is only the start of an expression.
    pub fn replaced(self, value: &str, notation: Notation) -> Option<String> {
        if self.quote().is_some() {
            let goes_on = self.after[1..].trim_start().starts_with(['+', '.', '%']);
            return (!goes_on).then(|| self.with(value));
        }
        let goes_on = self.after.trim_start().starts_with(['(', '[', '*', '+', '?', '|', '<', ':']);
        (!goes_on && !self.value.is_empty()).then_some(())?;
        let is_flag = |text: &str| ["true", "false"].contains(&text.to_ascii_lowercase().as_str());
        let value = match notation {
            _ if is_flag(value) && is_flag(self.value) => match self.value {
                "True" | "False" => python(value),
                "TRUE" | "FALSE" => value.to_ascii_uppercase(),
                _ => value.into(),
            },
            _ if value.parse::<i64>().is_ok() => value.into(),
            Notation::PythonKeys(_) if is_flag(value) => python(value),
            Notation::Quoted(quote) | Notation::PythonKeys(quote) => {
                format!("{quote}{value}{quote}")
            }
            Notation::Python => python(value),
            // The one spelling that needs no quotes in any language.
            Notation::Unsure if value == "all" => "-1".into(),
            Notation::Unsure if self.value.contains(|c: char| !c.is_lowercase()) => return None,
            Notation::Strings if is_flag(value) && self.between.contains(':') => {
                format!("\"{value}\"")
            }
            _ => value.into(),
        };
        Some(self.with(&value))
    }

    /// A properties line with just the value, under any comment that was after it.
    pub fn mended(self, value: &str) -> Vec<String> {
        let comment = self.after.split_once('#').or(self.after.split_once("//"));
        let comment = comment.map(|(_, words)| format!("{}#{words}", self.before));
        let line = [self.before, self.key, self.between.trim_end_matches(QUOTES), value].concat();
        comment.into_iter().chain([line]).collect()
    }

    /// The name in `${NAME}`, `${NAME:-3}` or `${name:3}`, and the line with another default.
    pub fn variable(self, value: &str) -> Option<(&'a str, Option<String>)> {
        let body = self.value.strip_prefix("${")?.strip_suffix('}')?;
        let (name, default) = body.split_once(':').unwrap_or((body, ""));
        // Spring's `${acks:-1}` looks like the shell's `${ACKS:-1}`. The proof tells them apart.
        let sign = if default.starts_with('-') { ":-" } else { ":" };
        let line = self.with(&format!("${{{name}{sign}{value}}}"));
        Some((name, (!default.is_empty()).then_some(line)))
    }

    /// Ways to add a setting beside this one, which is on the site's line, the neatest first.
    pub fn beside(self, site: Site, key: &str, value: &str, notation: Notation) -> Vec<Splice> {
        let is_taken = |line: &str| Pair::first(line).is_some_and(|it| it.key == key);
        if yaml::siblings(site).any(|it| is_taken(it.line())) || site.line().contains(key) {
            return Vec::new();
        }
        let lead = self.before.trim_end_matches(QUOTES);
        let key_quote = &self.before[lead.len()..];
        let is_constant = self.key.ends_with("_CONFIG") && key_quote.is_empty();
        let key = if is_constant { format!("\"{key}\"") } else { key.into() };
        // In `- "A=1"` the quotes are around the whole pair.
        let closer = if self.key_quote().is_some() { "" } else { key_quote };
        let pair = format!("{key_quote}{key}{}{closer}", self.assignment(value, notation));
        match without_lead(lead) {
            "" => self.as_entry(site, &format!("{lead}{pair}"), notation),
            "--config " | "--override " | "-D" | "--" if !site.line().ends_with('\\') => {
                let (line, continued) = (format!("{lead}{pair}"), is_continuation(site));
                vec![Splice::insert(site.index, vec![line + if continued { " \\" } else { "" }])]
            }
            "--config " | "--override " | "-D" | "--" => {
                vec![Splice::insert(site.index + 1, vec![format!("{lead}{pair} \\")])]
            }
            call if is_setter(call) => Vec::from_iter(as_statement(site, lead, &pair)),
            _ => Vec::from_iter(
                self.inline(lead, &pair, notation).map(|it| Splice::replace(site.index, it)),
            ),
        }
    }

    /// What follows a key to give it the value.
    fn assignment(self, value: &str, notation: Notation) -> String {
        // Padding lines up the old keys, and would not line up this one.
        let mut between = self.between.to_owned();
        while between.contains("  ") {
            between = between.replace("  ", " ");
        }
        let bare = &between[..between.len() - usize::from(self.quote().is_some())];
        let bare = if bare == ":" && self.value.is_empty() { ": " } else { bare };
        let is_map = bare.contains(':');
        let is_literal = value.parse::<i64>().is_ok() || value.parse::<bool>().is_ok();
        let quote = match notation {
            Notation::Python => return format!("{bare}{}", python(value)),
            Notation::Typed if is_literal || !is_map => None,
            Notation::Typed => Some('"'),
            Notation::PythonKeys(_) if value.parse::<bool>().is_ok() => {
                return format!("{bare}{}", python(value));
            }
            Notation::Quoted(quote) | Notation::PythonKeys(quote) => self.quote().or(Some(quote)),
            Notation::Strings if [self.value, value].iter().all(|it| it.parse::<i64>().is_ok()) => {
                self.quote()
            }
            Notation::Strings if is_map => self.quote().or(Some('"')),
            _ => self.quote(),
        };
        let quote = quote.map(String::from).unwrap_or_default();
        format!("{bare}{quote}{value}{quote}")
    }

    /// For a pair that has its line to itself.
    fn as_entry(self, site: Site, line: &str, notation: Notation) -> Vec<Splice> {
        let is_code = matches!(
            notation,
            Notation::Quoted(_) | Notation::PythonKeys(_) | Notation::Python | Notation::Typed
        );
        let ending = yaml::without_comment(site.line()).chars().last();
        let above = site.lines[..site.index].iter().map(|it| yaml::without_comment(it));
        let opener = above.rev().find(|it| !it.is_empty()).and_then(|it| it.chars().last());
        let is_hcl = is_code
            && self.between.trim_matches(QUOTES).trim() == "="
            && self.before.ends_with('"');
        let is_statement =
            notation == Notation::Typed && (self.key.contains('.') || ending == Some(';'));
        let may_have_commas =
            is_code || self.between.contains(':') || self.before.ends_with(QUOTES);
        let insert = |index, end| Splice::insert(index, vec![format!("{line}{end}")]);
        let (before, after) = (site.index, if is_code { site.index + 1 } else { yaml::end(site) });
        match (ending, opener) {
            // `Map.of` takes only so many arguments.
            _ if self.between.contains(',') => Vec::new(),
            (Some(';'), _) if is_statement => vec![insert(before, ";")],
            _ if is_statement => vec![insert(before, "")],
            (Some(','), _) if may_have_commas => vec![insert(after, ","), insert(before, ",")],
            (_, Some(',' | '{' | '(' | '[')) if may_have_commas && !is_hcl => {
                vec![insert(before, ",")]
            }
            (Some('+'), _) => Vec::new(),
            _ => vec![insert(after, ""), insert(before, "")],
        }
    }

    /// For a pair among others on one line: in braces, in a call, or after a command's flag.
    fn inline(self, lead: &str, pair: &str, notation: Notation) -> Option<String> {
        let rest = &self.with(self.value)[lead.len()..];
        if let Some(flag) =
            [" --config ", " --override ", " -D", " --"].iter().find(|it| lead.ends_with(*it))
        {
            return Some(format!("{lead}{pair}{flag}{rest}"));
        }
        if ["=\"-D", ": \"-D"].iter().any(|it| lead.ends_with(it)) {
            return Some(format!("{lead}{pair} -D{rest}"));
        }
        let openers: &[char] =
            if notation == Notation::Python { &['(', ','] } else { &['{', '[', ','] };
        let is_in_list = notation == Notation::Python || lead.contains(['{', '[']);
        (lead.trim_end().ends_with(openers) && is_in_list && !self.between.contains(','))
            .then(|| format!("{lead}{pair}, {rest}"))
    }

    /// The line with more arguments after this one.
    pub fn followed_by(self, arguments: &str) -> String {
        let (quote, after) = self.after.split_at(usize::from(self.quote().is_some()));
        Pair { after: &format!("{quote} {arguments}{after}"), ..self }.with(self.value)
    }
}

fn without_lead(line: &str) -> &str {
    let line = line.trim_start();
    ["- ", "* ", "export "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line).trim_start()
}

fn is_setter(call: &str) -> bool {
    SETTERS.iter().filter_map(|it| call.strip_suffix(it)).any(|name| name.chars().all(in_word))
}

fn is_continuation(site: Site) -> bool {
    site.lines[..site.index].last().is_some_and(|line| line.ends_with('\\'))
}

/// Repeats a call or a subscript, unless it goes on over more lines or is the body of an `if`.
fn as_statement(site: Site, lead: &str, pair: &str) -> Option<Splice> {
    let line = yaml::without_comment(site.line());
    let above =
        site.lines[..site.index].last().map_or("", |it| yaml::without_comment(it).trim_start());
    let is_whole = line.matches('(').count() == line.matches(')').count()
        && !line.ends_with([',', '=', '+', '\\']);
    let is_conditional =
        ["if ", "if(", "else", "} else", "elif "].iter().any(|it| above.starts_with(it));
    let closer = if lead.ends_with('(') { ")" } else { "" };
    let end = if line.ends_with(';') { ";" } else { "" };
    (is_whole && !is_conditional && !(lead.trim_start().starts_with('.') && end == ";"))
        .then(|| Splice::insert(site.index + 1, vec![format!("{lead}{pair}{closer}{end}")]))
}

pub fn python(value: &str) -> String {
    match value {
        "true" => "True".into(),
        "false" => "False".into(),
        _ if value.parse::<i64>().is_ok() => value.into(),
        _ => format!("\"{value}\""),
    }
}
