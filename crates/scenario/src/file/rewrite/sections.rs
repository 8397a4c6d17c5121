//! The order of the tables that have headers, and the comments between them.
//!
//! `toml_edit` numbers such tables by their position in the file. One without a position is written
//! after the table that precedes it in the tree, which is where a new one belongs.

use std::mem::take;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use super::layout::{self, comment_lines, prefix, suffix};

pub(super) struct Sections {
    /// By position: the comments that close the table, each after a line break.
    tails: Vec<String>,
}

impl Sections {
    /// Takes the comments that close each table. `toml_edit` gives them to the next header, and
    /// anything added would come between them and their table.
    pub fn lift(document: &mut DocumentMut) -> Self {
        document.set_position(Some(0));
        let mut count = 0;
        visit(document.as_item_mut(), &mut |_, _| count += 1);
        let mut tails = vec![String::new(); count];
        let starts_with_header = document.get_values().is_empty();
        visit(document.as_item_mut(), &mut |position, item| {
            let (1.., Some(table)) = (position, item.as_table_mut()) else { return };
            let above = prefix(table.decor()).to_owned();
            if position == 1 && starts_with_header {
                // In case something is put before it. If not, the blank line is trimmed again.
                table.decor_mut().set_prefix(format!("\n{above}"));
            } else if let Some((tail, rest)) = split_tail(&above) {
                tails[position - 1] = tail;
                table.decor_mut().set_prefix(rest);
            }
        });
        let trailing = format!("{}\n", document.trailing().as_str().unwrap_or_default());
        if let Some((tail, rest)) = split_tail(&trailing) {
            tails[count - 1] = tail;
            document.set_trailing(&rest[..rest.len() - 1]);
        }
        Self { tails }
    }

    /// Saves the comments of any tables with headers in an item that is being removed.
    pub fn keep_comments(&mut self, removed: &mut Item) {
        visit(removed, &mut |position, item| {
            let Some(decor) = item.as_table().map(Table::decor) else { return };
            let text = format!("{}{}\n{item}", prefix(decor), suffix(decor));
            let tail = &mut self.tails[position];
            tail.insert_str(0, &comment_lines(&text, ""));
            if !tail.is_empty() {
                tail.insert(0, '\n');
            }
        });
    }

    /// What a table that is gone left behind goes after the one before it.
    pub fn restore(mut self, document: &mut DocumentMut) {
        let mut remains = vec![false; self.tails.len()];
        visit(document.as_item_mut(), &mut |position, _| remains[position] = true);
        let mut heir = 0;
        for (position, remains) in remains.into_iter().enumerate() {
            heir = if remains { position } else { heir };
            let tail = take(&mut self.tails[position]);
            self.tails[heir] += &tail;
        }
        visit(document.as_item_mut(), &mut |position, table| {
            layout::append(table, &take(&mut self.tails[position]));
        });
        // The top level has no header, so what would follow one goes first.
        let decor = take(document.decor_mut());
        document.decor_mut().set_prefix(format!("{}\n", suffix(&decor)));
    }
}

/// Divides lines at the first blank one.
fn split_tail(lines: &str) -> Option<(String, &str)> {
    let mut length = 0;
    for line in lines.split_inclusive('\n') {
        if line.trim_start_matches([' ', '\t']) == "\n" {
            let (tail, rest) = lines.split_at(length);
            return Some((format!("\n{}", tail.strip_suffix('\n')?), rest));
        }
        length += line.len();
    }
    None
}

/// The position of a list's first table.
pub(super) fn start(list: &Item) -> Option<isize> {
    list.get(0)?.as_table()?.position()
}

/// A list of tables that is written in the order given, and where it started before.
pub(super) fn in_order(items: Vec<Item>, start: Option<isize>) -> ArrayOfTables {
    let mut tables = ArrayOfTables::new();
    let mut reached = None;
    for mut item in items {
        let position = item.as_table().and_then(Table::position);
        if position < reached {
            unplace(&mut item);
        }
        reached = reached.max(position);
        let Item::Table(mut table) = item else { continue };
        if reached.is_none() && tables.is_empty() {
            table.set_position(start.map(|start| start - 1));
        }
        tables.push(table);
    }
    tables
}

pub(super) fn unplace(item: &mut Item) {
    visit(item, &mut |_, item| {
        item.as_table_mut().into_iter().for_each(|it| it.set_position(None))
    });
}

/// Calls `each` with every table that has a position, parents first.
fn visit(item: &mut Item, each: &mut dyn FnMut(usize, &mut Item)) {
    if let Some(position) = item.as_table().and_then(Table::position) {
        each(position.unsigned_abs(), item);
    }
    if let Item::Table(table) = item {
        table.iter_mut().for_each(|(_, child)| visit(child, each));
    } else {
        for index in 0..item.as_array_of_tables().map_or(0, ArrayOfTables::len) {
            visit(&mut item[index], each);
        }
    }
}
