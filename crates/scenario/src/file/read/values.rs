//! Reads the values that several tables have.

use crate::error::ErrorPath;
use crate::file::fields::{self, list, parsed, small};
use crate::file::tree::{Item, Value};
use crate::scenario::{Expectation, Expected};
use crate::{BrokerId, Clock, Error, Instant, Overrides, catalogue, clock};

pub(super) fn config(item: &Item) -> Result<Overrides, Error> {
    let written = fields::config(item)?;
    let kept = |(name, value): (&str, &str)| (name.into(), catalogue::kept(name, value).into());
    Ok(Overrides(written.iter().map(kept).collect()))
}

pub(super) fn time(item: &Item, start: Option<Clock>) -> Result<Instant, Error> {
    clock::read_time(fields::text(item)?, start)
}

pub(super) fn brokers(item: &Item) -> Result<Vec<BrokerId>, Error> {
    list(item, |item| small(item).map(BrokerId))
}

pub(super) fn expectations(item: &Item) -> Result<Vec<Expectation>, Error> {
    let mut all: Vec<Expectation> = Vec::new();
    for (path, leaf) in fields::leaves(item)? {
        let expected = match leaf.value {
            Value::List(_) => brokers(leaf).map(Expected::Brokers),
            Value::Null => Ok(Expected::Nothing),
            _ => parsed(leaf),
        };
        let expected = expected.under(&path.join("."))?;
        let path = path.into_iter().map(str::to_owned).collect();
        all.push(Expectation { path, expected, line: Some(leaf.line) });
    }
    Ok(all)
}
