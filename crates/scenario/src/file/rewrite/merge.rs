//! Applies the differences between two tidy documents, `old` and `new`, to the user's, `mine`.

use std::mem::take;

use toml_edit::{Array, DocumentMut, Item, Value};

use super::layout::Layout;
use super::sections::{self, Sections};
use super::{names, pairing};

/// What to do, in a table that changes, with the keys that the tidy form does not have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extras {
    /// Most are defaults written out, or settings written as nested tables.
    Keep,
    /// A few get in the way: `topics = ["a"]` beside a new `topic`, or nesting that forces an order.
    Remove,
}

pub(super) fn apply(mine: &mut DocumentMut, old: &Item, new: &Item, extras: Extras) {
    let mut merge = Merge { sections: Sections::lift(mine), extras };
    merge.table(mine.as_item_mut(), old, new);
    merge.sections.restore(mine);
}

struct Merge {
    sections: Sections,
    extras: Extras,
}

impl Merge {
    fn item(&mut self, mine: &mut Item, old: &Item, new: &Item) {
        if same(old, new) {
            return;
        }
        if mine.is_table_like() && new.is_table_like() {
            return self.table(mine, old, new);
        }
        if is_list(mine) && is_list(new) {
            return self.list(mine, old, new);
        }
        let mut value = copy(new);
        value.make_value();
        if let (Some(mine), Some(value)) = (mine.as_value(), value.as_value_mut()) {
            *value.decor_mut() = mine.decor().clone();
        }
        self.sections.keep_comments(mine);
        *mine = value;
    }

    fn table(&mut self, mine: &mut Item, old: &Item, new: &Item) {
        let layout = Layout::lift(mine);
        let lost_extras = self.remove_keys(mine, old, new);
        let mut old_keys = names::keys(old).into_iter();
        let mut previous = None;
        for name in &names::keys(new) {
            let (old, new) = (old.get(name).unwrap_or(&Item::None), &new[name]);
            let moved = !old.is_none() && !old_keys.any(|key| key == *name);
            if moved {
                names::remove(mine, name, &mut self.sections);
            }
            if let Some(mine) = names::find(mine, name) {
                self.item(mine, old, new);
            } else if moved || lost_extras || !same(old, new) {
                names::insert(mine, previous, name, copy(new));
            } else {
                // A default that the tidy form spells out and the user did not.
                continue;
            }
            previous = Some(name);
        }
        layout.restore_table(mine);
    }

    /// Removes what `new` lacks, and tells whether any extras were among that.
    fn remove_keys(&mut self, mine: &mut Item, old: &Item, new: &Item) -> bool {
        let is_gone = |name: &&String| new.get(name).is_none();
        for name in names::keys(old).iter().filter(is_gone) {
            match names::find(mine, name) {
                // `events = []` stays, so that the next event is written in the same style.
                Some(list) if list.is_array() && old[name].is_array_of_tables() => {
                    self.list(list, &old[name], &Item::None);
                }
                _ => names::remove(mine, name, &mut self.sections),
            }
        }
        let mut lost_extras = false;
        if self.extras == Extras::Remove {
            for name in names::keys(mine).iter().filter(is_gone) {
                names::remove(mine, name, &mut self.sections);
                lost_extras = true;
            }
        }
        lost_extras
    }

    fn list(&mut self, mine: &mut Item, old: &Item, new: &Item) {
        let (old, new) = (elements(old), elements(new));
        let origins = pairing::origins(&old, &new);
        let layout = Layout::lift(mine);
        let start = sections::start(mine);
        let mut earlier: Vec<Item> =
            (0..).map_while(|index| mine.get_mut(index).map(take)).collect();
        let mut items = Vec::new();
        for (new, origin) in new.iter().zip(&origins) {
            let kept = origin.and_then(|index| {
                let mut item = take(earlier.get_mut(index)?);
                self.item(&mut item, old[index], new);
                Some(item)
            });
            items.push(kept.unwrap_or_else(|| copy(new)));
        }
        earlier.iter_mut().for_each(|removed| self.sections.keep_comments(removed));
        match mine {
            Item::Value(Value::Array(array)) => fill(array, items),
            Item::ArrayOfTables(tables) => *tables = sections::in_order(items, start),
            _ => {}
        }
        layout.restore(mine, &origins);
    }
}

fn fill(array: &mut Array, items: Vec<Item>) {
    array.clear();
    items.into_iter().flat_map(Item::into_value).for_each(|value| array.push_formatted(value));
}

/// In brackets or as `[[tables]]`.
fn is_list(item: &Item) -> bool {
    item.is_array() || item.is_array_of_tables()
}

fn elements(list: &Item) -> Vec<&Item> {
    (0..).map_while(|index| list.get(index)).collect()
}

/// A part of the tidy document, fit to go into the user's.
fn copy(item: &Item) -> Item {
    let mut item = item.clone();
    sections::unplace(&mut item);
    item
}

/// For parts of tidy documents, where a value has only one spelling and order counts.
fn same(a: &Item, b: &Item) -> bool {
    if a.is_table_like() && b.is_table_like() {
        let keys = names::keys(a);
        keys == names::keys(b) && keys.iter().all(|key| same(&a[key], &b[key]))
    } else if is_list(a) && is_list(b) {
        let (a, b) = (elements(a), elements(b));
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
    } else {
        a.is_value() && b.is_value() && a.to_string().trim_ascii() == b.to_string().trim_ascii()
    }
}
