//! Where a Python poll loop would store each record's offset, if its shape leaves no doubt of that.

use super::outline::{Outline, last};
use super::statements::Statement;
use super::tokens::Kind::{Sign, Word};
use crate::facts::Located;

/// With any of these, a record may not be done with at the end of the round.
const DETOURS: &[&str] = &["async", "await", "class", "def", "lambda", "try", "with", "yield"];
const EXITS: &[&str] = &["break", "continue", "raise", "return"];

impl Outline<'_> {
    /// The call, as a whole line, and the line that it would follow.
    pub(super) fn missing_store(&self) -> Option<Located<String>> {
        let [made] = self.calls_of(&["Consumer", "DeserializingConsumer"])[..] else { return None };
        let consumer = self.word(self.receiver(made)?);
        let (poll, batch) = (format!("{consumer}.poll"), format!("{consumer}.consume"));
        let handling = self.handling();
        let is_plain =
            !handling.commits && handling.hand_off.is_none() && handling.buffer.is_none();
        let reads = self.words().filter(|it| it.1 == poll || it.1 == batch).count();
        (self.part.base_name().ends_with(".py") && is_plain && reads == 1).then_some(())?;

        let statements = self.statements();
        let start = statements.iter().position(|it| it.calls().any(|name| name == poll))?;
        let (head, first) = (&statements[start.checked_sub(1)?], &statements[start]);
        let [Word(record), Sign('='), Word(_)] =
            [0, 1, 2].map(|it| first.tokens.get(it).map_or(Sign(';'), |it| it.kind))
        else {
            return None;
        };
        let length =
            statements[start..].iter().take_while(|it| it.level.is_below(head.level)).count();
        let body = statements.get(start + 1..start + length).filter(|_| head.first() == "while")?;
        let rounds: Vec<&[Statement]> =
            body.chunk_by(|_, next| next.level != first.level).collect();
        let guards = rounds.iter().take_while(|it| is_guard(it, record)).count();
        let conditions = || rounds[..guards].iter().map(|it| &it[0]);
        let is_checked =
            conditions().any(|it| it.has(&["None"])) && conditions().any(|it| it.has(&["error"]));
        let leaves = rounds[guards..].iter().copied().flatten().any(|it| it.has(EXITS));
        let is_rebound = |it: &Statement| {
            it.pairs().any(
                |it| matches!(it, (Word(word), Sign('=' | ':') | Word("in")) if word == record),
            )
        };
        let is_straight = !leaves && body.iter().all(|it| !it.has(DETOURS) && !is_rebound(it));
        (is_checked && is_straight && guards < rounds.len()).then_some(())?;

        // A string of several lines would hide where the body ends.
        let (top, end) = (first.tokens[0].line as usize, body.last()?.tokens.last()?.line as usize);
        let lines: Vec<&str> = self.part.text.lines().skip(top).take(end + 1 - top).collect();
        lines
            .iter()
            .all(|it| !["\"\"\"", "'''", "\\"].iter().any(|sign| it.contains(sign)))
            .then_some(())?;
        let indent = &lines[0][..lines[0].len() - lines[0].trim_start().len()];
        Some(Located {
            value: format!("{indent}{consumer}.store_offsets({record})"),
            at: self.part.place(end),
        })
    }
}

/// `if record is None or record.error():`, or half of that, with a body that ends by leaving the round.
fn is_guard(round: &[Statement], record: &str) -> bool {
    let [condition, .., end] = round else { return false };
    let words: Vec<&str> = condition.words().collect();
    let is_test = |test: &[&str]| match test {
        [name, "is", "None"] => *name == record,
        [call] => last(call) == "error" && call.strip_suffix(".error") == Some(record),
        _ => false,
    };
    words.first() == Some(&"if")
        && words[1..].split(|it| *it == "or").all(is_test)
        && end.level == round[1].level
        && EXITS.contains(&end.first())
}
