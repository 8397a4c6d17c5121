//! The project's files, restyled and full of comments, survive series of random edits.

use std::path::Path;

use highwater_scenario::scenario::{Consumer, Producer, Topic};
use highwater_scenario::{Action, BrokerId, Event, Instant, Overrides, Scenario, Span, Target};
use toml_edit::DocumentMut;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

const EDITS: usize = 6;
/// The fallback puts every comment first, so a file that still ends with this one was merged.
const LAST_LINE: &str = "# The end.\n";

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (self.0 >> 33) as usize % bound.max(1)
    }

    /// Adds `fresh`, or removes or moves an item.
    fn shuffle<T>(&mut self, list: &mut Vec<T>, fresh: T) {
        let removed =
            (!list.is_empty() && self.below(2) == 0).then(|| list.remove(self.below(list.len())));
        if removed.is_none() || self.below(3) == 0 {
            list.insert(self.below(list.len() + 1), removed.unwrap_or(fresh));
        }
    }

    fn configure(&mut self, config: &mut Overrides, names: &[&str]) {
        let (name, value) = (names[self.below(names.len())], (1_000 + self.below(9)).to_string());
        match config.get(name) {
            Some(_) => config.set(name, &value),
            None => self.shuffle(&mut config.0, (name.to_owned(), value)),
        }
    }

    fn edit(&mut self, it: &mut Scenario) -> Option<()> {
        let number = self.below(1_000);
        let (name, span) = (format!("n{number}"), Span::millis(number as u64));
        let event =
            Event::new(Instant::ZERO + span, Action::Pause, Some(Target::Broker(BrokerId(1))));
        match self.below(17) {
            0 => it.title = ["", "A # title"][number % 2].to_owned(),
            1 => it.seed = u64::MAX - number as u64,
            2 => it.cluster.latency = Span::millis(1 + number as u64 % 3),
            3 => {
                self.configure(&mut it.cluster.config, &["log.retention.ms", "log.retention.bytes"])
            }
            4 => self.shuffle(&mut it.topics, Topic::new(&name)),
            5 => self.shuffle(&mut it.producers, Producer::new(&name, "orders")),
            6 => self.shuffle(&mut it.consumers, Consumer::new(&name, "orders")),
            7 | 8 => self.shuffle(&mut it.events, event),
            9 => *pick(&mut it.events, number)? = event,
            10 => pick(&mut it.events, number)?.at = event.at,
            11 => self.shuffle(&mut pick(&mut it.events, number)?.peers, Target::Controller),
            12 => self.shuffle(&mut pick(&mut it.consumers, number)?.topics, name),
            13 => self
                .configure(&mut pick(&mut it.producers, number)?.config, &["retries", "linger.ms"]),
            14 => {
                self.configure(&mut pick(&mut it.consumers, number)?.config, &["max.poll.records"])
            }
            15 => drop(it.expect.pop()),
            _ => *it = it.without_teaching(),
        }
        Some(())
    }
}

fn pick<T>(list: &mut [T], number: usize) -> Option<&mut T> {
    list.get_mut(number.checked_rem(list.len())?)
}

fn files(folder: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.sort();
    assert!(!paths.is_empty());
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// With no headers: every table is inline, and every list is in brackets.
fn inline(text: &str) -> String {
    let mut document: DocumentMut = text.parse().unwrap();
    document.iter_mut().for_each(|(_, item)| item.make_value());
    document.fmt();
    document.to_string()
}

/// With `"a.b"` as `a.b` wherever it is a setting's name.
fn nested(text: &str) -> String {
    let parts: Vec<&str> = text.split('"').collect();
    let is_name = |index: usize| {
        parts[index].bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'.')
            && parts.get(index + 1).is_some_and(|next| next.starts_with(" = "))
    };
    let quote = |index| if index == 0 || is_name(index) || is_name(index - 1) { "" } else { "\"" };
    parts.iter().enumerate().flat_map(|(index, part)| [quote(index), part]).collect()
}

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, &str)> {
    let tokens = Source::new(text).lex();
    tokens.map(|token| (token.kind(), &text[token.span().start()..token.span().end()]))
}

/// Puts numbered comments at the ends of lines, between lines and after commas.
fn commented(text: &str, random: &mut Random) -> String {
    let mut out = String::new();
    for (n, (kind, token)) in tokens(text).enumerate() {
        out += &match (kind, random.below(6)) {
            (TokenKind::Newline, 0 | 1) => format!(" # {n}\n"),
            (TokenKind::Newline, 2) => format!("\n# {n}\n"),
            (TokenKind::Comma, 0 | 1) => format!(", # {n}\n"),
            (TokenKind::Comma, 2) => format!(",\n  # {n}\n"),
            (TokenKind::Comma, 3) => format!(" # {n}\n,"),
            _ => token.to_owned(),
        };
    }
    format!("{out}\n{LAST_LINE}")
}

fn comments(text: &str) -> Vec<&str> {
    let comments = tokens(text).filter(|(kind, _)| *kind == TokenKind::Comment);
    let mut comments: Vec<_> = comments.map(|(_, comment)| comment).collect();
    comments.sort_unstable();
    comments
}

#[test]
fn edits_are_merged_and_every_comment_survives() {
    let mut random = Random(1);
    let mut edits = 0;
    let folders = ["static/lessons", "tests/scenarios/core", "tests/scenarios/full"];
    for file in folders.into_iter().flat_map(files) {
        for style in [inline(&file), nested(&file), nested(&inline(&file)), file] {
            let mut text = commented(&style, &mut random);
            let mut scenario = Scenario::parse(&text).unwrap();
            for _ in 0..EDITS {
                let mut edited = scenario.clone();
                (0..=random.below(3)).for_each(|_| _ = random.edit(&mut edited));
                if edited == scenario || edited.plan().is_err() {
                    continue;
                }
                let rewritten = edited.rewrite(&text);
                let story = format!("{text}\nbecame\n\n{rewritten}");
                assert!(rewritten.ends_with(LAST_LINE), "{story}");
                assert_eq!(comments(&rewritten), comments(&text), "{story}");
                assert_eq!(Scenario::parse(&rewritten).as_ref(), Ok(&edited), "{story}");
                (text, scenario, edits) = (rewritten, edited, edits + 1);
            }
        }
    }
    assert!(edits > 500, "{edits}");
}
