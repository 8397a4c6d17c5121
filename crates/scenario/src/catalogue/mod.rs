//! The one catalogue of Kafka settings. Validation, sliders, import, fixes and the reference
//! page all read it.

pub(crate) mod entry;
pub(crate) mod ignored;
mod platform;
mod scope;
mod setting;
mod table;
mod value;

pub use entry::{Dialect, Entry, Kind, Slider};
pub use platform::Platform;
pub use scope::Scope;
pub use setting::Setting;
pub(crate) use table::like;

use crate::error::quote;
use crate::{Client, Error, closest};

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
        table::ENTRIES[self as usize].name
    }

    /// Its name, range and default for one client. Where the client lacks it, this is Java's.
    pub fn entry(self, client: Client) -> &'static Entry {
        self.own_entry(client).unwrap_or(&table::ENTRIES[self as usize])
    }

    /// Whether this client, in this version, lets it be set.
    pub fn exists_on(self, platform: Platform) -> bool {
        self.own_entry(platform.client).is_some_and(|entry| entry.exists_on(platform))
    }

    /// `None` if the client has no such setting. Servers' settings are the same for all clients.
    pub fn own_entry(self, client: Client) -> Option<&'static Entry> {
        let java = &table::ENTRIES[self as usize];
        let is_servers = matches!(java.scopes[0], Scope::Broker | Scope::Topic);
        match client.library().settings {
            Some(own) if !is_servers => own.iter().find(|entry| entry.setting == self),
            _ => Some(java).filter(|java| !java.absent_from_java),
        }
    }
}

/// Every modelled setting of a scope, in any release. `client` matters for the clients' scopes.
pub fn entries(scope: Scope, client: Client) -> impl Iterator<Item = &'static Entry> {
    let own = table(scope).filter_map(move |entry| entry.setting.own_entry(client));
    own.filter(move |entry| entry.scopes.contains(&scope))
}

/// Every setting that the simulation reads for a scope, whichever clients let it be set.
pub(crate) fn table(scope: Scope) -> impl Iterator<Item = &'static Entry> {
    table::ENTRIES.iter().filter(move |entry| entry.scopes.contains(&scope))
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
    let cause = match (scope, client) {
        (Scope::Broker | Scope::Topic, _) | (_, Client::Java) => {
            format!("{} is not a {} setting", quote(name), scope.name())
        }
        _ => format!("{} is not a {} setting of {}", quote(name), scope.name(), client.title()),
    };
    let elsewhere = Client::ALL.iter().find(|other| known(scope, **other));
    let same = elsewhere.and_then(|other| find(name, scope, *other));
    let own = same.and_then(|same| entries(scope, client).find(|it| it.setting == same.setting));
    let remedy = if let Some(twin) = twin(name, scope) {
        format!("Here it is called `{}`.", twin.name())
    } else if let Some(own) = own {
        format!("The nearest setting of {} is `{}`.", client.title(), own.name)
    } else if let Some(other) = elsewhere {
        format!("The {other} client has it. Remove it, or write client = \"{other}\".")
    } else if let Some(near) = suggest(name, scope, client) {
        format!("Did you mean `{near}`?")
    } else if let Some(other) = Scope::ALL.iter().find(|other| known(**other, client)) {
        format!("Move it to the {}'s `config`.", other.name())
    } else if client == Client::Java {
        "Check its spelling in Kafka's documentation, or remove it.".to_owned()
    } else {
        format!("Check its spelling in the documentation of {}, or remove it.", client.title())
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
