//! What an import says of its own work: places, sources of values, assumptions, caveats and errors.

use std::fmt::{self, Display, Formatter};

use highwater_scenario::Release;
use highwater_scenario::catalogue::Scope;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    /// From 1; 0 for the file as a whole.
    pub line: u32,
}

/// Why something has its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueSource {
    File(Place),
    Default(Release),
    /// The default of a client library other than Java's, by its title.
    LibraryDefault(&'static str),
    /// It follows from other settings, as the sentence says.
    Derived(String),
    /// The files don't say. The sentence gives our reason.
    Assumed(String),
    Chosen,
    /// `highwater.toml` assumes the value, and the files give another at this place.
    Contradicted(Place),
}

/// A setting as Kafka would run with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    /// Such as `broker`, `topic orders` or `producer`.
    pub owner: String,
    pub key: &'static str,
    pub value: String,
    pub source: ValueSource,
    /// The files set it, or it decides a guarantee.
    pub notable: bool,
}

/// Something that the scenario needs and that no setting gives. [`crate::Choices`] overrides it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    /// Such as `brokers`, or `till/commit` where there are several applications or topics.
    pub name: String,
    pub label: String,
    pub subject: Subject,
    pub value: String,
    /// Empty if the value is typed.
    pub options: Vec<String>,
    pub source: ValueSource,
    /// Where the files hold the answer but it cannot be read, a check must try each of these.
    pub tries: Vec<String>,
    /// The line of a setting whose value is in doubt.
    pub at: Option<Place>,
}

/// What an assumption is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Cluster,
    Topic(String),
    Application(String),
}

/// Something in the files that keeps a search from clearing them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caveat {
    pub at: Place,
    pub kind: CaveatKind,
    /// The cause, with the setting, and what the user can do about it. It is safe to show.
    pub message: String,
    /// The full name of the assumption that would lift it, and an example of its value.
    pub settled_by: Option<(String, String)>,
    /// The client's code takes further settings from code or files that were not followed.
    pub(crate) has_outside_settings: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaveatKind {
    /// The real system would not start or not work.
    CannotStart,
    /// What is simulated may be nothing like the real system, so a failure says nothing either.
    Unknown,
    /// Settings that were not read may override those that were. A failure stands for the latter.
    Unread,
    /// The real brokers differ from the simulated ones, as those of a release that is not modelled do.
    Brokers,
    /// The real producer differs from the simulated one, and is at best as careful.
    Producer,
    /// The real consumer differs from the simulated one.
    Consumer,
    /// The real topic may keep its records less safely than the simulated one.
    Loss,
    /// Something that is not modelled decides the order of records.
    Order,
    /// Something that is not modelled can make a consumer miss records.
    Skips,
    /// What the application does when its handler fails is not known.
    Errors,
    /// A tool around the producer sends records again, or gives them up, by rules of its own.
    Resends,
    /// Something that is not modelled can stop the system when a broker is down.
    Outage,
    /// The real nodes or replicas may lie worse over the zones than the simulated ones do.
    Zones,
}

impl Place {
    /// Stands for a file where the user chose a value.
    pub(crate) fn of_choices() -> Self {
        Self { file: "your choices".into(), line: 0 }
    }
}

impl CaveatKind {
    /// The one for a client of this kind that differs from the simulated one.
    pub(crate) fn of(scope: Scope) -> Self {
        if scope == Scope::Producer { Self::Producer } else { Self::Consumer }
    }
}

impl Caveat {
    /// The first `assume name=value` in the message is what settles it, so the two cannot differ.
    pub(crate) fn new(kind: CaveatKind, at: &Place, message: impl Into<String>) -> Self {
        let message = message.into();
        let offers = message.split("ssume ").skip(1).filter_map(|it| it.split(' ').next());
        let offer =
            offers.filter_map(|it| it.trim_end_matches(['.', ',', ';']).split_once('=')).next();
        let settled_by = offer.map(|(name, example)| (name.into(), example.into()));
        Self { at: at.clone(), kind, message, settled_by, has_outside_settings: false }
    }

    pub(crate) fn outside_settings(at: &Place) -> Self {
        let message = "The code takes further settings from elsewhere, which may change these. Give all the client's settings, bootstrap.servers among them, as one list.";
        Self { has_outside_settings: true, ..Self::new(CaveatKind::Unread, at, message) }
    }

    /// For one whose message offers no assumption.
    pub(crate) fn settled_by(self, name: &str, example: &str) -> Self {
        Self { settled_by: Some((name.into(), example.into())), ..self }
    }

    pub(crate) fn is_settled_by(&self, name: &str) -> bool {
        self.settled_by.as_ref().is_some_and(|it| it.0 == name)
    }
}

impl Subject {
    /// Empty for the cluster.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Cluster => "",
            Self::Topic(name) | Self::Application(name) => name,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub at: Place,
    /// As the file spells it. Empty if it is about no key, or the key is not safe to repeat.
    pub key: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub at: Option<Place>,
    /// The cause and the remedy, as sentences.
    pub message: String,
}

impl Error {
    pub(crate) fn at(place: &Place, message: String) -> Self {
        Self { at: Some(place.clone()), message }
    }

    pub(crate) fn general(message: String) -> Self {
        Self { at: None, message }
    }
}

impl std::error::Error for Error {}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.at.iter().try_for_each(|at| write!(f, "{at}: "))?;
        f.write_str(&self.message)
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.file.replace(char::is_control, " "))?;
        if self.line > 0 { write!(f, ":{}", self.line) } else { Ok(()) }
    }
}

impl Display for ValueSource {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::File(place) => place.fmt(f),
            Self::Default(release) => write!(f, "default in Kafka {release}"),
            Self::LibraryDefault(title) => write!(f, "default in {title}"),
            Self::Derived(why) => f.write_str(why),
            Self::Assumed(why) => write!(f, "assumed: {why}"),
            Self::Chosen => f.write_str("your choice"),
            Self::Contradicted(place) => write!(f, "highwater.toml and {place} disagree"),
        }
    }
}

impl Display for Assumption {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}={} ({})", self.name, self.value, self.source)
    }
}

impl Display for Caveat {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.message)
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let colon = if self.key.is_empty() { "" } else { ": " };
        write!(f, "{}: {}{colon}{}", self.at, self.key.replace(char::is_control, " "), self.message)
    }
}
