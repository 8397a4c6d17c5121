//! Works out a whole expression from literals, named constants and Go's durations.

use super::outline::{MAX_FOLLOWED, Outline, Span, last};
use super::tokens::Kind::{Quoted, Sign, Word};

/// Calls that only change a value's type.
const CASTS: &[&str] =
    &["Duration", "Number", "RequiredAcks", "float", "int", "int16", "int32", "int64", "str"];
/// Go's durations, in milliseconds.
const UNITS: &[(&str, &str)] = &[
    ("time.Millisecond", "1"),
    ("time.Second", "1000"),
    ("time.Minute", "60000"),
    ("time.Hour", "3600000"),
];
/// The libraries' constants, as Java's settings spell them.
const SYMBOLS: &[(&str, &[&str])] = &[
    ("all", &["AllISRAcks", "RequireAll", "WaitForAll"]),
    ("1", &["LeaderAck", "RequireOne", "WaitForLocal"]),
    ("0", &["NoAck", "NoResponse", "RequireNone"]),
    ("earliest", &["FirstOffset", "OffsetOldest"]),
    ("latest", &["LastOffset", "OffsetNewest"]),
    ("read_committed", &["ReadCommitted"]),
    ("read_uncommitted", &["ReadUncommitted"]),
    ("2147483647", &["MAX_SAFE_INTEGER", "MAX_VALUE", "MaxInt", "MaxInt32", "maxsize"]),
];
/// Words in an expression that is another at each start.
const CHANCES: &[&str] = &["getpid", "nanoid", "now", "rand", "random", "time", "uuid", "uuid4"];

impl Outline<'_> {
    /// `None` if only the running program knows it. A time is in milliseconds.
    pub fn constant(&self, span: Span) -> Option<String> {
        self.evaluate(span, &mut { MAX_FOLLOWED })
    }

    /// Whether the expression is made from the time or by chance.
    pub fn is_random(&self, span: Span) -> bool {
        let texts = self.followed(span).take(MAX_FOLLOWED).filter_map(|index| {
            // In a string, only what is filled in counts.
            match self.kind(index) {
                Quoted(text, _) => text.split_once('{').map(|it| it.1),
                _ => self.key(index),
            }
        });
        texts.flat_map(crate::guess::words).any(|word| CHANCES.contains(&word.as_str()))
    }

    fn evaluate(&self, span: Span, budget: &mut usize) -> Option<String> {
        *budget = budget.checked_sub(1)?;
        let Span { start, end } = self.trimmed(span);
        (1..=MAX_FOLLOWED).contains(&end.checked_sub(start)?).then_some(())?;
        let mut number = |span| self.evaluate(span, budget)?.parse::<i64>().ok();
        let mut outer = std::iter::successors(Some(start), |it| Some(self.closer(*it) + 1))
            .take_while(|it| *it < end);
        if let Some(at) = outer.find(|it| matches!(self.kind(*it), Sign('*' | '<'))) {
            let left = number(start..at)?;
            let right = match (self.kind(at), self.kind(at + 1)) {
                (Sign('<'), Sign('<')) => 2i64.checked_pow(number(at + 2..end)?.try_into().ok()?),
                (Sign('*'), _) => number(at + 1..end),
                _ => None,
            };
            return Some(left.checked_mul(right?)?.to_string());
        }
        let is_call = self.kind(start + 1) == Sign('(') && self.closer(start + 1) == end - 1;
        match self.kind(start) {
            Sign('(') if self.closer(start) == end - 1 => self.evaluate(start + 1..end - 1, budget),
            Quoted(text, _) if end - start == 1 => (!text.contains("${")).then(|| text.into()),
            Word(word) if end - start == 1 => literal(word)
                .or_else(|| self.evaluate(self.expression(self.binding(start)?.value?), budget)),
            Word(call) if is_call => match &self.items(start + 1)[..] {
                [] => symbol(call),
                [inner] if CASTS.contains(&last(call)) => self.evaluate(inner.clone(), budget),
                _ => None,
            },
            _ => None,
        }
    }
}

fn literal(word: &str) -> Option<String> {
    let digits = word.trim_end_matches('L').replace('_', "");
    let (digits, power) = digits.split_once('e').unwrap_or((&digits, "0"));
    let number =
        || digits.parse::<i64>().ok()?.checked_mul(10i64.checked_pow(power.parse().ok()?)?);
    match word {
        "true" | "True" | "false" | "False" => Some(word.to_ascii_lowercase()),
        "None" | "nil" | "null" | "undefined" => Some("null".into()),
        _ => number().map(|it| it.to_string()).or_else(|| symbol(word)),
    }
}

fn symbol(word: &str) -> Option<String> {
    let unit = UNITS.iter().find(|it| it.0 == word).map(|it| it.1);
    let named = || SYMBOLS.iter().find(|it| it.1.contains(&last(word))).map(|it| it.0);
    // A longer path is a field of the program's own.
    unit.or_else(named).filter(|_| word.matches('.').count() == 1).map(String::from)
}
