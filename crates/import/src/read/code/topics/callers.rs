//! Follows a function's parameter to the arguments that its callers give.

use super::Codebase;
use super::file::{File, Language};
use crate::facts::uses::Name;
use crate::names::letters;
use crate::read::code::outline::last;
use crate::read::code::tokens::Kind::{Sign, Word};

/// A function whose parameter is followed.
struct Function<'a> {
    file: &'a File<'a>,
    /// The token of its name.
    head: usize,
    /// What its callers write, which for a constructor is its class.
    name: &'a str,
    class: Option<&'a str>,
}

impl<'a> Codebase<'a> {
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
        let is_exact = matches!(file.language, Language::Java | Language::Go) && !is_rest;
        let given_in = |other: &'a File<'a>| {
            let mut names = Vec::new();
            for (call, opener) in other.invocations(&[function.name]) {
                if is_exact && other.parameters(opener).len() != parameters.len() {
                    continue;
                }
                self.spend(other.occurrences(other.target(call)).len())?;
                if !function.is_called_at(other, call) {
                    names.extend(function.may_be_called_at(other, call).then_some(Name::Unknown));
                    continue;
                }
                names.push(match (other.argument(opener, position, file.word(index)), equals) {
                    _ if is_rest => {
                        self.each(other, other.positional(opener).into_iter().skip(position))
                    }
                    (Some(span), _) => self.name(other, span),
                    (None, Some(equals)) => self.name(file, equals + 1..own.end),
                    (None, None) => Name::Unknown,
                });
            }
            names.extend(function.is_passed_on_in(other).then_some(Name::Unknown));
            Some(names)
        };
        self.once(file, index, || {
            if function.is_private() {
                return given_in(file).filter(|it| !it.is_empty()).map(Name::Each);
            }
            let mut names = Vec::new();
            for other in self.neighbours(file, function.name)? {
                names.extend(given_in(other)?);
            }
            let strangers = self.strangers(file, function.name)?;
            for project in strangers.chunk_by(|a, b| a.project == b.project) {
                if file.hosts.iter().any(|it| it.root == project[0].project) {
                    let given: Vec<_> =
                        project.iter().map(|it| given_in(it)).collect::<Option<_>>()?;
                    names.push(Name::In(
                        project[0].project.into(),
                        Box::new(Name::Each(given.concat())),
                    ));
                } else if !project.iter().any(|it| it.defines(function.name))
                    && project.iter().any(|it| it.imports(file))
                {
                    names.push(Name::Unknown);
                }
            }
            if names.is_empty() || !function.has_all_callers_here() {
                names.push(Name::Unknown);
            }
            Some(Name::Each(names))
        })
    }

    /// Whether the call is of a method of the program's own class, which has the real use inside it.
    pub(super) fn is_wrapped(&self, file: &File, call: usize) -> bool {
        let (method, types) = (last(file.word(call)), file.types(file.target(call)));
        let defines = |other: &&File| {
            let mut heads =
                other.occurrences(method).iter().filter(|it| other.body(*it + 1).is_some());
            heads.any(|it| {
                other.class_around(*it).is_some_and(|class| types.contains(&other.word(class)))
            })
        };
        !types.is_empty()
            && !types.iter().any(|it| is_librarys(it))
            && self.neighbours(file, method).is_some_and(|it| it.iter().any(defines))
    }
}

fn is_librarys(class: &str) -> bool {
    let name = class.trim_start_matches("AIO").trim_start_matches("Kafka");
    ["Consumer", "Operations", "Producer", "Template"].contains(&name)
}

impl File<'_> {
    fn defines(&self, function: &str) -> bool {
        self.occurrences(function).iter().any(|it| self.body(it + 1).is_some())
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

    /// Whether only its own file can call it.
    fn is_private(&self) -> bool {
        let Self { file, head, .. } = *self;
        match file.language {
            Language::JavaScript if !file.has("export") && !file.has("exports") => true,
            _ => file.line_before(head).any(|it| file.word(it) == "private"),
        }
    }

    /// A file that says nothing of Kafka or of topics is not read, and yet may call the function.
    fn has_all_callers_here(&self) -> bool {
        let is_telling =
            |it: &str| ["kafka", "topic"].iter().any(|word| letters(it).contains(word));
        self.file.part.text.contains("__main__")
            || is_telling(self.name)
            || !self.is_method() && is_telling(self.file.module())
    }

    fn is_called_at(&self, other: &File, call: usize) -> bool {
        let (target, is_here) = (other.target(call), other.path == self.file.path);
        let is_bare = !other.word(call).contains('.');
        if is_bare || ["self", "this"].contains(&target) {
            let is_beside = other.folder() == self.file.folder()
                && !matches!(other.language, Language::Python | Language::JavaScript);
            let has_its_own = other.defines(self.name);
            return is_here
                || !has_its_own && !self.is_method() && (is_beside || other.imports(self.file));
        }
        let (types, module) = (other.types(target), self.file.module());
        let is_class = |class: &str| {
            types.iter().any(|it| letters(it.trim_start_matches("New")) == letters(class))
                || types.is_empty() && letters(class) == letters(target) && !is_here
        };
        match self.class.filter(|_| self.is_method()) {
            Some(class) => is_class(class) && (other.has(class) || other.imports(self.file)),
            None => !is_here && letters(module) == letters(target) && other.imports(self.file),
        }
    }

    /// Whether nothing shows that the call is of some other function.
    fn may_be_called_at(&self, other: &File, call: usize) -> bool {
        let is_on_client = other.types(other.target(call)).into_iter().any(is_librarys)
            || other.maker(call).is_some_and(|it| other.word(it.start).ends_with(".producer"));
        match self.is_method() {
            // It may be called through an interface.
            true => !is_on_client,
            false => {
                other.path != self.file.path
                    && !other.defines(self.name)
                    && other.imports(self.file)
            }
        }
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
