//! The versions of libraries that a project's build allows.

use highwater_scenario::{Client, Release};

use crate::Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Package {
    Client(Client),
    CloudStream,
}

#[derive(Clone)]
pub struct Dependency {
    pub package: Package,
    /// The oldest version that is allowed, and the first that is too new.
    pub least: Option<Release>,
    pub below: Option<Release>,
    pub at: Place,
    /// It holds for the files in and below this.
    pub folder: String,
}

/// The numbers that a version starts with, as in `v1.45.2`, `3` or `4.2.0.RELEASE`.
pub fn numbers(text: &str) -> Option<Release> {
    let text = text.trim().trim_start_matches('v');
    let mut parts = text.split(|c: char| !c.is_ascii_digit()).map(|it| it.parse::<u8>().ok());
    let (major, minor) = (parts.next()??, parts.next().flatten());
    Some(Release { major, minor: minor.unwrap_or(0), patch: minor.and(parts.next().flatten()) })
}

impl Dependency {
    /// `range` is a version, or bounds as pip, Poetry and npm write them.
    pub fn new(package: Package, range: &str, at: &Place) -> Self {
        let mut it =
            Self { package, least: None, below: None, at: at.clone(), folder: String::new() };
        for bound in range.split(',').map(str::trim).take(4) {
            let digits = bound.trim_start_matches(['<', '>', '=', '~', '^', '!', ' ']);
            let Some(version) = numbers(digits) else { continue };
            let next_major = Some(Release::new(version.major.saturating_add(1), 0));
            let next_minor = Some(Release::new(version.major, version.minor.saturating_add(1)));
            let has_minor = digits.split('.').nth(1).is_some_and(|it| !["*", "x"].contains(&it));
            (it.least, it.below) = match bound[..bound.len() - digits.len()].trim() {
                "!=" => continue,
                ">" | ">=" => (Some(version), it.below),
                "<" if version.patch.unwrap_or(0) == 0 => {
                    (it.least, Some(Release { patch: None, ..version }))
                }
                "<" | "<=" => (it.least, next_minor),
                "^" if version.major > 0 => (Some(version), next_major),
                "~=" if version.patch.is_none() => (Some(version), next_major),
                _ => (Some(version), if has_minor { next_minor } else { next_major }),
            };
        }
        it
    }

    /// The version, if the build allows only one minor release.
    pub fn pinned(&self) -> Option<Release> {
        let (least, below) = self.least.zip(self.below)?;
        (below <= Release::new(least.major, least.minor.saturating_add(1))).then_some(least)
    }

    /// Whether it allows some version of that minor release.
    pub fn allows(&self, version: Release) -> bool {
        self.least.is_none_or(|it| version.is_at_least(it.major, it.minor))
            && self.below.is_none_or(|it| Release { patch: None, ..version } < it)
    }
}

fn plain(path: &str) -> &str {
    path.trim_start_matches("./").trim_start_matches('.')
}

/// Puts them in the order that [`nearest`] needs.
pub fn sort(all: &mut [Dependency]) {
    all.sort_by(|a, b| plain(&a.folder).cmp(plain(&b.folder)));
}

/// Those of the nearest folder above the file at `path`.
pub fn nearest<'a>(all: &'a [Dependency], package: Package, path: &str) -> Vec<&'a Dependency> {
    let of_folder = |folder: &str| -> Vec<&Dependency> {
        let rest = &all[all.partition_point(|it| plain(&it.folder) < folder)..];
        let own = rest.iter().take_while(|it| plain(&it.folder) == folder);
        own.filter(|it| it.package == package).take(8).collect()
    };
    let folders = plain(path).rmatch_indices('/').map(|it| &plain(path)[..it.0]).chain([""]);
    folders.map(of_folder).find(|it| !it.is_empty()).unwrap_or_default()
}
