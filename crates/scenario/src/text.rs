//! Users' text: decoded as editors and shells save it, and made safe to show.

use crate::{Error, limits};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Every line ends in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    limits::INPUT_BYTES.check(bytes.len() as u64)?;
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(not_text(1)),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(error) => return Err(not_text(last_line(&bytes[..error.valid_up_to()]))),
        },
    };
    match text.find('\0') {
        Some(at) => Err(not_text(last_line(&text.as_bytes()[..at]))),
        None => Ok(tidy(&text)),
    }
}

/// A user's title, name or value as one line that can only be read. It cannot start a line of its
/// own, command a terminal or reorder the words around it.
pub fn one_line(text: &str) -> String {
    text.replace(is_active, "\u{FFFD}")
}

/// Whether showing the character does more than draw it: a control character, a line or paragraph
/// separator, or a change of writing direction.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}'
        )
}

/// Drops a byte order mark, and ends every line in `\n`.
pub(crate) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n")
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().map(|pair| unit(*pair))) {
        text.push(decoded.map_err(|_| not_text(last_line(text.as_bytes())))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(not_text(last_line(text.as_bytes()))) }
}

fn last_line(bytes: &[u8]) -> u32 {
    1 + bytes.iter().filter(|byte| **byte == b'\n').count() as u32
}

fn not_text(line: u32) -> Error {
    Error::new("this is not UTF-8 or UTF-16 text", "Save the file as UTF-8.").on_line(line)
}
