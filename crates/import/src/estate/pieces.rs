//! Puts each of an application's clients together from the sections of its files.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client, Framework};

use crate::facts::{ClientPiece, ConsumerBehaviour, Precedence, Section};
use crate::{Caveat, CaveatKind, audience};

pub const NO_SETTINGS: &str =
    "No setting of this client was read. Add the file that has its settings.";
/// Frameworks, and the libraries whose types their users' code names.
const WRAPPERS: &[(&str, &str)] = &[("nestjs", "kafkajs"), ("watermill", "sarama")];
/// Each client takes all the calls that may be on it, so the two multiply.
const MAX_CALLS: usize = 256;

/// The sections of one client.
pub struct Parts {
    pub scope: Scope,
    pub sections: Vec<Section>,
}

/// Sections under different names are never one client's. Files of settings suit both the Java
/// client and librdkafka, so those two have none.
fn family(section: &Section) -> Option<&'static str> {
    let own = section.client.filter(|it| ![Client::Java, Client::Librdkafka].contains(it));
    section.other_library.or(section.tool).or(own.map(Client::name))
}

pub fn clients(programs: Vec<Vec<Section>>) -> Vec<Parts> {
    let mut families = Vec::new();
    for sections in programs {
        let mut by_family: Vec<Vec<Section>> = Vec::new();
        for section in sections {
            let kind = |it: &Section| (family(it), Some(it.piece).filter(|it| it.is_addition()));
            match by_family.iter_mut().find(|it| kind(&it[0]) == kind(&section)) {
                Some(known) => known.push(section),
                None => by_family.push(vec![section]),
            }
        }
        families.extend(by_family);
    }
    let mut all = Vec::new();
    for (sections, scope, is_shown) in scopes(&families) {
        let mut members: BTreeMap<Option<&String>, Vec<Section>> = BTreeMap::new();
        for section in sections.iter().filter(|it| audience::scopes(it).contains(&scope)) {
            members.entry(section.member.as_ref()).or_default().push(section.clone());
        }
        let shared = members.remove(&None).unwrap_or_default();
        if members.is_empty() && !shared.is_empty() {
            all.push((Parts { scope, sections: shared.clone() }, is_shown));
        }
        let own = members.into_values().map(|own| [shared.clone(), own].concat());
        all.extend(own.map(|sections| (Parts { scope, sections }, is_shown)));
    }
    let mut all = join(all);
    // Common settings show a client only where nothing else does.
    let is_common = |it: &Parts| piece(&it.sections) == ClientPiece::Common;
    let shown: BTreeSet<_> =
        all.iter().filter(|it| !is_common(&it.0)).map(|it| family(&it.0.sections[0])).collect();
    all.retain(|it| !is_common(&it.0) || !shown.contains(&family(&it.0.sections[0])));
    let mut clients = without_mentions(all);
    for Parts { scope, sections } in &mut clients {
        let message = match piece(sections) {
            ClientPiece::Calls | ClientPiece::Common => NO_SETTINGS,
            ClientPiece::Maker => {
                "This client's configuration is built elsewhere, and may change any of its defaults. Add the file that builds it, in the same folder."
            }
            _ => continue,
        };
        let first = &mut sections[0];
        first.caveats.insert(0, Caveat::new(CaveatKind::of(*scope), &first.at, message));
    }
    clients
}

/// Each program with each kind of client that it has, and whether anything shows that it does.
fn scopes(programs: &[Vec<Section>]) -> impl Iterator<Item = (&[Section], Scope, bool)> {
    programs.iter().flat_map(|sections| {
        let shows = |scope| sections.iter().any(|section| audience::shows(section, scope));
        let (writes, reads) = (shows(Scope::Producer), shows(Scope::Consumer));
        // Settings that suit either kind of client may be for both.
        let kinds = [(Scope::Producer, writes || !reads), (Scope::Consumer, reads || !writes)];
        kinds.into_iter().filter(|it| it.1).map(move |it| (&sections[..], it.0, writes || reads))
    })
}

fn piece(sections: &[Section]) -> ClientPiece {
    sections[0].piece
}

fn framework(sections: &[Section]) -> Option<Framework> {
    ConsumerBehaviour::of(&sections.iter().collect::<Vec<_>>()).framework
}

/// Gives a configuration the code that makes a client from it, and each client the calls on it.
fn join(mut all: Vec<(Parts, bool)>) -> Vec<(Parts, bool)> {
    for guest in [ClientPiece::Maker, ClientPiece::Common, ClientPiece::Calls] {
        let mut count = 0;
        let is_addition = |it: &mut (Parts, bool)| {
            count += usize::from(piece(&it.0.sections) == guest);
            piece(&it.0.sections) == guest && count <= MAX_CALLS
        };
        let guests: Vec<_> = all.extract_if(.., is_addition).collect();
        let kind = |it: &Parts| (it.scope.name(), family(&it.sections[0]));
        let home = |it: &Parts| (kind(it), it.sections[0].program.clone());
        let homes: BTreeSet<_> = all.iter().map(|it| home(&it.0)).collect();
        let mut alone = Vec::new();
        for (parts, is_shown) in guests {
            let (own, own_home) = (framework(&parts.sections), home(&parts));
            let is_host = |host: &&mut Parts| {
                let is_near = match guest {
                    ClientPiece::Maker => piece(&host.sections) == ClientPiece::Settings,
                    // Calls in a file that makes a client are on that client. A bean is everyone's.
                    _ => own.is_some() || !homes.contains(&own_home) || home(host) == own_home,
                };
                kind(host) == kind(&parts)
                    && is_near
                    && !piece(&host.sections).is_addition()
                    && host.sections.iter().all(|it| it.other_library.is_none())
                    && framework(&host.sections).is_none_or(|it| Some(it) == own)
            };
            let mut hosts = all.iter_mut().map(|it| &mut it.0).filter(is_host).peekable();
            let is_alone = hosts.peek().is_none();
            hosts.for_each(|host| host.sections.extend_from_slice(&parts.sections));
            alone.extend(is_alone.then_some((parts, is_shown)));
        }
        all.extend(alone);
    }
    all
}

/// Code that only names a library, or a list of dependencies, adds no client to those of other files.
fn without_mentions(all: Vec<(Parts, bool)>) -> Vec<Parts> {
    let only_mentions = |it: &Parts| {
        let is_bare = |it: &Section| {
            it.precedence == Precedence::Guessed && it.entries.is_empty() && it.member.is_none()
        };
        it.sections.iter().all(is_bare)
    };
    let kind = |it: &Parts| (family(&it.sections[0]), it.scope.name());
    let set_up: BTreeSet<_> =
        all.iter().filter(|it| !only_mentions(&it.0)).map(|it| kind(&it.0)).collect();
    let shown: BTreeSet<_> = all.iter().filter(|it| it.1).filter_map(|it| kind(&it.0).0).collect();
    let families: BTreeSet<_> = all.iter().map(|it| kind(&it.0).0).collect();
    let is_kept = |(parts, is_shown): &(Parts, bool)| {
        let is_wrapped =
            WRAPPERS.iter().any(|it| Some(it.1) == kind(parts).0 && families.contains(&Some(it.0)));
        let is_known = is_wrapped
            || set_up.contains(&kind(parts))
            || !is_shown && kind(parts).0.is_some_and(|it| shown.contains(it));
        let mut caveats = parts.sections.iter().flat_map(|it| &it.caveats);
        !only_mentions(parts) || !is_known || caveats.any(|it| it.kind == CaveatKind::Unknown)
    };
    all.into_iter().filter(is_kept).map(|it| it.0).collect()
}
