//! The value of an expression in source code, where it can be told without running it.

use super::tokens::{Kind, Token};
use crate::placeholder;

/// Stands for a value that only the running program knows.
pub const UNKNOWN: &str = "${expression}";
const MAX_TOKENS: usize = 24;

/// Calls that only change a value's type.
const CASTS: &[&str] = &[
    "Boolean.toString",
    "Integer.toString",
    "Long.toString",
    "String.valueOf",
    "int",
    "str",
    "tostring",
];

/// Client libraries' constants, by their last word in lower case.
const CONSTANTS: &[(&str, &str)] = &[
    ("waitforall", "all"),
    ("requireall", "all"),
    ("waitforlocal", "1"),
    ("requireone", "1"),
    ("leader", "1"),
    ("noresponse", "0"),
    ("requirenone", "0"),
    ("offsetoldest", "earliest"),
    ("offsetnewest", "latest"),
    ("cooperativesticky", "cooperative-sticky"),
    ("readcommitted", "read_committed"),
    ("readuncommitted", "read_uncommitted"),
];

/// The expression that `tokens` starts with, as Kafka would be given it.
pub fn evaluate(tokens: &[Token]) -> String {
    let mut depth = 0;
    let inside = |kind: &Kind| {
        depth += i32::from(*kind == Kind::Sign('(')) - i32::from(*kind == Kind::Sign(')'));
        depth > 0
            || depth == 0 && !matches!(kind, Kind::EndOfLine | Kind::Sign(',' | ';' | '}' | ']'))
    };
    let kinds: Vec<Kind> =
        tokens.iter().take(MAX_TOKENS).map(|token| token.kind).take_while(inside).collect();
    constant(&kinds).unwrap_or_else(|| UNKNOWN.into())
}

fn constant(kinds: &[Kind]) -> Option<String> {
    use Kind::{Quoted, Sign, Word};
    match kinds {
        [Word(cast), Sign('('), inner @ .., Sign(')')] if CASTS.contains(cast) => constant(inner),
        [Sign('('), Word("short" | "int" | "long"), Sign(')'), inner @ ..]
        | [Sign('[' | ':'), inner @ ..] => constant(inner),
        // XML's `value="0"/>` and `<value>0</value>`.
        [text @ Quoted(..), Sign('/'), Sign('>'), ..] => constant(&[*text]),
        [Sign('<'), Word("value"), Sign('>'), inner @ ..] => constant(inner),
        [Word(_), Sign('*'), ..] => {
            let factor = |term: &[Kind]| constant(term)?.parse::<i64>().ok();
            let mut terms = kinds.split(|kind| *kind == Sign('*'));
            terms
                .try_fold(1i64, |product, term| product.checked_mul(factor(term)?))
                .map(|n| n.to_string())
        }
        [Word(number), Sign('<'), Sign('<'), Word(bits)] => {
            let factor = 2i64.checked_pow(bits.parse().ok()?)?;
            word_value(number)?.parse::<i64>().ok()?.checked_mul(factor).map(|n| n.to_string())
        }
        [_, Sign('+' | '/' | '%' | '?' | '|' | '^' | '&'), ..]
        | [_, Sign('<'), Sign('<'), ..]
        | [_, Sign('>'), Sign('>'), ..]
        | [_, Word("-" | "if" | "or" | "shl" | "shr"), ..] => None,
        [Quoted(text, _), ..] => placeholder::shell(text, &Default::default()),
        [Word(name), ..] if name.contains("Assignor") || name.contains("Partitioner") => {
            name.split(".class").next().map(String::from)
        }
        [Word(word), ..] => word_value(word),
        _ => None,
    }
}

/// The value of a typed setting that a file names by its constant, as .NET's `"Acks": "Leader"` does.
pub fn named(key: &str, text: &str) -> Option<&'static str> {
    let name = text.to_ascii_lowercase();
    match (key, name.as_str()) {
        ("acks", "none") => Some("0"),
        ("acks", "all") => Some("all"),
        _ => CONSTANTS
            .iter()
            .find(|row| row.0 == name)
            .map(|row| row.1)
            .filter(|_| !key.ends_with(".id")),
    }
}

fn word_value(word: &str) -> Option<String> {
    let word = word.trim_end_matches('.');
    let digits = word.trim_end_matches(['L', 'l']).replace('_', "");
    if digits.parse::<i64>().is_ok() {
        return Some(digits);
    }
    let last = word.rsplit('.').next()?.to_ascii_lowercase();
    let plain = [
        "all",
        "consumer",
        "classic",
        "delete",
        "compact",
        "earliest",
        "false",
        "latest",
        "none",
        "read_committed",
        "read_uncommitted",
        "true",
    ];
    Some(match word {
        "Integer.MAX_VALUE" | "Int.MAX_VALUE" | "Int.MaxValue" | "int.MaxValue"
        | "math.MaxInt32" => i32::MAX.to_string(),
        "Long.MAX_VALUE" | "Long.MaxValue" => i64::MAX.to_string(),
        "Acks.None" => "0".into(),
        "None" | "null" | "nil" => "null".into(),
        _ if plain.contains(&last.as_str()) => last,
        _ => CONSTANTS.iter().find(|row| row.0 == last)?.1.into(),
    })
}
