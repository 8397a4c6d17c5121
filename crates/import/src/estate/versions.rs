//! Which version of its library or its framework a client runs.

use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::{Client as Library, Release, Setting};

use super::Builder;
use crate::choices::{self, assumed};
use crate::facts::dependencies::{self, Dependency, Package};
use crate::facts::{Entry, Precedence, Section};
use crate::merge::Merged;
use crate::{Caveat, CaveatKind, Error, ValueSource};

/// The first release of Spring Cloud Stream whose binder asks for all replicas.
const CAREFUL_BINDER: Release = Release { major: 5, minor: 0, patch: Some(2) };
const EARLIER_BINDER: Release = Release { patch: Some(1), ..CAREFUL_BINDER };

/// The runs of versions whose differences can change a verdict, the newest first.
fn eras(library: Library, scope: Scope) -> &'static [&'static [(u8, u8)]] {
    match (library, scope) {
        (Library::KafkaPython, _) => &[&[(3, 0)], &[(2, 2), (2, 3)], &[(2, 0), (2, 1)]],
        (Library::Sarama, Scope::Producer) => &[&[(1, 62), (1, 48)], &[(1, 47)]],
        _ => &[],
    }
}

/// Whether the version has each setting that the sections give the library.
fn takes(library: Library, version: Release, sections: &[&Section]) -> bool {
    let own = sections.iter().filter(|it| it.client == Some(library)).flat_map(|it| &it.entries);
    own.into_iter().all(|entry| {
        let scopes = [Scope::Producer, Scope::Consumer].into_iter();
        scopes
            .filter_map(|it| catalogue::find(&entry.key, it, library))
            .all(|it| it.since <= version)
    })
}

/// The console producer kept its own `acks=1` through 3.0.0 and 3.1.0 (KAFKA-13598).
pub(super) fn early_console_acks(sections: &[&Section], release: Release) -> Option<Section> {
    let is_early = matches!(release, Release { major: 3, minor: 0 | 1, patch: Some(0) });
    let defaults = *sections.iter().find(|it| it.is_console && is_early)?;
    Some(Section {
        entries: vec![Entry::new("acks", "1", defaults.at.clone())],
        ..defaults.clone()
    })
}

impl Builder<'_> {
    fn dependencies(&self, package: Package, sections: &[&Section]) -> Vec<Dependency> {
        // A tool or a Connect worker comes with its own client, whatever is built beside it.
        let is_own = |it: &&&Section| it.connect.is_none() && !it.precedence.is_printed();
        let is_built = sections
            .iter()
            .all(|it| is_own(&it) && it.tool.and_then(crate::shippers::find).is_none());
        let path = sections.first().filter(|_| is_built).map(|it| &it.program.path);
        let nearest = path.map(|it| dependencies::nearest(&self.dependencies, package, it));
        nearest.into_iter().flatten().cloned().collect()
    }

    /// Unset for the library's default. `all` are the sections of the whole application.
    pub(super) fn version(
        &mut self,
        library: Library,
        scope: Scope,
        sections: &[&Section],
        all: &[&Section],
        caveats: &mut Vec<Caveat>,
    ) -> Result<Option<Release>, Error> {
        if sections.iter().any(|it| it.other_library.is_some()) {
            return Ok(None);
        }
        let listed = self.dependencies(Package::Client(library), sections);
        let is_tools = sections.iter().any(|it| it.tool.is_some());
        let allowed = |it: &Release| listed.is_empty() || listed.iter().any(|own| own.allows(*it));
        let one_of = |era: &&[(u8, u8)]| {
            let mut versions = era.iter().map(|it| Release::new(it.0, it.1)).filter(allowed);
            versions.find(|it| takes(library, *it, all))
        };
        let mut tries: Vec<Release> = match listed.iter().map(Dependency::pinned).collect() {
            Some(pinned) if !listed.is_empty() => pinned,
            _ => eras(library, scope).iter().filter(|_| !is_tools).filter_map(one_of).collect(),
        };
        tries.dedup();
        let known = |version: Release| library.version(&version.to_string()).is_ok();
        if library == Library::Java {
            // The defaults that decide a verdict are the same in all older clients.
            tries.iter_mut().for_each(|it| *it = (*it).max(Release::OLDEST));
        }
        if let Some(new) = tries.iter().find(|it| !known(**it)).zip(listed.first()) {
            let message = format!(
                "{} {} is newer than any that Highwater knows. If its defaults are those of {2}, assume client-version={2}.",
                library.title(),
                new.0,
                library.newest()
            );
            let is_settled = self.assumptions.is_answered(choices::VERSION.0);
            caveats
                .extend((!is_settled).then(|| Caveat::new(CaveatKind::Unread, &new.1.at, message)));
            tries.retain(|it| known(*it));
        }
        let oldest = listed.iter().find_map(|it| it.least).filter(|it| known(*it));
        let fallback = match (&tries[..], listed.first()) {
            (&[only], Some(listed)) => (only, ValueSource::File(listed.at.clone())),
            (&[only], None) => {
                (only, ValueSource::Derived("no other has all these settings".into()))
            }
            ([first, ..], Some(listed)) => {
                assumed(*first, &format!("{} allows several", listed.at))
            }
            ([first, ..], None) => {
                assumed(*first, &format!("no file gives the version of {}", library.title()))
            }
            ([], Some(listed)) if oldest.is_some() => {
                (oldest.unwrap_or(library.newest()), ValueSource::File(listed.at.clone()))
            }
            _ if self.assumptions.is_answered(choices::VERSION.0) && !sections.is_empty() => {
                assumed(library.newest(), "")
            }
            _ => return Ok(None),
        };
        let parse = |text: &str| library.version(text).map_err(|error| error.remedy);
        let version = self.assumptions.ask(choices::VERSION, fallback, Vec::new(), parse)?;
        if tries.len() > 1 {
            self.assumptions.try_each(tries);
        }
        Ok(Some(version))
    }

    /// Where nothing sets a binding's `acks`, the binder's release does.
    pub(super) fn binders_acks(
        &mut self,
        sections: &[&Section],
        merged: &mut Merged,
    ) -> Result<(), Error> {
        let acks = merged.settings.get_mut(&Setting::Acks);
        let Some(acks) = acks.filter(|it| it.precedence == Precedence::Preset && !it.is_chosen)
        else {
            return Ok(());
        };
        let listed = self.dependencies(Package::CloudStream, sections);
        let stated = listed.first().map(|it| (it.pinned().unwrap_or(Release::new(4, 0)), &it.at));
        let fallback = match stated {
            Some((version, at)) => (version, ValueSource::Derived(format!("judging by {at}"))),
            None => assumed(
                EARLIER_BINDER,
                "no file gives it, and the default of acks changed in 5.0.2",
            ),
        };
        let parse = |text: &str| {
            dependencies::numbers(text).ok_or("Write a version, such as 4.3.0.".into())
        };
        let version = self.assumptions.ask(choices::CLOUD_STREAM, fallback, Vec::new(), parse)?;
        if stated.is_none() {
            self.assumptions.try_each([EARLIER_BINDER, CAREFUL_BINDER]);
        }
        if version >= CAREFUL_BINDER {
            acks.value = Some("all".into());
        }
        Ok(())
    }
}
