//! The named values in an object, a struct or a call, with those that are spread or set later.

use super::outline::{MAX_FOLLOWED, Outline, Span};
use super::tokens::Kind::{Quoted, Sign, Word};

#[derive(Clone)]
pub struct Field<'a> {
    pub name: &'a str,
    /// The token of its name.
    pub index: usize,
    pub value: Span,
    /// It is set only under a condition.
    pub is_optional: bool,
}

#[derive(Default)]
pub struct Fields<'a> {
    /// The later one wins.
    pub list: Vec<Field<'a>>,
    /// Where more come in that cannot be read.
    pub unread: Option<usize>,
    /// Spreads can refer to each other without end.
    followed: usize,
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<&Field<'a>> {
        self.list.iter().rfind(|it| it.name == name)
    }

    fn miss(&mut self, index: usize) {
        self.unread.get_or_insert(index);
    }
}

impl<'a> Outline<'a> {
    /// Those inside a bracket: `name: value`, or a call's `name=value`.
    pub fn fields_in(&self, opener: usize) -> Fields<'a> {
        let mut fields = Fields::default();
        self.add_items(opener, &mut fields);
        fields
    }

    /// Those of the object that is the first argument of the call at `index`.
    pub fn options(&self, index: usize) -> Fields<'a> {
        let mut fields = Fields::default();
        match self.items(index + 1).first() {
            Some(first) => self.add_object(first.clone(), &mut fields),
            None if self.closer(index + 1) == index + 1 => fields.miss(index),
            None => {}
        }
        fields
    }

    pub fn fields_of(&self, span: Span) -> Fields<'a> {
        let mut fields = Fields::default();
        self.add_object(span, &mut fields);
        fields
    }

    fn add_items(&self, opener: usize, fields: &mut Fields<'a>) {
        let items = self.items(opener);
        if self.closer(opener) == opener || items.len() > 4 * MAX_FOLLOWED {
            return fields.miss(opener);
        }
        let is_call = self.kind(opener) == Sign('(');
        for Span { start, end } in items {
            let mut add = |name, index, value: Span| {
                fields.list.push(Field {
                    name,
                    index,
                    value: self.trimmed(value),
                    is_optional: false,
                })
            };
            match (self.kind(start), self.kind(start + 1)) {
                (Sign('*'), Sign('*')) => self.add_object(start + 2..end, fields),
                (Word("..."), _) => fields.miss(start),
                (Word(word), _) if word.starts_with("...") => self.add_object(start..end, fields),
                (Word(name), Sign('=')) if is_call => add(name, start, start + 2..end),
                _ if is_call => {}
                (Word(name) | Quoted(name, _), Sign(':')) => add(name, start, start + 2..end),
                (Word("async"), Word(name)) => add(name, start + 1, start..end),
                (Word(name), _) => add(name, start, start..end),
                _ => fields.miss(start),
            }
        }
    }

    fn add_object(&self, Span { mut start, end }: Span, fields: &mut Fields<'a>) {
        fields.followed += 1;
        start += usize::from(matches!(self.kind(start), Sign('&' | '*')));
        let is_last = |opener: usize| {
            let next = self.closer(opener) + 1;
            next >= end || matches!(self.kind(next), Word("as" | "satisfies"))
        };
        match (self.kind(start), self.kind(start + 1)) {
            _ if fields.followed > MAX_FOLLOWED => fields.miss(start),
            (Sign('{'), _) if is_last(start) => self.add_items(start, fields),
            (Word(_), Sign('{')) | (Word("dict"), Sign('(')) if is_last(start + 1) => {
                let is_copy = self.word(start) == "dict"
                    && self.items(start + 1).iter().any(|it| it.len() == 1);
                fields.unread = fields.unread.or(is_copy.then_some(start));
                self.add_items(start + 1, fields)
            }
            (Word(_), _) if end - start == 1 => match self.binding(start) {
                Some(binding) if binding.value.is_some() => {
                    self.add_object(self.expression(binding.value.unwrap_or(start)), fields);
                    self.add_later(binding.name, fields);
                }
                _ => fields.miss(start),
            },
            _ => fields.miss(start),
        }
    }

    /// Adds what is set on the variable that is assigned at `origin`, until it is assigned again.
    pub fn add_later(&self, origin: usize, fields: &mut Fields<'a>) {
        let name = self.word(origin);
        let own = self.assignments.get(name).map_or(&[][..], Vec::as_slice);
        let own = &own[own.partition_point(|it| it.name <= origin)..];
        let own = &own[..own.len().min(4 * MAX_FOLLOWED)];
        let next = own.iter().find(|it| it.key.is_none() && it.value.is_some());
        let life = origin..next.map_or(self.tokens.len(), |it| it.name);
        let prefix = format!("{name}.");
        let members = self.assignments.range(prefix.as_str()..).take(4 * MAX_FOLLOWED);
        let members = members.take_while(|it| it.0.starts_with(&prefix)).flat_map(|it| it.1);
        let mut later: Vec<_> = members.chain(own).filter(|it| life.contains(&it.name)).collect();
        later.sort_by_key(|it| it.name);
        for it in later.into_iter().take(4 * MAX_FOLLOWED) {
            let field = match it.key.map(|key| self.kind(key)) {
                Some(Quoted(key, _)) => Some(key),
                Some(_) => None,
                None => self.word(it.name).strip_prefix(&prefix),
            };
            let Some(field) = field else {
                fields.miss(it.name);
                continue;
            };
            fields.list.push(Field {
                name: field,
                index: it.name,
                value: it.value.map_or(0..0, |start| self.expression(start)),
                is_optional: self.is_conditional(it.name, Some(origin))
                    || self.follows_early_return(it.name)
                    || self.function(it.name) != self.function(origin),
            });
        }
        let merges = self.merges[self.merges.partition_point(|it| *it < origin)..].iter().copied();
        let mut merges = merges.take_while(|it| *it < life.end).take(16 * MAX_FOLLOWED);
        let reaches = |index: &usize| match self.word(*index) {
            "Object.assign" => self.word(index + 2) == name,
            word => word.starts_with(&prefix),
        };
        fields.unread = fields.unread.or(merges.find(reaches));
    }
}
