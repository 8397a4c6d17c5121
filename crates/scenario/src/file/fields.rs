//! Typed access to the tables of a parsed file.

use std::str::FromStr;

use super::tree::{Item, Value};
use crate::error::{ErrorPath, refuse};
use crate::{Error, Overrides, limits, number};

pub(super) struct Fields<'a>(&'a [(String, Item)]);

impl<'a> Fields<'a> {
    /// Fails on a key that is not one of `known`, which are separated by spaces.
    pub fn new(item: &'a Item, known: &str) -> Result<Self, Error> {
        let entries = table(item)?;
        let known: Vec<&str> = known.split(' ').collect();
        let Some((key, _)) = entries.iter().find(|(key, _)| !known.contains(&key.as_str())) else {
            return Ok(Self(entries));
        };
        let mut error = Error::unknown("field", key, &known);
        let scopes = crate::catalogue::Scope::ALL;
        let is_setting =
            scopes.iter().any(|it| crate::catalogue::find(key, *it, <_>::default()).is_some());
        if is_setting && known.contains(&"config") {
            "Kafka's settings go in `config`.".clone_into(&mut error.remedy);
        }
        Err(error.under(key))
    }

    pub fn item(&self, key: &str) -> Option<&'a Item> {
        let found = self.0.iter().find(|(name, _)| name == key).map(|(_, item)| item);
        found.filter(|item| !matches!(item.value, Value::Null))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl Fn(&Item) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.item(key).map(read).transpose().under(key)
    }

    pub fn required<T>(
        &self,
        key: &str,
        read: impl Fn(&Item) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.optional(key, read)?
            .ok_or_else(|| Error::new(format!("`{key}` is missing"), "Add it."))
    }

    /// Leaves `slot` alone if the key is absent.
    pub fn fill<T>(
        &self,
        key: &str,
        slot: &mut T,
        read: impl Fn(&Item) -> Result<T, Error>,
    ) -> Result<(), Error> {
        if let Some(value) = self.optional(key, read)? {
            *slot = value;
        }
        Ok(())
    }

    pub fn list<T>(
        &self,
        key: &str,
        read: impl Fn(&Item) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        self.item(key).map_or(Ok(Vec::new()), |item| list(item, read)).under(key)
    }
}

pub(super) fn table(item: &Item) -> Result<&[(String, Item)], Error> {
    match &item.value {
        Value::Table(entries) => Ok(entries),
        _ => {
            Err(Error::new("expected a table", "Write it as `{ key = value }`, or under a header."))
        }
    }
}

pub(super) fn list<T>(
    item: &Item,
    read: impl Fn(&Item) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let Value::List(items) = &item.value else {
        let remedy = "Put the values in `[ ]`; a list of tables has headers like `[[topics]]`.";
        return Err(Error::new("expected a list", remedy));
    };
    items.iter().enumerate().map(|(index, item)| read(item).at("", index)).collect()
}

pub(super) fn text(item: &Item) -> Result<&str, Error> {
    match &item.value {
        Value::Text(text) => Ok(text),
        _ => Err(Error::new("expected a single value", "Write text, a number or a boolean.")),
    }
}

pub(super) fn string(item: &Item) -> Result<String, Error> {
    text(item).map(str::to_owned)
}

pub(super) fn parsed<T: FromStr<Err = Error>>(item: &Item) -> Result<T, Error> {
    text(item)?.parse()
}

pub(super) fn flag(item: &Item) -> Result<bool, Error> {
    number::flag(text(item)?)
}

pub(super) fn small(item: &Item) -> Result<u16, Error> {
    number::small(text(item)?)
}

pub(super) fn count(item: &Item) -> Result<u32, Error> {
    number::whole(text(item)?, u32::MAX.into()).map(|count| count as u32)
}

pub(super) fn large(item: &Item) -> Result<u64, Error> {
    number::whole(text(item)?, u64::MAX)
}

/// Every value under nested tables, with the keys that lead to it.
pub(super) fn leaves(item: &Item) -> Result<Vec<(Vec<&str>, &Item)>, Error> {
    let mut found = Vec::new();
    for (key, item) in table(item)? {
        let below = match item.value {
            Value::Table(_) => leaves(item)?,
            _ => vec![(Vec::new(), item)],
        };
        for (mut path, leaf) in below {
            path.insert(0, key.as_str());
            limits::TEXT_BYTES.check_len(path.iter().map(|key| key.len()).sum())?;
            found.push((path, leaf));
        }
        limits::KEYS.check_len(found.len())?;
    }
    Ok(found)
}

/// Kafka settings, with keys quoted, dotted or nested. A list is joined with commas.
pub(super) fn config(item: &Item) -> Result<Overrides, Error> {
    let mut config = Overrides::default();
    for (path, leaf) in leaves(item)? {
        let name = path.join(".");
        let value = match leaf.value {
            Value::Null => continue,
            Value::List(_) => list(leaf, string).under(&name)?.join(","),
            _ => string(leaf)?,
        };
        refuse(config.get(&name).is_some(), &name, "it is set twice", "Keep one.")
            .map_err(|error| error.on_line(leaf.line))?;
        config.0.push((name, value));
    }
    Ok(config)
}
