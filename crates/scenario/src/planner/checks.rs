//! Checks on the names and times that any table may have.

use crate::error::{ErrorPath, quote, refuse};
use crate::{Error, Span, limits};

pub(super) fn check_time(span: Span, path: &str) -> Result<(), Error> {
    limits::DAYS.check(span.0.div_ceil(Span::seconds(86_400).0)).under(path)
}

/// A name must survive being part of a target, such as `producer:NAME`.
pub(super) fn check_name(name: &str) -> Result<(), Error> {
    limits::TEXT_BYTES.check_len(name.len())?;
    refuse(name.is_empty(), "", "the name is empty", "Give a name.")?;
    refuse(
        name != name.trim_ascii() || name.contains(char::is_control),
        "",
        &format!("{} has a control character, or a space at one end", quote(name)),
        "Remove it.",
    )
}

pub(super) fn check_unique<'a>(
    name: &str,
    mut earlier: impl Iterator<Item = &'a str>,
) -> Result<(), Error> {
    let cause = format!("{} is used twice", quote(name));
    refuse(earlier.any(|other| other == name), "name", &cause, "Give each its own name.")
}
