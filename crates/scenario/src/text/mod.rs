//! Users' text: decoded as editors and shells save it, and made safe to show.

mod printable;

pub use printable::{is_active, one_line};

use crate::Error;

/// Decodes UTF-8, or UTF-16 with its byte order mark. Other bytes become U+FFFD, which does no harm
/// in a comment. Every line ends in `\n`.
///
/// The page has the browser decode instead, since this brings tables that it would have to download.
pub fn decode(bytes: &[u8]) -> String {
    tidy(&encoding_rs::UTF_8.decode(bytes).0)
}

/// Refuses a binary file, or one in an encoding that was not decoded.
pub fn check(text: &str) -> Result<(), Error> {
    let Some((before, _)) = text.split_once('\0') else { return Ok(()) };
    let cause = "this is not text in UTF-8, or in UTF-16 with a byte order mark";
    Err(Error::new(cause, "Save the file as UTF-8.")
        .on_line(1 + before.matches('\n').count() as u32))
}

/// Drops a byte order mark, and ends every line in `\n`.
pub fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")
}
