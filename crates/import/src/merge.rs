//! Decides which of one node's, topic's or client's settings Kafka would obey, and warns of the rest.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::{self, Kind, Lookup, Platform, Scope};
use highwater_scenario::{Client, Release, Setting};

use crate::choices::UNSET;
use crate::facts::{Entry, Precedence, Section, Variable};
use crate::syntax::{Library, Syntax};
use crate::warnings::Warnings;
use crate::{Caveat, CaveatKind, Error, Place, audience, caveats, names, placeholder, read};

/// Shared settings are merged once for each client, so this is above the limit on keys.
const MAX_MERGED: usize = 1_000_000;
/// No setting of a scenario has these names, yet they give its brokers and its quorum.
const LAYOUT: &[&str] = &[
    "broker.id",
    "controller.quorum.bootstrap.servers",
    "controller.quorum.voters",
    "node.id",
    "process.roles",
    "zookeeper.connect",
];

/// A setting that a file gives.
#[derive(Clone)]
pub struct Given {
    /// In its usual spelling, and safe to show. `None` if it is there but cannot be read.
    pub value: Option<String>,
    pub at: Place,
    pub spelt: String,
    pub syntax: Syntax,
    pub precedence: Precedence,
    /// Other values, given elsewhere, that may just as well be the one in force.
    pub rivals: Vec<Given>,
    /// The user chose the value, in place of what the files say.
    pub is_chosen: bool,
    pub variable: Option<Variable>,
}

impl Given {
    pub fn new(value: Option<String>, entry: &Entry, section: &Section) -> Self {
        let Entry { at, spelt, variable, .. } = entry.clone();
        let Section { syntax, precedence, .. } = *section;
        Self {
            value,
            at,
            spelt,
            syntax,
            precedence,
            rivals: Vec::new(),
            is_chosen: false,
            variable,
        }
    }

    pub fn is(&self, value: &str) -> bool {
        self.value.as_deref() == Some(value)
    }

    /// Keeps the other's values as ones that may be in force.
    pub fn add_rival(&mut self, mut other: Self) {
        for rival in std::mem::take(&mut other.rivals).into_iter().chain([other]) {
            if self.value != rival.value && self.rivals.iter().all(|it| it.value != rival.value) {
                self.rivals.push(rival);
            }
        }
    }

    /// How many replicas it waits for, if it is the one value of `acks` in a `send` of KafkaJS's.
    fn sends_acks(&self, setting: Setting) -> Option<u32> {
        let is_sends = setting == Setting::Acks
            && (self.syntax, self.precedence)
                == (Syntax::Library(Library::KafkaJs), Precedence::Guessed);
        let value = self.value.as_ref().filter(|_| is_sends && self.rivals.is_empty())?;
        Some(value.parse().unwrap_or(u32::MAX))
    }

    /// Whether no rule of the program's says that this one overrides `earlier`.
    pub fn is_contested_by(&self, earlier: &Self, scope: Scope) -> bool {
        let is_client = matches!(scope, Scope::Producer | Scope::Consumer);
        match (earlier.precedence, self.precedence) {
            (before, _) if before.is_fallback() => false,
            (before, now) if now.is_printed() => before == now && !is_client,
            (Precedence::Guessed, _) => true,
            _ if matches!(self.syntax, Syntax::Environment { .. } | Syntax::Overrides) => false,
            _ => !is_client && earlier.at.file != self.at.file,
        }
    }
}

#[derive(Clone, Default)]
pub struct Merged {
    pub settings: BTreeMap<Setting, Given>,
    /// Those that the library refuses beside the others. A caveat says so.
    pub refused: BTreeMap<Setting, Given>,
    pub caveats: Vec<Caveat>,
    /// Settings whose value Kafka takes and the model does not, such as a partitioner of one's own.
    pub unmodelled: BTreeMap<Setting, Caveat>,
    /// Settings that are given only for nodes that ignore them, and why they count all the same.
    pub presumed: BTreeMap<Setting, String>,
    /// The careful value, for a client whose real default is not known.
    pub stand_in: Option<(Setting, &'static str)>,
}

impl Merged {
    pub fn get(&self, setting: Setting) -> Option<&Given> {
        self.settings.get(&setting)
    }

    pub fn number(&self, setting: Setting) -> Option<(u32, &Given)> {
        let given = self.get(setting)?;
        Some((given.value.as_ref()?.parse().ok()?, given))
    }

    /// What a library makes of the setting's value, whichever way it spells that.
    pub fn value(&self, setting: Setting, client: Client) -> Option<(i64, &Given)> {
        let given = self.get(setting)?;
        Some((setting.entry(client).parse(given.value.as_ref()?, Release::DEFAULT).ok()??, given))
    }

    pub fn add_caveat(&mut self, caveat: Caveat) {
        // One is enough to keep the verdict open, and a few show the user what to mend.
        if self.caveats.iter().filter(|it| it.kind == caveat.kind).count() < 5
            && !self.caveats.contains(&caveat)
        {
            self.caveats.push(caveat);
        }
    }
}

/// Collects what merging has to say of all the files.
#[derive(Default)]
pub struct Merger {
    pub warnings: Warnings,
    pub not_modelled: BTreeSet<String>,
    /// Where a key has been warned of as unknown.
    rejected: BTreeSet<(Place, String)>,
    work: usize,
}

/// One section on its way into one owner's settings.
struct SectionMerge<'a> {
    section: &'a Section,
    /// The library that the section is written for, if anything tells.
    client: Option<Client>,
    scope: Scope,
    platform: Platform,
    merged: &'a mut Merged,
}

impl Merger {
    /// What an owner in `scope` makes of the sections. Among equals the later one wins.
    pub fn merge(
        &mut self,
        sections: &[&Section],
        scope: Scope,
        platform: Platform,
    ) -> Result<Merged, Error> {
        let mut sections = sections.to_vec();
        sections.sort_by_key(|section| section.precedence);
        let mut merged = Merged::default();
        for section in sections {
            self.work += 1 + section.entries.len();
            if self.work > MAX_MERGED {
                let message = format!(
                    "The nodes, topics and clients have more than {MAX_MERGED} settings between them, which is the limit. Check fewer at once."
                );
                return Err(Error::at(&section.at, message));
            }
            let caveats = section.caveats.iter().filter(|caveat| reaches(caveat.kind, scope));
            caveats.for_each(|caveat| merged.add_caveat(caveat.clone()));
            let stated = audience::client(section);
            let client = stated.unwrap_or(platform.client);
            let scopes = audience::scopes(section);
            let mut offer =
                SectionMerge { section, client: stated, scope, platform, merged: &mut merged };
            for entry in &section.entries {
                if let Some(caveat) = self.client_caveat(entry, &scopes, &offer) {
                    let is_refused = caveat.kind == CaveatKind::CannotStart;
                    offer.merged.add_caveat(caveat);
                    if is_refused {
                        continue;
                    }
                }
                // The library that runs obeys its own names, whichever the file seemed to be for.
                // One that is not modelled may well be built on librdkafka.
                let runs = section.other_library.map_or(platform.client, |_| Client::Librdkafka);
                let is_its = look_up(entry, scope, client) == Lookup::Unknown
                    && matches!(look_up(entry, scope, runs), Lookup::Modelled(_));
                let client = if is_its { runs } else { client };
                let knows = |scope: &Scope| look_up(entry, *scope, client) != Lookup::Unknown;
                match look_up(entry, scope, client) {
                    Lookup::Modelled(known) => self.take(entry, known.setting, &mut offer)?,
                    Lookup::NotModelled
                        if scope == Scope::Broker && LAYOUT.contains(&&*entry.key) => {}
                    Lookup::NotModelled => {
                        if !section.precedence.is_printed() && self.not_modelled.len() < 200 {
                            self.not_modelled.insert(names::listed(&entry.key, scope, client));
                        }
                    }
                    Lookup::Unknown if scopes.iter().any(knows) => {}
                    Lookup::Unknown => self.reject(entry, &scopes, &mut offer),
                }
            }
        }
        Ok(merged)
    }

    /// What keeps a client with this entry from being cleared. It is warned of too.
    fn client_caveat(
        &mut self,
        entry: &Entry,
        scopes: &[Scope],
        offer: &SectionMerge,
    ) -> Option<Caveat> {
        let SectionMerge { section, scope, platform, .. } = *offer;
        if !matches!(scope, Scope::Producer | Scope::Consumer) || section.other_library.is_some() {
            return None;
        }
        if let Some(advice) = caveats::obsolete(entry, platform.client) {
            self.warn(entry, advice);
            return None;
        }
        let refusal = || caveats::refused_by_librdkafka(entry, scopes);
        let is_librdkafkas =
            platform.client == Client::Librdkafka && offer.client == Some(platform.client);
        let caveat =
            is_librdkafkas.then(refusal).flatten().or_else(|| caveats::deciding(entry, scope))?;
        self.warnings.add(&entry.at, "", &caveat.message);
        Some(caveat)
    }

    fn warn(&mut self, entry: &Entry, message: String) {
        self.warnings.add(&entry.at, &entry.spelt, message);
    }

    fn take(
        &mut self,
        entry: &Entry,
        setting: Setting,
        offer: &mut SectionMerge,
    ) -> Result<(), Error> {
        let SectionMerge { section, scope, platform, .. } = *offer;
        let mut known = catalogue::entries(scope, platform.client);
        let Some(known) = known.find(|known| known.setting == setting) else {
            self.reject(entry, &[scope], offer);
            return Ok(());
        };
        if !known.exists_on(platform) && platform.client != Client::Java {
            let message = format!(
                "{} {} refuses this, which arrived in {}. Remove it, or use a later version.",
                platform.client.title(),
                platform.release,
                known.since
            );
            let caveat = Caveat::new(
                CaveatKind::CannotStart,
                &entry.at,
                format!("{}: {message}", known.name),
            );
            offer.merged.add_caveat(caveat);
            self.warn(entry, message);
        } else if !known.exists_on(platform) {
            if !section.precedence.is_printed() && section.precedence != Precedence::Preset {
                self.warn(entry, absence(known, platform));
            }
        } else if let Some(given) = self.given(entry, known, offer)? {
            match entry.is_optional {
                true => keep_both(setting, given, offer.merged),
                false => self.keep(setting, given, offer),
            }
        }
        Ok(())
    }

    fn keep(&mut self, setting: Setting, mut given: Given, offer: &mut SectionMerge) {
        if let Some(earlier) = offer.merged.settings.remove(&setting) {
            // Two lists in one paste may be two clients', and nothing says that the later one wins.
            let is_another_list = matches!(given.syntax, Syntax::Properties { .. } | Syntax::Json)
                && matches!(offer.scope, Scope::Producer | Scope::Consumer)
                && [earlier.precedence, given.precedence] == [Precedence::Written; 2]
                && earlier.at.file == given.at.file
                && earlier.at < offer.section.at;
            if let Some(ranks) = earlier.sends_acks(setting).zip(given.sends_acks(setting)) {
                // Every send runs, so the weakest decides what can be lost.
                if ranks.0 < ranks.1 || ranks.0 == ranks.1 && earlier.variable.is_some() {
                    given = earlier;
                }
            } else if is_another_list || given.is_contested_by(&earlier, offer.scope) {
                given.add_rival(earlier);
            } else if let Some(message) = overridden(&earlier, &given) {
                self.warnings.add(&given.at, &given.spelt, message);
            }
        }
        offer.merged.unmodelled.remove(&setting);
        offer.merged.settings.insert(setting, given);
    }

    /// Nothing if the entry leaves the setting as it was.
    fn given(
        &mut self,
        entry: &Entry,
        known: &catalogue::Entry,
        offer: &mut SectionMerge,
    ) -> Result<Option<Given>, Error> {
        let (text, section) = (entry.value.trim(), offer.section);
        let given = |value| Ok(Some(Given::new(value, entry, section)));
        let precedence = section.precedence;
        if text == "null"
            || text.is_empty() && (precedence.is_printed() || known.kind == Kind::Text)
        {
            return Ok(None);
        }
        if known.kind == Kind::Text {
            return self.neutral_name(known.setting, text).map_or(Ok(None), |it| given(Some(it)));
        }
        if text == placeholder::UNSEEN {
            return given(None);
        }
        if placeholder::is_open(text) {
            let is_variable = text != read::UNKNOWN || entry.variable.is_some();
            let message = if is_variable { placeholder::UNRESOLVED } else { placeholder::UNREAD };
            self.warnings.add(&entry.at, &entry.spelt, message);
            return given(None);
        }
        let parse = |text: &str| known.parse(text, offer.platform.release);
        let number = match (parse(text), repair(text).map(|(text, cause)| (parse(text), cause))) {
            (Ok(number), _) => number,
            (Err(_), Some((Ok(Some(number)), cause))) => {
                let value = known.format(number);
                if precedence != Precedence::Guessed {
                    let refusal = format!("{cause}, so Kafka would refuse this value.");
                    self.warn(entry, format!("{refusal} It is read as {value}; write just that."));
                    if entry.at.file.ends_with(".properties") {
                        let message = format!("{}: {refusal} Write just {value}.", entry.spelt);
                        let caveat = Caveat::new(CaveatKind::CannotStart, &entry.at, message);
                        offer.merged.add_caveat(caveat);
                    }
                }
                Some(number)
            }
            (Err(error), _) => {
                // The cause quotes the value, which may have run into a secret.
                let cause =
                    if error.cause.contains('`') { "" } else { &format!(": {}", error.cause) };
                let remedy = error.remedy;
                if matches!(precedence, Precedence::Written | Precedence::Shared)
                    && !text.is_empty()
                {
                    let message =
                        format!("{}: Kafka refuses this value{cause}. {remedy}", entry.spelt);
                    return Err(Error::at(&entry.at, message));
                }
                self.warn(entry, format!("This is no value that Kafka takes{cause}, so the real one is not known. {remedy}"));
                return given(None);
            }
        };
        let Some(number) = number else {
            self.not_modelled.insert(format!("this {}", known.name));
            let caveat = caveats::own_plug_in(known, offer.scope, &entry.at);
            offer.merged.unmodelled.insert(known.setting, caveat);
            return Ok(None);
        };
        given(Some(known.format(number)))
    }

    /// Ids often hold a host's or a pod's name, and to the model only their presence matters.
    fn neutral_name(&self, setting: Setting, text: &str) -> Option<String> {
        let is_plain = text.len() <= 64
            && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte));
        match setting {
            Setting::GroupId if is_plain => Some(text.into()),
            Setting::GroupId => Some("unnamed".into()),
            // Each node has its own, which becomes one of the cluster's racks.
            Setting::BrokerRack => None,
            _ => Some("id".into()),
        }
    }

    fn reject(&mut self, entry: &Entry, scopes: &[Scope], offer: &mut SectionMerge) {
        let precedence = offer.section.precedence;
        if let Some(caveat) = caveats::of_mixed_list(entry, offer.section, offer.scope) {
            offer.merged.add_caveat(caveat);
        }
        if precedence.is_printed()
            || self.warnings.is_full()
            || !self.rejected.insert((entry.at.clone(), entry.key.clone()))
        {
            return;
        }
        let is_noise = precedence == Precedence::Guessed
            && !names::is_slip(&entry.key)
            && !scopes.iter().any(|scope| names::is_modelled(*scope, &entry.key));
        if !is_noise {
            let scope = scopes.iter().copied().find(|scope| names::is_known(*scope, &entry.key));
            let scope = scope.unwrap_or(offer.scope);
            let (advice, is_safe) = names::advice(&entry.key, scope, offer.platform.client);
            self.warnings.add(&entry.at, if is_safe { &entry.spelt } else { "" }, advice);
        }
    }
}

/// A value that is set under a condition is tried beside the one that holds without it.
fn keep_both(setting: Setting, mut given: Given, merged: &mut Merged) {
    if setting == Setting::TransactionalId && merged.get(setting).is_none() {
        let message = "This transactional id is set only under a condition. Give the code as it runs, with the id or without it.";
        merged.add_caveat(Caveat::new(CaveatKind::Unread, &given.at, message));
    }
    let unset = || Given { value: Some(UNSET.into()), ..given.clone() };
    given.add_rival(merged.settings.remove(&setting).unwrap_or_else(unset));
    merged.settings.insert(setting, given);
}

/// A section for both kinds of client can have a caveat for one of them.
fn reaches(kind: CaveatKind, scope: Scope) -> bool {
    match kind {
        CaveatKind::Producer => scope == Scope::Producer,
        CaveatKind::Consumer => scope == Scope::Consumer,
        _ => true,
    }
}

fn look_up(entry: &Entry, scope: Scope, client: Client) -> Lookup {
    // A family of librdkafka's, such as `log.*`, can cover a broker's setting.
    let is_anothers = entry.key.starts_with("log.")
        && names::is_any(&entry.key)
        && !names::is_known(scope, &entry.key);
    if is_anothers { Lookup::Unknown } else { catalogue::look_up(&entry.key, scope, client) }
}

/// The warning for a value that another of the program's own overrides, if it deserves one.
fn overridden(earlier: &Given, given: &Given) -> Option<String> {
    if earlier.at == given.at
        || earlier.precedence.is_fallback()
        || given.precedence == Precedence::Live
    {
        return None;
    }
    let (before, now) = (earlier.value.as_ref()?, given.value.as_ref()?);
    let is_repeat = earlier.at.file == given.at.file
        && given.precedence == Precedence::Written
        && !matches!(given.syntax, Syntax::Environment { .. } | Syntax::Overrides);
    match before == now {
        true if !is_repeat => None,
        true => {
            Some(format!("Already set to the same value at {}. Remove one of them.", earlier.at))
        }
        false => Some(format!(
            "Set to {before} at {}, and to {now} here, which wins. Remove one of them.",
            earlier.at
        )),
    }
}

fn absence(known: &catalogue::Entry, platform: Platform) -> String {
    if platform.release < known.since {
        return format!(
            "Kafka {} ignores this setting, which arrived in {}. Remove it, or choose a later release.",
            platform.release, known.since
        );
    }
    format!(
        "This has no effect under {}. Remove it.",
        if platform.zookeeper { "ZooKeeper" } else { "KRaft" }
    )
}

/// What a value that Kafka refuses was plainly meant to be, and what is wrong with it.
fn repair(text: &str) -> Option<(&str, &'static str)> {
    if let Some(end) = text.find('#').or(text.find(" //")) {
        return Some((
            text[..end].trim().trim_matches(['"', '\'']),
            "A comment must have a line of its own",
        ));
    }
    match (text, text.trim_matches(['"', '\'', ';', ','])) {
        ("smallest", _) => Some(("earliest", "This is the old Scala consumer's word")),
        ("largest", _) => Some(("latest", "This is the old Scala consumer's word")),
        (_, bare) => {
            (bare != text).then_some((bare, "Quotes and punctuation are part of the value"))
        }
    }
}
