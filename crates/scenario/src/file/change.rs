//! Changes to a scenario, made on its file so that every field can be changed and is checked.

use super::tree::{self, Item, Value};
use super::{fields, read};
use crate::error::ErrorPath;
use crate::teaching::ScenarioChange;
use crate::{Error, Scenario, catalogue, spelling};

const OWNERS: [&str; 6] = ["scenario", "cluster", "topic", "producer", "consumer", "event"];
const FIELDS: [&str; 6] =
    [read::SCENARIO, read::CLUSTER, read::TOPIC, read::PRODUCER, read::CONSUMER, OPERATION];
/// How an operation is done may change. What strikes, and when, may not: a fix has to face it.
const OPERATION: &str = "wait gap down wipe assignment";

impl Scenario {
    /// A checked copy with the changes made.
    pub fn changed(&self, changes: &[ScenarioChange]) -> Result<Self, Error> {
        let mut root = tree::from_toml(&self.to_toml())?;
        for change in changes {
            apply(&mut root, change).under(&change.owner)?;
        }
        let changed = read::scenario(&root)?;
        changed.plan().map(|_| changed)
    }
}

impl ScenarioChange {
    /// As in `config`, a value that may be a secret is not kept, so that no link can carry it.
    pub(super) fn read(owner: &str, key: String, value: &str) -> Self {
        let is_field = FIELDS.iter().flat_map(|all| all.split(' ')).any(|field| field == key);
        let is_plain = is_field || value == Self::UNSET;
        let value = if is_plain { value } else { catalogue::kept(&key, value) }.to_owned();
        Self { owner: owner.to_owned(), key, value }
    }
}

fn apply(
    root: &mut Item,
    ScenarioChange { owner, key, value }: &ScenarioChange,
) -> Result<(), Error> {
    let (kind, name) = owner.split_once(':').unwrap_or((owner, ""));
    let kind = spelling::choose("owner", kind, &OWNERS)?;
    let mut table = match OWNERS[kind] {
        "scenario" => root,
        "cluster" => child(root, "cluster")?,
        "event" => {
            spelling::choose("field", key, &Vec::from_iter(OPERATION.split(' ')))?;
            numbered(child(root, "events")?, name)?
        }
        list => named(child(root, &format!("{list}s"))?, list, name)?,
    };
    let (config, key) = match key.strip_prefix("output_config.") {
        Some(key) => ("output_config", key),
        None => ("config", key.as_str()),
    };
    if !FIELDS[kind].split(' ').any(|field| field == key) {
        table = child(table, config)?;
    }
    let text = |text: &str| Item { line: 1, value: Value::Text(text.to_owned()) };
    child(table, key)?.value = match key {
        _ if value == ScenarioChange::UNSET => Value::Null,
        "racks" | "controller_racks" | "topics" => {
            Value::List(value.split(',').map(text).collect())
        }
        "assignment" => assignment(value)?,
        _ => text(value).value,
    };
    Ok(())
}

fn assignment(text: &str) -> Result<Value, Error> {
    let cause = "this is not an assignment";
    let refusal = |_| Error::new(cause, "List each partition's replicas, as in [[2, 3, 4]].");
    let mut root = tree::from_toml(&format!("it = {text}")).map_err(refusal).under("assignment")?;
    Ok(child(&mut root, "it")?.value.clone())
}

fn numbered<'a>(events: &'a mut Item, number: &str) -> Result<&'a mut Item, Error> {
    let events = match &mut events.value {
        Value::List(items) => &mut items[..],
        _ => &mut [],
    };
    let remedy = format!("Give an event's number, from 1. The scenario has {}.", events.len());
    let event = number.parse::<usize>().ok().and_then(|it| events.get_mut(it.checked_sub(1)?));
    event.ok_or_else(|| Error::new("there is no such event", remedy))
}

/// Adds an empty table under the key if there is nothing.
fn child<'a>(table: &'a mut Item, key: &str) -> Result<&'a mut Item, Error> {
    let Value::Table(entries) = &mut table.value else {
        return Err(Error::new(
            "an earlier change replaced this table",
            "Change its keys instead.",
        ));
    };
    let place = entries.iter().position(|(name, _)| name == key).unwrap_or_else(|| {
        entries.push((key.to_owned(), Item { line: 1, value: Value::Table(Vec::new()) }));
        entries.len() - 1
    });
    Ok(&mut entries[place].1)
}

fn named<'a>(list: &'a mut Item, what: &str, name: &str) -> Result<&'a mut Item, Error> {
    let Value::List(items) = &mut list.value else { return Err(Error::unknown(what, name, &[])) };
    let names = items.iter_mut().map(|item| fields::text(child(item, "name")?));
    let names = names.collect::<Result<Vec<_>, _>>()?;
    let place = names.iter().position(|known| *known == name);
    let place = place.ok_or_else(|| Error::unknown(what, name, &names))?;
    Ok(&mut items[place])
}
