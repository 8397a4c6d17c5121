//! What the formats for CI say of each finding, unread file and stale exception, and where.

use std::path::{Component, Path, PathBuf};

use highwater_check::{Finding, Gate, Waiver, label};
use highwater_explain::plural;
use highwater_import::{Place, Warning};
use highwater_scenario::text::one_line;
use highwater_search::Guarantee;

use super::blocks::{self, Block};
use super::{Checked, text};

pub const UNREAD: &str = "unread";
pub const STALE: &str = "stale";
/// Of one diff, or one list of steps. A wrong default in hundreds of topics has thousands.
const MOST_LINES: usize = 60;
const MOST_CHARACTERS: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Fails,
    Warns,
    Accepted,
}

pub struct Notice<'a> {
    /// A guarantee's name, [`UNREAD`] or [`STALE`].
    pub rule: &'static str,
    pub level: Level,
    /// Such as "no_loss: broken".
    pub label: String,
    pub title: String,
    pub blocks: Vec<Block>,
    /// There is at least one. Paths are as a code host knows them.
    pub places: Vec<Place>,
    pub waiver: Option<Waiver>,
    pub fingerprint: String,
    pub finding: Option<&'a Finding>,
}

/// Those that fail the gate come first.
pub fn all<'a>(checked: &Checked<'a>) -> Vec<Notice<'a>> {
    let report = checked.report;
    let unread = report.unread.iter().map(|it| of_unread(it, checked));
    let stale = report.stale.iter().map(|it| of_warning(STALE, it));
    let findings = report.findings.iter().map(|it| of_finding(it, checked));
    let mut all: Vec<Notice> = findings.chain(unread).chain(stale).collect();
    all.sort_by_key(|it| (it.level, it.rule != STALE));
    let roots = roots(checked.paths);
    for place in all.iter_mut().flat_map(|it| &mut it.places) {
        place.file = relative(&place.file, &roots);
    }
    all
}

fn of_finding<'a>(finding: &'a Finding, checked: &Checked) -> Notice<'a> {
    let verdict = &finding.verdict;
    let (level, suffix) = match finding.waiver {
        Some(_) => (Level::Accepted, ", accepted"),
        None if finding.fails_gate() => (Level::Fails, ""),
        None => (Level::Warns, ", not required"),
    };
    let names: Vec<&str> = finding.at_stake().into_iter().map(Guarantee::name).collect();
    let blocks = blocks::of(finding, Some(&checked.gate.file), Some(checked.base()));
    Notice {
        rule: verdict.guarantee.name(),
        level,
        label: format!("{}: {}{suffix}", names.join(", "), label(&verdict.outcome)),
        title: line(&text::title(finding, checked.report)),
        blocks: blocks.iter().map(shortened).collect(),
        places: places(finding, checked),
        waiver: finding.waiver.clone(),
        fingerprint: finding.fingerprint(checked.report),
        finding: Some(finding),
    }
}

/// Leaves no line break, and no character that a terminal would obey. Code keeps its tabs.
fn shortened(block: &Block) -> Block {
    match block {
        Block::Sentence(text) => sentence(text),
        Block::List(all) => Block::List(lines(all)),
        Block::Code(language, all) => Block::Code(language, lines(all)),
        Block::Link(address) => Block::Link(one_line(address)),
    }
}

/// A code host shows nothing that is in no file, so the cluster's stands in.
fn places(finding: &Finding, Checked { system, report, .. }: &Checked) -> Vec<Place> {
    let summary = &report.flows[finding.flows[0]].environment;
    let environment = system.environments().iter().find(|it| it.name == summary.name);
    let first = match system {
        highwater_check::System::Scenario { file, .. } => Some(file),
        _ => environment.and_then(|it| Some(&it.inputs.first()?.name)),
    };
    // A value that the user chose has a place too, which is no file.
    let is_input = |name: &String| {
        system.environments().iter().flat_map(|it| &it.inputs).any(|it| it.name == *name)
    };
    let mut places = finding.places.clone();
    places.retain(|it| it.line > 0 || is_input(&it.file));
    if places.is_empty() {
        let whole = Place { file: first.map_or(Gate::FILE, |it| it).into(), line: 0 };
        places.push(summary.at.clone().unwrap_or(whole));
    }
    places
}

fn of_unread(file: &Warning, checked: &Checked) -> Notice<'static> {
    let mut notice = of_warning(UNREAD, file);
    notice.fingerprint = format!("{UNREAD}:{}", file.at.file);
    if checked.report.fails_gate(file) {
        notice.level = Level::Fails;
        let advice = format!("If it does not matter, add it to exclude in {}.", checked.gate.file);
        notice.blocks.push(sentence(&advice));
    } else if !checked.report.required.is_empty() {
        (notice.level, notice.waiver) = (Level::Accepted, Some(Waiver::Baseline));
    }
    notice
}

fn of_warning(rule: &'static str, warning: &Warning) -> Notice<'static> {
    Notice {
        rule,
        level: Level::Warns,
        label: rule.into(),
        title: line(&warning.to_string()),
        blocks: Vec::new(),
        places: vec![warning.at.clone()],
        waiver: None,
        fingerprint: format!("{rule}:{}:{}", warning.at.file, warning.message),
        finding: None,
    }
}

impl Notice<'_> {
    /// The title, and why it does not fail the gate if it was accepted.
    pub fn summary(&self) -> String {
        let waiver = self.waiver.iter().map(|it| format!(" {}", line(&it.to_string())));
        self.title.clone() + &waiver.collect::<String>()
    }

    /// As plain text.
    pub fn lines(&self) -> Vec<String> {
        [self.summary()].into_iter().chain(self.blocks.iter().flat_map(Block::lines)).collect()
    }
}

fn sentence(text: &str) -> Block {
    Block::Sentence(line(text))
}

pub fn line(text: &str) -> String {
    cut(&one_line(text), MOST_CHARACTERS)
}

pub fn cut(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn lines(all: &[String]) -> Vec<String> {
    let with_tabs = |it: &String| {
        cut(&it.split('\t').map(one_line).collect::<Vec<_>>().join("\t"), MOST_CHARACTERS)
    };
    let more = all.len().saturating_sub(MOST_LINES) as u64;
    let more = (more > 0).then(|| format!("… and {}, in --format text", plural(more, "more line")));
    all.iter().take(MOST_LINES).map(with_tabs).chain(more).collect()
}

/// The current folder is taken for the repository's top, and failing that a folder that is checked.
fn roots(named: &[PathBuf]) -> Vec<PathBuf> {
    let folders = named.iter().filter(|it| it.is_dir()).cloned();
    [PathBuf::from(".")]
        .into_iter()
        .chain(folders)
        .filter_map(|it| it.canonicalize().ok())
        .collect()
}

/// With `/`, and from the first root that holds it.
fn relative(file: &str, roots: &[PathBuf]) -> String {
    let mut path: PathBuf =
        Path::new(file).components().filter(|it| *it != Component::CurDir).collect();
    if path.components().any(|it| !matches!(it, Component::Normal(_))) {
        // A file that is a link keeps its own name.
        let folder = path.parent().and_then(|it| it.canonicalize().ok());
        let real = folder.zip(path.file_name()).map(|(folder, name)| folder.join(name));
        let inner = roots.iter().find_map(|it| real.as_ref()?.strip_prefix(it).ok());
        path = inner.map_or(path, Path::to_owned);
    }
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Percent-encodes every byte but letters, digits and those in `kept`.
pub fn percent_encoded(text: &str, kept: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}
