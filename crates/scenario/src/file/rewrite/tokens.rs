//! What takes TOML's tokens, because the same characters could be inside a string.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The fewest characters of an integer above i64, as in `0x8000000000000000`.
const LONG_NUMBER: usize = 18;
// A noncharacter tells these quotes from the user's own.
const OPEN: &str = "'\u{FFFF}";
const CLOSE: &str = "\u{FFFF}'";

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, &str)> {
    Source::new(text)
        .lex()
        .map(|token| (token.kind(), &text[token.span().start()..token.span().end()]))
}

/// Each from its `#` to the end of its line.
pub(super) fn comments(text: &str) -> Vec<&str> {
    tokens(text).filter(|(kind, _)| *kind == TokenKind::Comment).map(|(_, text)| text).collect()
}

/// Quotes values that `toml_edit` might refuse as too large, such as a 64-bit seed.
pub(super) fn hide_long_numbers(text: &str) -> String {
    let mut hidden = String::new();
    let mut is_value = false;
    for (kind, token) in tokens(text) {
        if is_value && kind == TokenKind::Atom && token.len() >= LONG_NUMBER {
            hidden.extend([OPEN, token, CLOSE]);
        } else {
            hidden.push_str(token);
        }
        is_value = kind == TokenKind::Equals || (is_value && kind == TokenKind::Whitespace);
    }
    hidden
}

pub(super) fn show_long_numbers(text: &str) -> String {
    text.replace(OPEN, "").replace(CLOSE, "")
}
