//! Variables in values: Compose's `${NAME:-default}` and Spring's `${name:default}`.

use std::collections::BTreeMap;

/// No setting that we read needs more, and variables can refer to each other without end.
const MAX_LOOKUPS: u32 = 32;
pub const MAX_LENGTH: usize = 512;

pub const UNRESOLVED: &str = "Its value comes from a variable that these files do not define, so a \
    check tries several. Write the value in its place.";

pub const UNREAD: &str = "Its value cannot be worked out from these files, so a check tries \
    several. Write the plain value here, or give it as an assumption.";

/// Stands for a value that a call decides, where no file has that call.
pub const UNSEEN: &str = "${call}";

pub type Variables = BTreeMap<String, String>;

/// As Compose and the shell expand it. `None` if a variable has neither value nor default.
pub fn shell(text: &str, variables: &Variables) -> Option<String> {
    expand_shell(text, variables, &mut { MAX_LOOKUPS })
}

fn expand_shell(text: &str, variables: &Variables, budget: &mut u32) -> Option<String> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        *budget = budget.checked_sub(1).filter(|_| expanded.len() <= MAX_LENGTH)?;
        expanded += before;
        if let Some(after) = after.strip_prefix('$') {
            expanded.push('$');
            rest = after;
            continue;
        }
        let body;
        (body, rest) = match after.strip_prefix('{') {
            Some(after) => braced(after)?,
            None => after.split_at(after.find(|c| !in_name(c)).unwrap_or(after.len())),
        };
        let (name, modifier) = body.split_at(body.find(|c| !in_name(c)).unwrap_or(body.len()));
        // The caller gives `$2`, so its default says little.
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let value = variables.get(name).filter(|value| value.len() <= MAX_LENGTH);
        let value = value.filter(|value| !(modifier.starts_with(':') && value.is_empty()));
        let modifier = modifier.strip_prefix(':').unwrap_or(modifier);
        expanded += &match (modifier.split_at_checked(1), value) {
            (Some(("-" | "=", other)), None) | (Some(("+", other)), Some(_)) => {
                expand_shell(other, variables, budget)?
            }
            (Some(("+", _)), None) => String::new(),
            (_, value) => value?.clone(),
        };
    }
    Some(expanded + rest)
}

/// As Spring expands it: a variable's value may hold placeholders too.
pub fn spring(text: &str, lookup: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    expand_spring(text, lookup, &mut { MAX_LOOKUPS })
}

fn expand_spring(
    text: &str,
    lookup: &dyn Fn(&str) -> Option<String>,
    budget: &mut u32,
) -> Option<String> {
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("${") {
        *budget = budget.checked_sub(1).filter(|_| expanded.len() <= MAX_LENGTH)?;
        let body;
        (body, rest) = braced(after)?;
        let (name, default) = body.split_once(':').map_or((body, None), |(n, d)| (n, Some(d)));
        let value = lookup(name.trim()).or(default.map(String::from))?;
        expanded += before;
        expanded += &expand_spring(&value, lookup, budget)?;
    }
    Some(expanded + rest)
}

/// Splits at the brace that closes one already open.
fn braced(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    let end = text.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

/// Whether a value still waits for a variable, a template or a build to fill it in.
pub fn is_open(value: &str) -> bool {
    let wrapped =
        |open, close| value.len() > 2 && value.starts_with(open) && value.ends_with(close);
    value.starts_with('$')
        || ["${", "{{", "<%", "#{", "%("].iter().any(|sign| value.contains(sign))
        || wrapped('@', '@')
        || wrapped('%', '%')
        || wrapped('<', '>')
}
