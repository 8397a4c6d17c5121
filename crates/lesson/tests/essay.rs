//! The figures of `static/essay.html` do what the page says of them.
//!
//! A caption marks an outcome as `<b data-run="lost">some are lost</b>`, or with `data-fix` if it is
//! that of the fixed run. A checklist item links to its figure. `--nocapture` prints each narration.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use highwater_lesson::{Telling, index, review, shortened_timers};
use highwater_scenario::Scenario;
use highwater_scenario::scenario::Expected;
use highwater_scenario::teaching::ScenarioChange;

const PAGE: &str = include_str!("../../../static/essay.html");
const SEEDS: std::ops::RangeInclusive<u64> = 1..=8;

/// About two lines of a figure.
const MAX_STEP_CHARACTERS: usize = 150;

fn path(from_static: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../static").join(from_static)
}

/// Each stretch of `text` from an `open` to the next `close`, without either.
fn between<'a>(text: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).map(move |rest| rest.split_once(close).expect(close).0)
}

fn first<'a>(text: &'a str, open: &'a str, close: &'a str) -> &'a str {
    between(text, open, close).next().unwrap_or_else(|| panic!("no {open} in {text}"))
}

/// Markup as a narration would have it: on one line, with code between backticks.
fn plain(html: &str) -> String {
    let html = html.replace("<code>", "`").replace("</code>", "`");
    let text: String = html.split(['<', '>']).step_by(2).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Figure {
    id: &'static str,
    src: &'static str,
    caption: &'static str,
    file: Scenario,
}

impl Figure {
    /// The run as it is written, and then with its fix if it has one.
    fn tellings(&self, seed: u64) -> Vec<Telling> {
        let file = Scenario { seed, ..self.file.clone() };
        let lesson = file.lesson.as_ref().unwrap_or_else(|| panic!("{} is no lesson", self.src));
        Telling::all(&file, lesson).unwrap_or_else(|error| panic!("{}: {error}", self.src))
    }

    fn changes(&self) -> Vec<ScenarioChange> {
        let fix = self.file.lesson.as_ref().and_then(|lesson| lesson.fix.as_ref());
        fix.map(|fix| fix.changes.clone()).unwrap_or_default()
    }
}

fn figures() -> Vec<Figure> {
    let figure = |html| {
        let (id, src) = (first(html, "id=\"", "\""), first(html, "src=\"", "\""));
        let bytes = fs::read(path(src)).unwrap_or_else(|error| panic!("{src}: {error}"));
        let file = Scenario::from_bytes(&bytes).unwrap_or_else(|error| panic!("{src}: {error}"));
        Figure { id, src, caption: first(html, "<figcaption>", "</figcaption>"), file }
    };
    between(PAGE, "<figure ", "</figure>").map(figure).collect()
}

#[test]
fn the_page_shows_every_file_and_no_other() {
    let names = fs::read_dir(path("essay")).unwrap().map(|it| it.unwrap().file_name());
    let files = names.map(|name| format!("essay/{}", name.display()));
    let files: BTreeSet<_> = files.filter(|name| name != "essay/essay.css").collect();
    assert_eq!(figures().iter().map(|it| it.src.to_owned()).collect::<BTreeSet<_>>(), files);
    assert_eq!(PAGE.matches("<highwater-playground").count(), files.len());
}

#[test]
fn each_figure_is_a_sound_lesson() {
    let mut faults = Vec::new();
    for figure in figures() {
        for seed in SEEDS {
            let found = review(&Scenario { seed, ..figure.file.clone() }).findings;
            let all = found.faults().chain(&found.warnings);
            faults.extend(all.map(|fault| format!("{} seed {seed}: {fault}", figure.src)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_step_fits_a_figure_and_has_its_own_moment() {
    for figure in figures() {
        for Telling { variant, lines, .. } in figure.tellings(figure.file.seed) {
            println!("\n{} ({variant:?})", figure.src);
            for line in &lines {
                println!("  {:>10} {}", line.at.to_string(), line.text);
                assert!(line.text.chars().count() <= MAX_STEP_CHARACTERS, "{}", line.text);
            }
            assert!(lines.is_sorted_by(|a, b| a.at < b.at), "{}", figure.src);
        }
    }
}

/// Whether a line of `[expect]` ensures what a caption's words say of the same count.
fn ensures(expected: &Expected, words: &str, sent: u64) -> bool {
    let holds = |word: &str| match (word, expected) {
        ("no" | "none" | "nothing", _) => Some(*expected == Expected::Exactly(0)),
        ("one", _) => Some(*expected == Expected::Exactly(1)),
        ("all" | "every" | "each", _) => Some(*expected == Expected::Exactly(sent)),
        ("some", Expected::Exactly(least) | Expected::Between(least, _)) => Some(*least > 0),
        ("some", _) => Some(matches!(expected, Expected::Above(_))),
        _ => None,
    };
    words.to_lowercase().split(' ').find_map(holds).unwrap_or(false)
}

#[test]
fn each_outcome_in_a_caption_is_expected() {
    for figure in figures() {
        let tellings = figure.tellings(figure.file.seed);
        for (variant, mark) in ["<b data-run=\"", "<b data-fix=\""].into_iter().enumerate() {
            let claims: Vec<_> = between(figure.caption, mark, "</b>").collect();
            assert_eq!(claims.is_empty(), variant >= tellings.len(), "{} and {mark}", figure.id);
            for claim in claims {
                let scenario = &tellings[variant].scenario;
                let (field, words) = claim.split_once("\">").unwrap();
                let mut lines = scenario.expect.iter().filter(|it| it.path.join(".") == field);
                let sent = scenario.producers[0].count.unwrap().into();
                let is_held = lines.any(|line| ensures(&line.expected, &plain(words), sent));
                assert!(is_held, "{} does not expect {claim}", figure.src);
            }
        }
    }
}

#[test]
fn a_caption_names_its_shortened_timers_and_no_other_number() {
    for (index, figure) in figures().iter().enumerate() {
        let (caption, label) = (plain(figure.caption), format!("Figure {}. ", index + 1));
        let mut rest = caption.strip_prefix(&label).unwrap_or_else(|| panic!("{label}{caption}"));
        if let Some(timers) = shortened_timers(&figure.file) {
            let note = format!("Shortened timers: {timers}");
            rest = rest.strip_suffix(&note).unwrap_or_else(|| panic!("{label}must end: {note}"));
        }
        let prose: String = rest.split('`').step_by(2).collect();
        assert!(!prose.contains(|c: char| c.is_ascii_digit()), "{label}{prose}");
    }
}

#[test]
fn the_checklist_is_the_figures_fixes() {
    let figures = figures();
    let mut listed = BTreeSet::new();
    for item in between(first(PAGE, "<section id=\"checklist\">", "</section>"), "<li", "</li>") {
        // Where the advice is not a Kafka setting, an attribute names the scenario's field.
        let setting = between(item, "data-set=\"", "\"").next();
        let setting = setting.unwrap_or_else(|| first(item, "<code>", "</code>"));
        let id = first(item, "href=\"#", "\"");
        let figure = figures.iter().find(|it| it.id == id).unwrap_or_else(|| panic!("{id}"));
        let is_meant = |it: &ScenarioChange| {
            [&it.key, &format!("{}={}", it.key, it.value)].contains(&&setting.to_owned())
        };
        let (meant, others): (Vec<_>, Vec<_>) = figure.changes().into_iter().partition(is_meant);
        assert_eq!(meant.len(), 1, "the fix of {} does not set {setting}", figure.src);

        let lesson = figure.file.lesson.as_ref().unwrap();
        let without = figure.file.without_teaching().changed(&others).unwrap();
        let without = figure.tellings(figure.file.seed)[1].over(lesson, &without).unwrap();
        assert!(!without.ends_as_expected(), "{} is mended without {setting}", figure.src);
        listed.insert((figure.id, meant[0].key.clone()));
    }
    let fixes = figures.iter().flat_map(|it| it.changes().into_iter().map(|set| (it.id, set.key)));
    assert_eq!(listed, fixes.collect());
}

#[test]
fn each_link_leads_to_what_it_names() {
    let figures = figures();
    for link in between(PAGE, "<a href=\"#", "</a>") {
        let (id, text) = link.split_once("\">").unwrap();
        assert_eq!(PAGE.matches(&format!(" id=\"{id}\"")).count(), 1, "{id}");
        if let Some(index) = figures.iter().position(|it| it.id == id) {
            assert_eq!(plain(text).trim_end_matches('.'), format!("Figure {}", index + 1));
        }
    }
    let chapters = index::parse(&fs::read_to_string(path("lessons/index.txt")).unwrap());
    for id in between(PAGE, "href=\"./#/lessons/", "\"") {
        assert!(chapters.iter().flat_map(|it| &it.entries).any(|it| it.id == id), "{id}");
    }
}
