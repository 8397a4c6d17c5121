//! Keeps a user's text from acting on the terminal or the page that shows it.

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
