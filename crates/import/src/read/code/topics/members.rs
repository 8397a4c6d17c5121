//! Follows a name to its declaration: a variable, a field, or a constant in another file.

use super::Codebase;
use super::expression::{variable, with_fallbacks};
use super::file::{File, Language};
use super::scope::{Declaration, Origin};
use crate::facts::uses::Name;
use crate::names::letters;
use crate::read::code::outline::{MAX_FOLLOWED, Span, last};
use crate::read::code::tokens::Kind::{EndOfLine, Quoted, Sign};

/// The keys of a Go field's tag that name its variable, and those that give its default.
const TAG_NAMES: &[&str] = &["env", "envconfig"];
const TAG_DEFAULTS: &[&str] = &["default", "env-default", "envDefault"];

impl<'a> Codebase<'a> {
    /// A name with or without dots, as it is meant at `index`.
    pub(super) fn word(&self, file: &'a File<'a>, index: usize, word: &str) -> Option<Name> {
        let path: Vec<&str> = word.split('.').collect();
        match path[..] {
            ["process", "env", name] => Some(variable(name, Name::Unknown)),
            [name] => {
                self.spend(file.occurrences(name).len())?;
                let all = file.declarations(name)?;
                match &file.visible(&all, index)[..] {
                    [] => self.imported(file, name),
                    own => self.values(file, name, own, &all),
                }
            }
            _ => self.member(file, index, &path, false).or_else(|| self.settings().at(file, &path)),
        }
    }

    fn values(
        &self,
        file: &'a File<'a>,
        name: &str,
        own: &[Declaration],
        all: &[Declaration],
    ) -> Option<Name> {
        self.spend(file.occurrences(name).len() * all.len().max(1))?;
        let value = |(index, origin): (usize, Origin)| {
            let name = match origin {
                Origin::Value(span) => Some(self.name(file, span)),
                Origin::Injected(opener) => self.injected(file, opener),
                Origin::Parameter(opener) => self.arguments(file, opener, index),
                Origin::PartOf(whole) => self.once(file, index, || {
                    self.word(file, whole, &format!("{}.{name}", file.word(whole)))
                }),
                Origin::Unknown => None,
            };
            name.unwrap_or(Name::Unknown)
        };
        let mut origins = file.origins(name, own, all);
        // What is injected replaces the field's first value, and comes in through any constructor.
        if origins.iter().any(|it| matches!(it.1, Origin::Injected(_))) {
            origins.retain(|it| matches!(it.1, Origin::Injected(_)));
        }
        let names: Vec<Name> = origins.into_iter().map(value).collect();
        (!names.is_empty()).then(|| with_fallbacks(names, file.is_tested(name)))
    }

    /// Keeps a declaration that leads back to itself from being followed without end.
    pub(super) fn once(
        &self,
        file: &'a File<'a>,
        index: usize,
        follow: impl FnOnce() -> Option<Name>,
    ) -> Option<Name> {
        let key = (file.path, index..index);
        if self.open.borrow().contains(&key) {
            return Some(Name::Each(Vec::new()));
        }
        (self.open.borrow().len() < super::MAX_DEPTH).then_some(())?;
        self.open.borrow_mut().push(key);
        let name = follow();
        self.open.borrow_mut().pop();
        name
    }

    fn injected(&self, file: &'a File<'a>, opener: usize) -> Option<Name> {
        let Some(key) = file.keyword(opener, "name") else {
            return Some(self.name(file, file.argument(opener, 0, "value")?));
        };
        let default = match file.keyword(opener, "defaultValue") {
            Some(span) => format!(":{}", file.literal(&span)?),
            None => String::new(),
        };
        Some(Name::Property(format!("${{{}{default}}}", file.literal(&key)?)))
    }

    /// A name that the file does not declare: one that it imports, or one of its own package.
    fn imported(&self, file: &'a File<'a>, name: &str) -> Option<Name> {
        let has_alias = file.occurrences(name).iter().any(|it| file.word_before(*it, 1) == "as");
        (!has_alias).then_some(())?;
        self.elsewhere(file, name, |other| {
            let is_in_reach = match file.language {
                Language::Go => other.folder() == file.folder(),
                Language::Kotlin if other.folder() == file.folder() => true,
                _ => file.imports(other),
            };
            let all =
                other.declarations(name).filter(|_| is_in_reach && other.path != file.path)?;
            let is_shared = |it: &&Declaration| {
                it.scope == other.whole()
                    || other.language.is_jvm() && other.is_field(it) && file.has(other.module())
            };
            let own: Vec<Declaration> = all.iter().filter(is_shared).cloned().collect();
            (!own.is_empty()).then(|| self.values(other, name, &own, &all))
        })
    }

    /// What `find` makes of the files that have the word, in the file's own project or else in one
    /// that it imports from. `find` gives `None` for a file that does not declare it.
    fn elsewhere(
        &self,
        file: &'a File<'a>,
        word: &str,
        find: impl Fn(&'a File<'a>) -> Option<Option<Name>>,
    ) -> Option<Name> {
        let mut found: Vec<_> =
            self.neighbours(file, word)?.into_iter().filter_map(&find).collect();
        if found.is_empty() {
            let mut others = self.strangers(file, word)?;
            others.retain(|it| file.imports(it));
            let nearness = |it: &File| {
                it.path.split('/').zip(file.path.split('/')).take_while(|it| it.0 == it.1).count()
            };
            let mut all: Vec<_> =
                others.into_iter().filter_map(|it| Some((nearness(it), find(it)?))).collect();
            let best = all.iter().map(|it| it.0).max();
            all.retain(|it| Some(it.0) == best);
            found.extend(all.into_iter().map(|it| it.1));
        }
        // Of two namesakes, nothing tells which is meant.
        <[Option<Name>; 1]>::try_from(found).ok().and_then(|[only]| only)
    }

    /// A path such as `Topics.ORDERS` or `this.topic`. With `is_call`, its last step is a getter.
    pub(super) fn member(
        &self,
        file: &'a File<'a>,
        index: usize,
        path: &[&str],
        is_call: bool,
    ) -> Option<Name> {
        let is_own = matches!(path[0], "cls" | "self" | "this");
        let path = &path[usize::from(is_own)..];
        let steps: Vec<String> = path.iter().map(|it| field_name(it, is_call)).collect();
        let (name, before) = steps.split_last()?;
        self.spend(file.occurrences(path[0]).len() + file.occurrences(name).len())?;
        let Some(holder) = before.last() else {
            if is_call {
                let defined = |other: &'a File<'a>| {
                    let is_in_reach = other.folder() == file.folder() || file.imports(other);
                    self.returned(other, path[0]).filter(|_| is_in_reach && !is_own).map(Some)
                };
                return self
                    .returned(file, path[0])
                    .or_else(|| self.elsewhere(file, path[0], defined));
            }
            let all = file.declarations(name)?;
            let class = file.class_around(index);
            let own: Vec<_> = all
                .iter()
                .filter(|it| class.is_some() && file.owner(it) == class)
                .cloned()
                .collect();
            return self.values(file, name, &own, &all);
        };
        if let Some(bound) = self.bound_property(file, &steps) {
            return Some(bound);
        }
        let types = file.types(holder);
        let is_holder = |it: &str| letters(it) == letters(holder) || types.contains(&it);
        let find = |other: &'a File<'a>| {
            if is_call
                && (is_holder(other.module()) || types.iter().any(|it| other.has_methods_of(it)))
                && let Some(name) = self.returned(other, path[path.len() - 1])
            {
                return Some(Some(name));
            }
            let all = other.declarations(name)?;
            let is_its = |it: &&Declaration| match other.owner(it) {
                Some(class) => {
                    is_holder(other.word(class)) || other.types(holder).contains(&other.word(class))
                }
                None => {
                    it.scope == other.whole()
                        && other.path != file.path
                        && file.calls_it(other, holder)
                }
            };
            let own: Vec<Declaration> = all.iter().filter(is_its).cloned().collect();
            match own.first().map(|it| (it, other.owner(it))) {
                Some((field, Some(class))) => Some(self.field(other, field, class, &all)),
                Some(_) => Some(self.values(other, name, &own, &all)),
                None => other
                    .entry(name, |it| {
                        is_holder(it) || it.is_empty() && file.calls_it(other, holder)
                    })
                    .map(|it| Some(self.name(other, it))),
            }
        };
        // A parameter or a local variable hides a class or a module of its name.
        let all = file.declarations(holder)?;
        let is_hidden = file
            .visible(&all, index)
            .iter()
            .any(|it| matches!(it.origin, Some(Origin::Parameter(_) | Origin::Unknown)));
        (!is_hidden || !types.is_empty() || before.len() > 1 || is_own).then_some(())?;
        let word = path[path.len() - 1];
        // A getter may be written out, or be made from its field.
        find(file).unwrap_or_else(|| {
            let by_field = || (name != word).then(|| self.elsewhere(file, name, find)).flatten();
            self.elsewhere(file, word, find).or_else(by_field)
        })
    }

    /// What a function with no parameters returns, if its file defines it.
    fn returned(&self, file: &'a File<'a>, name: &str) -> Option<Name> {
        let heads = file.occurrences(name).iter().filter(|it| file.closer(*it + 1) == *it + 2);
        let [body] =
            <[Span; 1]>::try_from(heads.filter_map(|it| file.body(it + 1)).collect::<Vec<_>>())
                .ok()?;
        self.spend(body.len())?;
        let returns: Vec<Span> = body
            .filter(|it| file.word(*it) == "return")
            .map(|it| file.expression(it + 1))
            .collect();
        let is_tested = returns.iter().any(|it| file.is_tested(file.word(it.start)));
        let names: Vec<Name> = returns.into_iter().map(|it| self.name(file, it)).collect();
        (!names.is_empty()).then(|| with_fallbacks(names, is_tested))
    }

    /// A field of the class that is named at `class`.
    fn field(
        &self,
        file: &'a File<'a>,
        field: &Declaration,
        class: usize,
        all: &[Declaration],
    ) -> Option<Name> {
        let name = file.word(field.index);
        if file.language == Language::Go {
            return self
                .once(file, field.index, || self.go_field(file, field.index, file.word(class)));
        }
        let value = self.values(file, name, std::slice::from_ref(field), all);
        let is_given = |it: &File| {
            it.invocations(&[file.word(class)])
                .iter()
                .any(|call| !it.items(call.1).is_empty() && it.word_before(call.0, 1) != "class")
        };
        // A data class takes its fields from the call that makes it.
        if file.language == Language::Python
            && !file.has("__init__")
            && self.neighbours(file, file.word(class))?.into_iter().any(is_given)
        {
            return None;
        }
        if file.word(class + 2) != "BaseSettings" {
            return value;
        }
        // Pydantic takes each field from the variable of its name.
        (!file.has("env_prefix"))
            .then(|| variable(&name.to_ascii_uppercase(), value.unwrap_or(Name::Unknown)))
    }

    /// What its tag says, or else what the project's literals and assignments give it.
    fn go_field(&self, file: &'a File<'a>, index: usize, class: &str) -> Option<Name> {
        let mut line =
            (index..index + MAX_FOLLOWED).map(|it| file.kind(it)).take_while(|it| *it != EndOfLine);
        if let Some(tag) =
            line.find_map(|it| if let Quoted(tag, '`') = it { Some(tag) } else { None })
        {
            let get = |keys: &[&str]| {
                let mut pairs = tag.split("\" ").filter_map(|it| it.trim().split_once(":\""));
                pairs.find(|it| keys.contains(&it.0)).map(|it| it.1.trim_end_matches('"'))
            };
            let default = get(TAG_DEFAULTS).map_or(Name::Unknown, |it| Name::Text(it.into()));
            return Some(variable(get(TAG_NAMES)?.split(',').next()?, default));
        }
        let (name, mut values) = (file.word(index), Vec::new());
        for other in self.neighbours(file, name)? {
            for &at in other.occurrences(name).iter().filter(|it| last(other.word(**it)) == name) {
                let is_in_literal =
                    other.parent(at).is_some_and(|it| last(other.word_before(it, 1)) == class);
                let is_member = other.word(at).contains('.');
                values.extend(match other.assigned(at).filter(|_| is_member) {
                    Some(Origin::Value(span)) => Some(self.name(other, span)),
                    Some(_) => Some(Name::Unknown),
                    None if is_member
                        && other.before(at, 1) == Sign('&')
                        && other.before(at, 2) != Sign(':') =>
                    {
                        Some(Name::Unknown)
                    }
                    None if is_in_literal && other.kind(at + 1) == Sign(':') => {
                        Some(self.name(other, other.expression(at + 2)))
                    }
                    None => None,
                });
            }
        }
        (!values.is_empty()).then_some(Name::Each(values))
    }

    /// A path whose first step is an object that Spring fills from the properties below a prefix.
    fn bound_property(&self, file: &'a File<'a>, steps: &[String]) -> Option<Name> {
        let class = *file.types(&steps[0]).first().filter(|_| file.language.is_jvm())?;
        self.elsewhere(file, class, |other| {
            let is_declared =
                |it: &&usize| ["class", "record"].contains(&other.word_before(**it, 1));
            let declared = other.occurrences(class).iter().find(is_declared)?;
            let opener = other.annotation(*declared, &["ConfigurationProperties"])?;
            let prefix =
                other.keyword(opener, "prefix").or_else(|| other.argument(opener, 0, "value"))?;
            let fields = other.declarations(steps.last()?).unwrap_or_default();
            let mut defaults =
                fields.iter().filter(|it| other.is_field(it)).map(|it| match &it.origin {
                    Some(Origin::Value(span)) => other.literal(span),
                    _ => None,
                });
            let default = defaults.next().flatten().filter(|_| defaults.next().is_none());
            let default = default.map(|it| format!(":{it}")).unwrap_or_default();
            let key = other.literal(&prefix).map(|it| format!("{it}.{}", steps[1..].join(".")));
            Some(key.map(|key| Name::Property(format!("${{{key}{default}}}"))))
        })
    }
}

/// `topic` for the getter `getTopic`.
fn field_name(step: &str, is_call: bool) -> String {
    match step
        .strip_prefix("get")
        .filter(|it| is_call && it.starts_with(|c: char| c.is_ascii_uppercase()))
    {
        Some(rest) => rest[..1].to_ascii_lowercase() + &rest[1..],
        None => step.into(),
    }
}
