//! Splits source code of any usual language into words, strings and signs, without comments.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind<'a> {
    /// A name with its dots, a number or a command's flag.
    Word(&'a str),
    /// What stands between the quotes.
    Quoted(&'a str, char),
    Sign(char),
    EndOfLine,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    /// From 0.
    pub line: u32,
    /// A blank or the start of a line comes before it, so a shell takes it for a new word.
    pub starts_word: bool,
}

impl<'a> Token<'a> {
    pub fn text(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Word(text) | Kind::Quoted(text, _) => Some(text),
            _ => None,
        }
    }
}

pub fn split(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut in_comment = false;
    for (mut rest, line) in text.lines().zip(0..) {
        // Set once a search for a closing quote fails, so that no line is searched twice for it.
        let mut unclosed = Vec::new();
        loop {
            if in_comment {
                let Some((_, after)) = rest.split_once("*/") else { break };
                (rest, in_comment) = (after, false);
            }
            let starts_word = tokens.last().is_none_or(|last: &Token| last.line != line)
                || rest.starts_with([' ', '\t']);
            rest = rest.trim_start();
            let Some(first) = rest.chars().next() else { break };
            if starts_word && (first == '#' || rest.starts_with("//")) {
                break;
            }
            if starts_word && rest.starts_with("/*") {
                (rest, in_comment) = (&rest[2..], true);
                continue;
            }
            let kind;
            (kind, rest) = next(rest, first, &mut unclosed);
            tokens.push(Token { kind, line, starts_word });
        }
        if tokens.pop_if(|last| last.kind == Kind::Sign('\\')).is_none() {
            tokens.push(Token { kind: Kind::EndOfLine, line, starts_word: true });
        }
    }
    tokens
}

fn next<'a>(rest: &'a str, first: char, unclosed: &mut Vec<char>) -> (Kind<'a>, &'a str) {
    // Chinese puts no space between its own words and a key, so a change of script ends a word.
    let in_word =
        |c: char| (c.is_alphanumeric() || "._-".contains(c)) && c.is_ascii() == first.is_ascii();
    if in_word(first) {
        let (word, rest) = rest.split_at(rest.find(|c| !in_word(c)).unwrap_or(rest.len()));
        return (Kind::Word(word), rest);
    }
    let after = &rest[first.len_utf8()..];
    if "\"'`".contains(first) && !unclosed.contains(&first) {
        let mut escaped = false;
        let end = after.find(|c| {
            let ends = !escaped && c == first;
            escaped = !escaped && c == '\\';
            ends
        });
        match end {
            Some(end) => return (Kind::Quoted(&after[..end], first), &after[end + 1..]),
            None => unclosed.push(first),
        }
    }
    let sign = match first {
        // The full-width forms of ASCII's signs.
        '！'..='～' => char::from_u32(u32::from(first) - 0xfee0).unwrap_or(first),
        '、' | '。' => ',',
        '—' | '–' | '→' => ':',
        _ => first,
    };
    (Kind::Sign(sign), after)
}
