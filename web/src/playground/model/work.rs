//! What a playground opens, and all that it takes to open it again as it was.

use std::rc::Rc;

use highwater_scenario::link::{self, Link};
use highwater_scenario::{Error, Instant, Scenario, Span};

use super::document::{Document, Setup};
use super::drafts::Drafts;
use super::history::History;
use super::pace::Pace;

#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub scenario: Rc<Scenario>,
    /// The scenario's file, with the user's comments.
    pub text: Rc<str>,
    /// Run A of a comparison.
    pub baseline: Option<Rc<Scenario>>,
    /// What an author published, with any lesson or challenge, before the reader changed it.
    pub published: Option<Rc<Scenario>>,
    pub drafts: Rc<Drafts>,
    /// These two are not stored, so they last only as long as the page.
    pub history: Rc<History>,
    pub file: u32,
    pub at: Instant,
    pub playing: bool,
    pub pace: Pace,
}

impl Work {
    /// From the start. It plays, unless it is a lesson, which waits for its reader.
    pub fn of(scenario: Scenario) -> Self {
        let scenario = Rc::new(scenario);
        Self {
            text: scenario.to_toml().into(),
            pace: Pace::fitting(&scenario),
            playing: scenario.lesson.is_none(),
            published: scenario.teaches().then(|| scenario.clone()),
            scenario,
            baseline: None,
            drafts: Rc::default(),
            history: Rc::default(),
            file: 0,
            at: Instant::ZERO,
        }
    }

    /// A reader's run of a lesson or challenge, whose text leaves out the narration and the answers.
    pub fn reading(published: Rc<Scenario>, run: &Scenario) -> Self {
        let (pace, playing) = (Pace::fitting(&published), published.lesson.is_none());
        Self { pace, playing, published: Some(published), ..Self::of(run.without_teaching()) }
    }

    pub fn from_text(text: &str) -> Result<Self, Error> {
        Ok(Self { text: text.into(), ..Self::of(Scenario::parse(text)?) })
    }

    /// What a first visit shows. It begins once records have reached the consumer.
    pub fn opening() -> Self {
        let work = Self::from_text(include_str!("../../../../static/opening.toml"));
        Self { at: Instant::ZERO + Span::millis(4_400), ..work.expect("a test opens it") }
    }

    /// Paused on the moment that was shared. A link to the very start plays, having nothing to
    /// show yet.
    pub fn from_link(fragment: &str) -> Result<Self, Error> {
        let Link { scenario, baseline, published, at } = link::decode(fragment)?;
        let work = match published {
            Some(published) => Self::reading(Rc::new(published), &scenario),
            None => Self::of(scenario),
        };
        let playing = work.playing && at == Instant::ZERO;
        Ok(Self { baseline: baseline.map(Rc::new), at, playing, ..work })
    }

    /// Fails if Kafka would refuse one of its scenarios.
    pub fn document(&self) -> Result<Document, Error> {
        Ok(Document {
            main: Setup::new(self.scenario.clone())?,
            text: self.text.clone(),
            baseline: self.baseline.clone().map(Setup::new).transpose()?,
            published: self.published.clone(),
            file: self.file,
        })
    }

    /// Whether it came from [`Self::reading`]. The user's own file holds its lesson itself.
    pub fn is_reading(&self) -> bool {
        self.published.is_some() && !self.scenario.teaches()
    }

    /// The same runs from the start, with nothing to undo.
    pub fn afresh(&self) -> Self {
        let pace = Pace::fitting(self.published.as_ref().unwrap_or(&self.scenario));
        let (drafts, history) = (Rc::default(), Rc::default());
        Self { drafts, history, pace, at: Instant::ZERO, ..self.clone() }
    }

    /// As one scenario file, if one can hold it. A file has one run, and its lesson is of that run.
    pub fn as_file(&self) -> Option<Scenario> {
        let run = self.scenario.without_teaching();
        match self.taught() {
            _ if self.baseline.is_some() => None,
            Some(taught) => (taught.without_teaching() == run).then(|| taught.clone()),
            None => Some(run),
        }
    }

    /// The fragment of a link to this moment, without its `#`.
    pub fn link(&self) -> String {
        if let Some(file) = self.as_file() {
            return link::encode(&file, self.at);
        }
        let scenario = self.scenario.without_teaching();
        let baseline = self.baseline.as_ref().map(|baseline| baseline.without_teaching());
        Link { scenario, baseline, published: self.taught().cloned(), at: self.at }.encode()
    }

    fn taught(&self) -> Option<&Scenario> {
        self.published.as_deref().filter(|published| published.teaches())
    }
}
