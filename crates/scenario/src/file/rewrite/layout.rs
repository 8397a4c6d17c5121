//! The comments and spacing around the entries of one table or array.
//!
//! `toml_edit` drops a comment with its entry, and gives one that follows a comma to the next
//! entry. So the layout is lifted off before the entries change, and put back afterwards.

use std::mem::take;

use toml_edit::{Decor, Item, KeyMut, RawString, TableLike, Value};

use super::tokens;

const INDENT: &str = "\n  ";

#[derive(Default)]
pub(super) struct Layout {
    /// The rest of the line after the header or the opening bracket.
    open: String,
    entries: Vec<Entry>,
    /// What comes before the closing bracket.
    close: String,
}

#[derive(Default)]
struct Entry {
    name: String,
    above: String,
    /// The comments within its value.
    inside: String,
    /// The rest of its line, after any comma.
    beside: String,
}

impl Layout {
    pub fn lift(container: &mut Item) -> Self {
        let mut it = Self::default();
        for mut slot in slots(container) {
            let above = prefix(slot.front()).to_owned();
            let beside = suffix(slot.value.decor()).to_owned();
            slot.front().set_prefix("");
            slot.value.decor_mut().set_suffix("");
            let inside = slot.value.to_string();
            it.entries.push(Entry { name: slot.name, above, inside, beside });
        }
        match container {
            Item::Table(table) => it.open = suffix(table.decor()).to_owned(),
            Item::Value(Value::Array(array)) => it.split_gaps(array.trailing()),
            Item::Value(Value::InlineTable(table)) => it.split_gaps(table.trailing()),
            _ => {}
        }
        it
    }

    /// Between brackets, each gap is divided at the end of its first line.
    fn split_gaps(&mut self, trailing: &RawString) {
        let split = |before: &mut String, after: &mut String| {
            before.push_str(after);
            *after = before.split_off(before.find('\n').unwrap_or(0));
        };
        let mut before = &mut self.open;
        for entry in &mut self.entries {
            split(before, &mut entry.above);
            before = &mut entry.beside;
        }
        self.close = trailing.as_str().unwrap_or_default().to_owned();
        split(before, &mut self.close);
    }

    /// Entries are known by name, so one that moved or is nested otherwise keeps its comments.
    pub fn restore_table(self, table: &mut Item) {
        let mut free = vec![true; self.entries.len()];
        let mut next = 0;
        let mut origin = |slot: &Slot| {
            let mut nearest = (next..free.len()).chain(0..next);
            let index = nearest.find(|it| free[*it] && self.entries[*it].name == slot.name)?;
            (free[index], next) = (false, index + 1);
            Some(index)
        };
        let origins: Vec<_> = slots(table).iter().map(&mut origin).collect();
        self.restore(table, &origins);
    }

    /// `origins` has the earlier index of each entry that is not new.
    pub fn restore(mut self, container: &mut Item, origins: &[Option<usize>]) {
        self.keep_comments(&slots(container), origins);
        match container {
            Item::Table(table) if table.is_dotted() => {}
            Item::Table(table) => {
                table.decor_mut().set_suffix(take(&mut self.open));
                self.restore_lines(slots(container), origins);
            }
            _ => self.restore_brackets(container, origins),
        }
    }

    /// Puts the comments of what is gone on lines of their own, under the entry before it.
    fn keep_comments(&mut self, slots: &[Slot], origins: &[Option<usize>]) {
        let mut values = vec![None; self.entries.len()];
        for (slot, origin) in slots.iter().zip(origins) {
            if let Some(value) = origin.and_then(|index| values.get_mut(index)) {
                *value = Some(&*slot.value);
            }
        }
        let mut before = &mut self.open;
        for (Entry { above, inside, beside, .. }, value) in self.entries.iter_mut().zip(values) {
            match value {
                None => {
                    *before += &comment_lines(&format!("{above}{inside}{beside}"), indent(above))
                }
                Some(Value::Array(_) | Value::InlineTable(_)) => before = beside,
                Some(_) => {
                    *beside += &comment_lines(inside, indent(above));
                    before = beside;
                }
            }
        }
    }

    fn entry(&self, origin: Option<usize>) -> Option<&Entry> {
        self.entries.get(origin?)
    }

    fn restore_lines(&self, slots: Vec<Slot>, origins: &[Option<usize>]) {
        let usual = self.entries.last().map_or("", |entry| indent(&entry.above));
        for (mut slot, origin) in slots.into_iter().zip(origins) {
            let entry = self.entry(*origin);
            slot.front().set_prefix(entry.map_or(usual, |it| &it.above));
            slot.value.decor_mut().set_suffix(entry.map_or("", |it| &it.beside));
        }
    }

    fn restore_brackets(mut self, container: &mut Item, origins: &[Option<usize>]) {
        let (first, usual) = self.spacing(container);
        let mut before = self.open.as_str();
        for (place, (mut slot, origin)) in slots(container).into_iter().zip(origins).enumerate() {
            let entry = self.entry(*origin);
            let above = match entry {
                Some(it) if it.above.contains('\n') || (place == 0) == (*origin == Some(0)) => {
                    &it.above
                }
                _ if place == 0 => &first,
                _ => &usual,
            };
            slot.front().set_prefix(gap(before, above));
            slot.value.decor_mut().set_suffix("");
            before = entry.map_or("", |it| &it.beside);
        }
        let trailing = gap(before, &self.close);
        match container {
            Item::Value(Value::Array(array)) => array.set_trailing(trailing),
            Item::Value(Value::InlineTable(table)) => table.set_trailing(trailing),
            _ => {}
        }
    }

    /// What goes before a new entry in brackets, when it is the first and when it is not.
    fn spacing(&mut self, container: &mut Item) -> (String, String) {
        let on_own_line = self.entries.iter().rfind(|entry| entry.above.contains('\n'));
        let usual = on_own_line.map_or(" ".to_owned(), |it| format!("\n{}", indent(&it.above)));
        match (self.entries.first(), container.as_array_mut()) {
            (Some(first), _) if first.above.contains('\n') => (usual.clone(), usual),
            (Some(first), _) => (first.above.clone(), usual),
            (None, Some(array)) if array.get(0).is_some_and(Value::is_inline_table) => {
                array.set_trailing_comma(true);
                if !self.close.contains('\n') {
                    self.close = "\n".to_owned();
                }
                (INDENT.to_owned(), INDENT.to_owned())
            }
            (None, Some(_)) => (String::new(), usual),
            (None, None) => {
                if self.close.is_empty() {
                    self.close.push(' ');
                }
                (usual.clone(), usual)
            }
        }
    }
}

/// Adds text after the last line of a table that has a header.
pub(super) fn append(table: &mut Item, text: &str) {
    let extend = |decor: &mut Decor| decor.set_suffix([suffix(decor), text].concat());
    if let Some(last) = slots(table).pop() {
        extend(last.value.decor_mut());
    } else if let Some(table) = table.as_table_mut() {
        extend(table.decor_mut());
    }
}

/// The comments in some TOML, each after a line break.
pub(super) fn comment_lines(toml: &str, indent: &str) -> String {
    tokens::comments(toml).iter().flat_map(|comment| ["\n", indent, comment]).collect()
}

pub(super) fn prefix(decor: &Decor) -> &str {
    decor.prefix().and_then(RawString::as_str).unwrap_or_default()
}

pub(super) fn suffix(decor: &Decor) -> &str {
    decor.suffix().and_then(RawString::as_str).unwrap_or_default()
}

fn indent(above: &str) -> &str {
    above.rsplit('\n').next().unwrap_or_default()
}

/// Joins the two halves of a gap. A comment would swallow whatever followed on its line.
fn gap(before: &str, after: &str) -> String {
    let must_break = !before.is_empty() && !after.starts_with('\n');
    [before, if must_break { "\n" } else { "" }, after].concat()
}

/// A value in the document, with the last of its keys unless it is in an array.
struct Slot<'a> {
    name: String,
    key: Option<KeyMut<'a>>,
    value: &'a mut Value,
}

impl Slot<'_> {
    /// The decor whose prefix comes before the whole entry.
    fn front(&mut self) -> &mut Decor {
        self.key.as_mut().map_or(self.value.decor_mut(), KeyMut::leaf_decor_mut)
    }
}

/// In the order written. Dotted keys are entries of the table that they are written in.
fn slots(container: &mut Item) -> Vec<Slot<'_>> {
    let mut all = Vec::new();
    if let Item::Value(Value::Array(array)) = container {
        all.extend(array.iter_mut().map(|value| Slot { name: String::new(), key: None, value }));
    } else if let Some(table) = container.as_table_like_mut().filter(|it| !it.is_dotted()) {
        add_slots(table, "", &mut all);
    }
    all
}

fn add_slots<'a>(table: &'a mut dyn TableLike, path: &str, all: &mut Vec<Slot<'a>>) {
    for (key, item) in table.iter_mut() {
        let name = [path, ".", key.get()].concat();
        if !item.as_table_like().is_some_and(TableLike::is_dotted) {
            all.extend(item.as_value_mut().map(|value| Slot { name, key: Some(key), value }));
        } else if let Some(dotted) = item.as_table_like_mut() {
            add_slots(dotted, &name, all);
        }
    }
}
