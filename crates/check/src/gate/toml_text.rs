//! The text of a TOML file, whose errors name their lines.

use highwater_scenario::{Error, text};
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

/// One text, or a list of them.
pub type Texts = Spanned<Value>;

/// A file's text, which turns places in it into lines.
pub(super) struct TomlText(String);

impl TomlText {
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let decoded = text::decode(bytes);
        text::check(&decoded).map(|()| Self(decoded))
    }

    pub fn parse<T: DeserializeOwned>(&self, remedy: &str) -> Result<T, Error> {
        toml::from_str(&self.0).map_err(|error| {
            let cause = text::one_line(error.message().trim());
            Error { line: error.span().map(|it| self.line(it.start)), ..Error::new(cause, remedy) }
        })
    }

    pub fn line(&self, offset: usize) -> u32 {
        1 + self.0.bytes().take(offset).filter(|it| *it == b'\n').count() as u32
    }

    pub fn blame<T>(&self, value: &Spanned<T>, error: Error) -> Error {
        error.on_line(self.line(value.span().start))
    }

    /// Reads each text of the list.
    pub fn each<T>(
        &self,
        list: Option<&Texts>,
        mut read: impl FnMut(&str) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let Some(list) = list else { return Ok(Vec::new()) };
        let items = list.get_ref().as_array().map_or(std::slice::from_ref(list.get_ref()), |it| it);
        let not_text = || Error::new("this is not text", "Write a list such as [\"a\", \"b\"].");
        let items = items.iter().map(|it| read(it.as_str().ok_or_else(not_text)?.trim()));
        items.collect::<Result<_, _>>().map_err(|error| self.blame(list, error))
    }
}
