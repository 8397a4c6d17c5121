//! The one catalogue of Kafka settings. Validation, sliders, import, fixes and the reference
//! page all read it.

mod entry;
mod ignored;
mod librdkafka;
mod table;
mod value;

pub use entry::{Entry, Kind, Slider};
pub use table::Setting;

use crate::error::quote;
use crate::{Client, Error, Release, closest};

/// Whose configuration a setting belongs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Broker,
    Topic,
    Producer,
    Consumer,
}

impl Scope {
    pub const ALL: [Self; 4] = [Self::Broker, Self::Topic, Self::Producer, Self::Consumer];

    pub fn name(self) -> &'static str {
        match self {
            Self::Broker => "broker",
            Self::Topic => "topic",
            Self::Producer => "producer",
            Self::Consumer => "consumer",
        }
    }
}

/// What a name means in one scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Modelled(&'static Entry),
    /// Kafka has it, and the model ignores it.
    NotModelled,
    Unknown,
}

impl Setting {
    pub fn all() -> impl Iterator<Item = Self> {
        table::ENTRIES.iter().map(|entry| entry.setting)
    }

    /// Its Java name.
    pub fn name(self) -> &'static str {
        self.entry(Client::Java).name
    }

    /// Its name, range and default for one client. Servers' settings are the same for both.
    pub fn entry(self, client: Client) -> &'static Entry {
        let differences = match client {
            Client::Java => &[],
            Client::Librdkafka => librdkafka::DIFFERENCES,
        };
        let different = differences.iter().find(|entry| entry.setting == self);
        different.unwrap_or(&table::ENTRIES[self as usize])
    }
}

/// Every modelled setting of a scope, in any release. `client` matters for the clients' scopes.
pub fn entries(scope: Scope, client: Client) -> impl Iterator<Item = &'static Entry> {
    let in_scope = table::ENTRIES.iter().filter(move |entry| entry.scopes.contains(&scope));
    in_scope.map(move |entry| entry.setting.entry(client)).filter(move |entry| {
        entry.scopes.contains(&scope) && entry.only.is_none_or(|only| only == client)
    })
}

/// Finds a setting by its name or an alias.
pub fn find(name: &str, scope: Scope, client: Client) -> Option<&'static Entry> {
    entries(scope, client).find(|entry| entry.is_called(name))
}

pub fn look_up(name: &str, scope: Scope, client: Client) -> Lookup {
    match find(name, scope, client) {
        Some(entry) => Lookup::Modelled(entry),
        None if ignored::contains(name, scope, client) => Lookup::NotModelled,
        None => Lookup::Unknown,
    }
}

/// Stands for a value that was dropped. It counts as unset, so that a stored scenario still opens
/// once its setting is modelled.
pub const NOT_KEPT: &str = "(not kept)";

/// What a scenario keeps of a value: nothing, unless the setting is modelled for some scope and
/// client. Such a value may be a secret, and scenarios travel in links and reports.
pub(crate) fn kept<'a>(name: &str, value: &'a str) -> &'a str {
    let is_modelled =
        |setting: Setting| Client::ALL.iter().any(|it| setting.entry(*it).is_called(name));
    if Setting::all().any(is_modelled) { value } else { NOT_KEPT }
}

/// Explains a name that [`look_up`] does not know: another scope's, another client's, or a typo.
pub fn unknown(name: &str, scope: Scope, client: Client) -> Error {
    let known = |scope, client| look_up(name, scope, client) != Lookup::Unknown;
    let cause = format!("{} is not a {} setting", quote(name), scope.name());
    let remedy = if let Some(twin) = twin(name, scope) {
        format!("Here it is called `{}`.", twin.name())
    } else if let Some(other) = Client::ALL.iter().find(|other| known(scope, **other)) {
        format!("Only the {other} client has it. Remove it, or write client = \"{other}\".")
    } else if let Some(near) = suggest(name, scope, client) {
        format!("Did you mean `{near}`?")
    } else if let Some(other) = Scope::ALL.iter().find(|other| known(**other, client)) {
        format!("Move it to the {}'s `config`.", other.name())
    } else {
        "Check its spelling in Kafka's documentation, or remove it.".to_owned()
    };
    Error::new(cause, remedy)
}

/// Every name of a scope that is listed in full, modelled or not.
pub fn names(scope: Scope, client: Client) -> Vec<&'static str> {
    entries(scope, client).map(|entry| entry.name).chain(ignored::names(scope, client)).collect()
}

/// The setting that `name` is most likely a misspelling of.
pub fn suggest(name: &str, scope: Scope, client: Client) -> Option<&'static str> {
    closest(name, &names(scope, client))
}

/// The topic setting for a broker's name, or the other way round.
pub fn twin(name: &str, scope: Scope) -> Option<Setting> {
    entries(Scope::Topic, Client::Java).find_map(|topic| match scope {
        Scope::Topic => topic.inherits.iter().any(|it| it.name() == name).then_some(topic.setting),
        Scope::Broker if topic.name == name => topic.inherits.first().copied(),
        _ => None,
    })
}

/// What decides a setting's default, and whether it exists at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    pub release: Release,
    pub zookeeper: bool,
    pub client: Client,
}
