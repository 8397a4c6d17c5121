//! A table's entries by their names in the tidy form. There `"log.retention.ms"` is one key, which
//! the user may have split into nested tables at any of its dots.

use toml_edit::{Item, Key, Value};

use super::layout::Layout;
use super::sections::Sections;

pub(super) fn keys(table: &Item) -> Vec<String> {
    let entries = table.as_table_like().into_iter().flat_map(|table| table.iter());
    entries.map(|(key, _)| key.to_owned()).collect()
}

/// The key of `table` that leads to `name`, and the rest of the name if that key is only its start.
fn split<'a>(table: &Item, name: &'a str) -> Option<(&'a str, Option<&'a str>)> {
    if table.get(name).is_some() {
        return Some((name, None));
    }
    name.match_indices('.').find_map(|(dot, _)| {
        let (key, rest) = (&name[..dot], &name[dot + 1..]);
        split(table.get(key)?, rest).map(|_| (key, Some(rest)))
    })
}

fn child<'a>(table: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    table.as_table_like_mut()?.get_mut(key)
}

pub(super) fn find<'a>(table: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    match split(table, name)? {
        (key, Some(rest)) => find(child(table, key)?, rest),
        (key, None) => child(table, key),
    }
}

/// Also removes the nested tables that this empties.
pub(super) fn remove(table: &mut Item, name: &str, sections: &mut Sections) {
    let Some((key, rest)) = split(table, name) else { return };
    if let (Some(rest), Some(nested)) = (rest, child(table, key)) {
        let layout = Layout::lift(nested);
        remove(nested, rest, sections);
        layout.restore_table(nested);
        if !keys(nested).is_empty() {
            return;
        }
    }
    if let Some((_, mut removed)) = take(table, key) {
        sections.keep_comments(&mut removed);
    }
}

/// Adds an entry straight after the one named `previous`, or first. Settings are kept in order.
pub(super) fn insert(table: &mut Item, previous: Option<&str>, name: &str, item: Item) {
    let previous = previous.and_then(|previous| split(table, previous));
    if let Some((key, inner @ Some(_))) = previous
        && let Some(rest) = name.strip_prefix(key).and_then(|rest| rest.strip_prefix('.'))
        && let Some(nested) = child(table, key)
    {
        let layout = Layout::lift(nested);
        insert(nested, inner, rest, item);
        return layout.restore_table(nested);
    }
    // A table only grows at its end, so what follows is taken out and put back.
    let mut later = Vec::new();
    for key in keys(table).iter().rev() {
        if previous.is_some_and(|(previous, _)| previous == key) {
            break;
        }
        later.extend(take(table, key));
    }
    later.push((Key::new(name), item));
    while let Some((key, item)) = later.pop() {
        push(table, &key, item);
    }
}

fn take(table: &mut Item, key: &str) -> Option<(Key, Item)> {
    let table = table.as_table_like_mut()?;
    Some((table.key(key)?.clone(), table.remove(key)?))
}

fn push(table: &mut Item, key: &Key, item: Item) {
    match table {
        Item::Table(table) => drop(table.insert_formatted(key, item)),
        Item::Value(Value::InlineTable(table)) => {
            if let Ok(value) = item.into_value() {
                table.insert_formatted(key, value);
            }
        }
        _ => {}
    }
}
