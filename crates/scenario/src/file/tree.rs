//! A parsed file with its line numbers, the same for TOML and JSON.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, limits};

#[derive(Clone)]
pub(super) struct Item {
    pub line: u32,
    pub value: Value,
}

#[derive(Clone)]
pub(super) enum Value {
    /// Numbers and booleans too, so that quoting them changes nothing.
    Text(String),
    List(Vec<Item>),
    /// In file order.
    Table(Vec<(String, Item)>),
    /// JSON's `null`.
    Null,
}

impl Item {
    /// How much of an error's path exists here, and the line of its last part that does.
    pub fn line_of(&self, path: &str) -> (usize, u32) {
        let within = |item: &Item, rest: &str| {
            let (matched, line) = item.line_of(rest);
            (path.len() - rest.len() + matched, line)
        };
        let deeper = match &self.value {
            Value::List(items) => path.strip_prefix('[').and_then(|path| {
                let (index, rest) = path.split_once(']')?;
                Some(within(items.get(index.parse::<usize>().ok()?)?, rest))
            }),
            // Keys may hold dots, so several can match.
            Value::Table(entries) => {
                let path = path.strip_prefix('.').unwrap_or(path);
                let matches = entries.iter().filter_map(|(key, item)| {
                    let rest = path.strip_prefix(key.as_str())?;
                    (rest.is_empty() || rest.starts_with(['.', '['])).then(|| within(item, rest))
                });
                matches.max()
            }
            _ => None,
        };
        deeper.unwrap_or((0, self.line))
    }
}

pub(super) fn from_toml(source: &str) -> Result<Item, Error> {
    let line_ends = source.match_indices('\n').map(|(at, _)| at).collect();
    let mut builder = Builder { line_ends, values: 0 };
    let root = DeTable::parse(source).map_err(|error| {
        let line = builder.line(error.span().map_or(0, |span| span.start));
        // The parser has its own guard against deep nesting, which lies beyond our limit.
        let too_deep = limits::NESTING.check(limits::NESTING.most + 1).err();
        let malformed = || {
            let remedy = "Correct the TOML here; text and times need quotes.";
            Error::new(error.message().replace('\n', ", "), remedy)
        };
        too_deep
            .filter(|_| error.message().contains("recurs"))
            .unwrap_or_else(malformed)
            .on_line(line)
    })?;
    Ok(Item { line: 1, value: builder.table(root.get_ref(), 1)? })
}

struct Builder {
    line_ends: Vec<usize>,
    values: u64,
}

impl Builder {
    fn line(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|end| *end < offset) as u32 + 1
    }

    fn table(&mut self, table: &DeTable, depth: u64) -> Result<Value, Error> {
        // The parser sorts keys by name.
        let mut starts: Vec<usize> = Vec::new();
        let mut entries = Vec::new();
        for (key, value) in table {
            let start = key.span().start;
            limits::KEYS.check_len(table.len()).map_err(|error| error.on_line(self.line(start)))?;
            let place = starts.partition_point(|earlier| *earlier < start);
            starts.insert(place, start);
            entries.insert(place, (key.get_ref().to_string(), self.item(value, start, depth)?));
        }
        Ok(Value::Table(entries))
    }

    fn item(&mut self, value: &Spanned<DeValue>, start: usize, depth: u64) -> Result<Item, Error> {
        let line = self.line(start);
        self.values += 1;
        limits::NESTING
            .check(depth)
            .and(limits::VALUES.check(self.values))
            .map_err(|error| error.on_line(line))?;
        let value = match value.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => {
                let value = u64::from_str_radix(number.as_str(), number.radix());
                Value::Text(value.map_or_else(|_| number.as_str().to_owned(), |it| it.to_string()))
            }
            DeValue::Float(number) => Value::Text(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Value::Text(flag.to_string()),
            DeValue::Datetime(clock) => Value::Text(clock.to_string()),
            DeValue::Array(items) => {
                let items = items.iter().map(|item| self.item(item, item.span().start, depth + 1));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => self.table(table, depth + 1)?,
        };
        Ok(Item { line, value })
    }
}
