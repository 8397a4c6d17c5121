//! The version of the file format.

use super::fields::{self, large};
use super::tree::Item;
use crate::Error;
use crate::error::{ErrorPath, refuse};

/// The format that this build reads and writes.
pub(super) const VERSION: u64 = 1;

/// Comes first, because a newer format has fields that would be reported as typos.
pub(super) fn check_version(root: &Item) -> Result<(), Error> {
    let entries = fields::table(root)?;
    refuse(
        entries.is_empty(),
        "",
        "the scenario is empty",
        "Start with `version = 1` and a topic.",
    )?;
    let Some((key, item)) = entries.iter().find(|(key, _)| key == "version") else { return Ok(()) };
    let version = large(item).under(key)?;
    let cause = format!("this is format {version}, and this Highwater reads format {VERSION}");
    let remedy = if version > VERSION { "Use a newer Highwater." } else { "Write `version = 1`." };
    refuse(version != VERSION, key, &cause, remedy)
}
