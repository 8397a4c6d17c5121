//! What the file of each library defines.

use super::ClientRules;
use crate::catalogue::Entry;
use crate::resolve::Resolved;
use crate::{Error, Release};

pub(crate) struct Library {
    /// As its makers write it.
    pub title: &'static str,
    /// The release whose behaviour is modelled when the scenario names none.
    pub newest: Release,
    /// A version from each earlier span in which it behaved otherwise, newest first.
    pub earlier: &'static [Release],
    /// What it lets an application set. `None` is the catalogue's own table, which is Java's.
    pub settings: Option<&'static [Entry]>,
    pub ignored: Ignored,
    pub rules: fn(Release) -> ClientRules,
    /// Each applies the library's own adjustments and refusals. A setting that the library lacks
    /// starts at Java's default, and is fixed here where the library behaves otherwise.
    pub producer: fn(&mut Resolved) -> Result<(), Error>,
    pub consumer: fn(&mut Resolved) -> Result<(), Error>,
}

/// Real settings that the model ignores, in lists with spaces between the names. A name that ends
/// in `*` stands for a family.
pub(crate) struct Ignored {
    pub both: &'static [&'static str],
    pub producer: &'static str,
    pub consumer: &'static str,
}
