//! Fills a step's `{placeholders}` from the run, as it stands at that step.

use highwater_audit::tree::Value;
use highwater_audit::{Count, Report, expect};
use highwater_explain::{moment, node_name, number, span};
use highwater_history::Offset;
use highwater_scenario::catalogue::{Entry, Kind};
use highwater_scenario::scenario::{Expectation, Expected};
use highwater_scenario::text::one_line;
use highwater_scenario::{Effective, Error, Instant, Node, Owner, Plan, Scenario, Span, closest};

use crate::cue::Sighting;

/// The English that a placeholder can give, which `[lesson.words]` may replace. The last two are
/// the marks in `1,000` and `1.5`.
pub const WORDS: [&str; 11] = [
    "Broker",
    "Controller",
    "the controller",
    "ms",
    "s",
    "min",
    "h",
    "days",
    "unlimited",
    ",",
    ".",
];

pub(crate) struct Moment<'a> {
    pub scenario: &'a Scenario,
    /// What the words were written for, which a reader may have changed into `scenario`.
    pub written: &'a Scenario,
    pub plan: &'a Plan,
    pub report: &'a Report,
    pub sighting: &'a Sighting,
    pub at: Instant,
    /// The time since the step before.
    pub since: Span,
    pub words: &'a [(String, String)],
}

/// What stands between each pair of braces.
pub(crate) fn all(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|piece| Some(piece.split_once('}')?.0))
}

/// The same, without their nouns.
pub(crate) fn names(text: &str) -> impl Iterator<Item = &str> {
    all(text).filter_map(|placeholder| placeholder.split(':').next())
}

/// The placeholders that no moment of the run could fill.
pub(crate) fn unknown(text: &str, scenario: &Scenario, plan: &Plan) -> Vec<Error> {
    let mut sighting = Sighting::default();
    (sighting.who, sighting.offset) = (Some(Node::Controller), Some(Offset(0)));
    let (report, sighting) = (&Report::default(), &sighting);
    let any = Moment {
        scenario,
        written: scenario,
        plan,
        report,
        sighting,
        at: Instant::ZERO,
        since: Span::ZERO,
        words: &[],
    };
    let fault = |piece: &str| {
        let Some((whole, _)) = piece.split_once('}') else {
            return Some(Error::new("a `{` is not closed", "End the placeholder with `}`."));
        };
        let name = whole.split(':').next().unwrap_or_default();
        let field = report_field(plan, name).err().filter(|_| any.value(whole).is_none())?;
        if any.value(name).is_some() {
            let cause = format!("`{name}` is not a count, so it takes no noun");
            return Some(Error::new(cause, format!("Write `{{{name}}}`.")));
        }
        let settings = settings(scenario).map(|it| it.entry.name);
        let mut known = Vec::from_iter(Count::ALL.map(Count::field).into_iter().chain(settings));
        known.extend(["who", "offset", "since", "time", "rate", "processing", "timestamp_age"]);
        let remedy = match closest(name, &known) {
            Some(near) if near == name => "The scenario has no client that has it.".to_owned(),
            Some(near) => format!("Did you mean `{near}`?"),
            None if field.path == format!("expect.{name}") => "Name a single number.".to_owned(),
            None if field.path != "expect" => field.remedy,
            None => "Use a report field, a setting, `since`, `who` or `offset`.".to_owned(),
        };
        Some(Error { remedy, ..Error::unknown("placeholder", name, &[]) })
    };
    text.split('{').skip(1).filter_map(fault).collect()
}

/// A line of `[expect]` about the field, if a report can have a number there.
fn report_field(plan: &Plan, name: &str) -> Result<[Expectation; 1], Error> {
    // The name of a topic or a group may hold dots of its own.
    let own = plan.topics.iter().map(|it| &*it.name).chain(plan.groups.iter().map(|it| &*it.name));
    let (mut path, mut rest) = (Vec::new(), Some(name));
    while let Some(text) = rest {
        let whole =
            own.clone().filter(|own| text.starts_with(own)).map(str::len).max().unwrap_or(0);
        let end = text[whole..].find('.').map_or(text.len(), |dot| whole + dot);
        path.push(text[..end].to_owned());
        rest = text.get(end + 1..);
    }
    let line = [Expectation { path, expected: Expected::Nothing, line: None }];
    expect::validate(plan, &line).map(|()| line)
}

impl Moment<'_> {
    /// Also folds line breaks and indentation into single spaces.
    pub fn fill(&self, text: &str) -> Result<String, Error> {
        let text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let found =
                piece.split_once('}').and_then(|(name, rest)| Some(self.value(name)? + rest));
            filled += &found.ok_or_else(|| {
                let name = one_line(piece.split('}').next().unwrap_or_default());
                let remedy = "Use one that has a value at this step, or change the cue.";
                Error::new(format!("nothing fills the placeholder `{name}` here"), remedy)
            })?;
        }
        Ok(filled)
    }

    fn value(&self, name: &str) -> Option<String> {
        if let Some((name, nouns)) = name.split_once(':') {
            let setting = || self.setting(name)?.replace(',', "").parse().ok();
            let count = self.count(name).or_else(setting)?;
            let noun = match nouns.split_once('|') {
                Some((one, many)) => if count == 1 { one } else { many }.to_owned(),
                None => format!("{nouns}{}", if count == 1 { "" } else { "s" }),
            };
            return Some(format!("{} {noun}", self.translated(&number(count))));
        }
        let english = match name {
            "who" => return self.sighting.who.map(|who| self.node(who)),
            "since" => span(self.since),
            "time" => moment(self.plan, self.at),
            "rate" => self.plan.producers.first()?.rate_at(self.at).to_string(),
            "timestamp_age" => span(self.plan.producers.first()?.timestamp_age),
            "processing" => span(self.plan.consumers.first()?.processing_at(self.at)),
            "offset" => number(self.sighting.offset?.0),
            _ if name.ends_with("_us") => span(Span(self.count(name)?)),
            _ => self.count(name).map(number).or_else(|| self.setting(name))?,
        };
        Some(self.translated(&english))
    }

    fn word<'a>(&'a self, english: &'a str) -> &'a str {
        self.words.iter().find(|(word, _)| word == english).map_or(english, |(_, own)| own)
    }

    fn node(&self, node: Node) -> String {
        let name = node_name(self.plan, node);
        match node {
            Node::Broker(id) => format!("{} {}", self.word("Broker"), id.0),
            Node::Voter(id) => format!("{} {}", self.word("Controller"), id.0),
            Node::Controller => self.word(&name).to_owned(),
            Node::Producer(_) | Node::Consumer(_) => name,
        }
    }

    /// A figure and its unit. Any other value is a name, which stays as it is.
    fn translated(&self, value: &str) -> String {
        let word = |word: &str| match word.starts_with(|c: char| c.is_ascii_digit()) {
            true => word.chars().map(|c| self.word(&c.to_string()).to_owned()).collect(),
            false => self.word(word).to_owned(),
        };
        value.split(' ').map(word).collect::<Vec<String>>().join(" ")
    }

    /// A group's count, named without its group, is the sum over the groups.
    fn count(&self, name: &str) -> Option<u64> {
        if let Some(count) = Count::from_field(name) {
            return Some(self.report.count(count));
        }
        // As in `[expect]`, an error or a cause that has not occurred counts as zero.
        let line = report_field(self.plan, name).ok()?;
        match expect::check(self.plan, self.report, &line).pop()?.found {
            Value::Number(count) => Some(count),
            _ => None,
        }
    }

    /// An amount is the run's own. A choice stays the author's, since the sentence around it
    /// explains that choice: "`acks={acks}` waits for the leader" must not come out with 0.
    fn setting(&self, name: &str) -> Option<String> {
        let find = |scenario| settings(scenario).find(|it| it.entry.name == name);
        let is_choice = |it: &Effective| matches!(it.entry.kind, Kind::Choice(_) | Kind::Flag);
        // The reader may have chosen a library that has another name for it.
        let renamed = || {
            let meaning = |it: &Effective| (it.entry.setting, it.entry.counts_first_attempt);
            let meant = meaning(&find(self.written)?);
            settings(self.scenario).find(|it| meaning(it) == meant)
        };
        let found = find(self.written).filter(is_choice);
        let found = found.or_else(|| find(self.scenario)).or_else(renamed)?;
        Some(spell(found.entry, found.value?))
    }
}

/// Those of the topics and clients first, and then the brokers'.
fn settings(scenario: &Scenario) -> impl Iterator<Item = Effective> {
    let owners = scenario.owners().into_iter().skip(1).chain([Owner::Cluster]);
    owners.flat_map(|owner| scenario.effective(owner).unwrap_or_default())
}

/// A setting's value as a sentence has it.
pub(crate) fn spell(entry: &Entry, value: i64) -> String {
    match (entry.kind, u64::try_from(value)) {
        _ if entry.unlimited == Some(value) => "unlimited".to_owned(),
        (Kind::Time { unit_millis }, Ok(count)) => span(Span::millis(count) * unit_millis.into()),
        (Kind::Count | Kind::Bytes, Ok(count)) => number(count),
        _ => entry.format(value),
    }
}
