//! What happened, in one sentence and its reason.

mod clients;
mod groups;
mod harm;
mod outage;
mod rank;
mod roll;

pub(crate) use harm::tone;
pub use harm::verdict_on;
pub use rank::verdict;
pub use roll::hasty_roll;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Neutral,
    Warning,
    Bad,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub detail: String,
}

impl Verdict {
    fn warning(headline: String, detail: String) -> Self {
        Self { tone: Tone::Warning, headline, detail }
    }

    /// Adds a sentence, which may be empty, to the detail.
    fn and(self, sentence: &str) -> Self {
        Self { detail: format!("{} {sentence}", self.detail).trim_ascii().to_owned(), ..self }
    }
}
