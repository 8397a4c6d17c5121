//! Follows a function's parameter to the arguments that its callers give.

use super::super::outline::last;
use super::super::tokens::Kind::{Sign, Word};
use super::Sources;
use super::file::{File, Language};
use crate::names::letters;
use crate::uses::Name;

/// A function whose parameter is followed.
struct Function<'a> {
    file: &'a File<'a>,
    /// The token of its name.
    head: usize,
    /// What its callers write, which for a constructor is its class.
    name: &'a str,
    class: Option<&'a str>,
}

impl<'a> Sources<'a> {
    /// `opener` is the bracket of the parameters, and `index` the parameter's name.
    pub(super) fn arguments(
        &self,
        file: &'a File<'a>,
        opener: usize,
        index: usize,
    ) -> Option<Name> {
        let function = Function::at(file, opener)?;
        let mut parameters = file.parameters(opener);
        parameters.retain(|it| !["cls", "self"].contains(&file.word(it.start)));
        let position = parameters.iter().position(|it| it.contains(&index))?;
        let own = &parameters[position];
        // One that takes the rest of the arguments.
        let is_rest = own.clone().any(|it| file.word(it).contains("..."))
            || file.kind(own.start) == Sign('*');
        let equals = file.outer(own.clone()).find(|it| file.kind(*it) == Sign('='));
        self.once(file, index, || {
            let (mut names, mut is_whole) = (Vec::new(), function.has_all_callers_here());
            for other in self.neighbours(file, function.name)? {
                for (call, opener) in other.invocations(&[function.name]) {
                    let count = other.parameters(opener).len();
                    let is_exact =
                        matches!(file.language, Language::Java | Language::Go) && !is_rest;
                    if is_exact && count != parameters.len() {
                        continue;
                    }
                    self.spend(other.occurrences(other.target(call)).len())?;
                    if !function.is_called_at(other, call) {
                        is_whole &= !function.may_be_called_at(other, call);
                        continue;
                    }
                    names.push(
                        match (other.argument(opener, position, file.word(index)), equals) {
                            _ if is_rest => self
                                .each(other, other.positional(opener).into_iter().skip(position)),
                            (Some(span), _) => self.name(other, span),
                            (None, Some(equals)) => self.name(file, equals + 1..own.end),
                            (None, None) => Name::Unknown,
                        },
                    );
                }
                is_whole &= !function.is_passed_on_in(other);
            }
            if !is_whole || names.is_empty() {
                names.push(Name::Unknown);
            }
            Some(Name::Each(names))
        })
    }
}

impl<'a> Function<'a> {
    fn at(file: &'a File<'a>, opener: usize) -> Option<Self> {
        let is_unnamed =
            |it: &usize| matches!(file.kind(*it), Word("async" | "function") | Sign('=' | ':'));
        let head = file.line_before(opener).find(|it| !is_unnamed(it))?;
        let class = match file.language {
            Language::Go => {
                let receiver = Some(head.wrapping_sub(1)).filter(|it| file.kind(*it) == Sign(')'));
                receiver.map(|it| file.word_before(it, 1))
            }
            _ => file.class_around(head).map(|it| file.word(it)),
        };
        let name = match last(file.word(head)) {
            "__init__" | "constructor" => class?,
            name => name,
        };
        (!name.is_empty()).then_some(Self { file, head, name, class })
    }

    fn is_method(&self) -> bool {
        self.class.is_some_and(|it| it != self.name)
    }

    /// A file that says nothing of Kafka or of topics is not read, and yet may call the function.
    fn has_all_callers_here(&self) -> bool {
        let Self { file, head, name, .. } = *self;
        let is_telling =
            |it: &str| ["kafka", "topic"].iter().any(|word| letters(it).contains(word));
        let is_private = file.line_before(head).any(|it| file.word(it) == "private");
        let is_script = match file.language {
            Language::Python => file.part.text.contains("__main__"),
            Language::JavaScript => !file.has("export") && !file.has("exports"),
            _ => false,
        };
        let holder = if self.is_method() { None } else { Some(file.module()) };
        is_private || is_script || is_telling(name) || holder.is_some_and(is_telling)
    }

    fn is_called_at(&self, other: &File, call: usize) -> bool {
        let (target, is_here) = (other.target(call), other.path == self.file.path);
        let is_bare = !other.word(call).contains('.');
        if is_bare || ["self", "this"].contains(&target) {
            let is_beside = other.folder() == self.file.folder()
                && !matches!(other.language, Language::Python | Language::JavaScript);
            let mut heads = other.occurrences(self.name).iter();
            let has_its_own = heads.any(|it| other.body(it + 1).is_some());
            return is_here
                || !has_its_own && !self.is_method() && (is_beside || other.imports(self.file));
        }
        let (types, module) = (other.types(target), self.file.module());
        let is_class = |class: &str| {
            types.iter().any(|it| it.trim_start_matches("New") == class)
                || types.is_empty() && letters(class) == letters(target) && !is_here
        };
        match self.class.filter(|_| self.is_method()) {
            Some(class) => is_class(class) && (other.has(class) || other.imports(self.file)),
            None => !is_here && letters(module) == letters(target) && other.imports(self.file),
        }
    }

    /// Whether nothing shows that the call is of some other function.
    fn may_be_called_at(&self, other: &File, call: usize) -> bool {
        other.types(other.target(call)).is_empty() && other.maker(call).is_none()
    }

    /// Whether it is used as a value, and so called under another name.
    fn is_passed_on_in(&self, other: &File) -> bool {
        let is_value = |index: &usize| {
            let is_argument = other.parent(*index).is_some_and(|it| other.kind(it) == Sign('('));
            last(other.word(*index)) == self.name
                && is_argument
                && matches!(other.kind(index + 1), Sign(',' | ')'))
        };
        self.class != Some(self.name) && other.occurrences(self.name).iter().any(is_value)
    }
}
