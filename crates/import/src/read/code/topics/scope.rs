//! Which declaration a variable has in its own file, and every value that the file gives it.

use super::super::outline::{MAX_FOLLOWED, Span};
use super::super::tokens::Kind::{EndOfLine, Quoted, Sign, Word};
use super::file::File;
use super::file::Language::{Go, Java, JavaScript, Kotlin, Python};

const MODIFIERS: &[&str] =
    &["const", "let", "private", "protected", "public", "readonly", "static", "val", "var"];
/// Words before a variable that are not its type.
const NO_TYPES: &[&str] = &["case", "else", "import", "new", "package", "return", "throw", "yield"];
const ADDERS: &[&str] = &["add", "addAll", "append", "extend", "push"];
/// A name that a file has more often than this is not followed.
pub const MAX_OCCURRENCES: usize = 8 * MAX_FOLLOWED;

#[derive(Clone)]
pub enum Origin {
    Value(Span),
    /// The bracket of a `@Value` or a `@ConfigProperty`.
    Injected(usize),
    /// With the bracket of the function's parameters.
    Parameter(usize),
    /// Taken out of the object that this word names, as by `const { topic } = config`.
    PartOf(usize),
    Unknown,
}

#[derive(Clone)]
pub struct Declaration {
    pub index: usize,
    pub scope: Span,
    /// Unset if it has no value yet.
    pub origin: Option<Origin>,
}

impl<'a> File<'a> {
    /// All those of a name. `None` if there are too many to go through.
    pub fn declarations(&self, name: &str) -> Option<Vec<Declaration>> {
        let all = Some(self.occurrences(name)).filter(|it| it.len() <= MAX_OCCURRENCES)?;
        let own = all.iter().filter(|it| self.word(**it) == name);
        Some(own.filter_map(|it| self.declaration(*it)).collect())
    }

    /// Those that the name means at `index`. Python may have several in one function.
    pub fn visible(&self, all: &[Declaration], index: usize) -> Vec<Declaration> {
        // A method does not see its class's variables by their bare names.
        let is_hidden = |it: &Declaration| {
            matches!(self.language, Python | JavaScript)
                && self.is_field(it)
                && self.block(index) != it.scope
        };
        let visible = || all.iter().filter(|it| it.scope.contains(&index) && !is_hidden(it));
        let innermost = visible().map(|it| (it.scope.end, it.scope.len())).min();
        let is_innermost = |it: &&Declaration| match self.language {
            Python => Some(it.scope.end) == innermost.map(|it| it.0),
            _ => Some((it.scope.end, it.scope.len())) == innermost,
        };
        let mut found: Vec<Declaration> = visible().filter(is_innermost).cloned().collect();
        // A function that ends the file ends where the file's own scope does.
        let start = found.iter().map(|it| self.block(it.index).start).max();
        found.retain(|it| Some(self.block(it.index).start) == start);
        found
    }

    pub fn is_field(&self, declaration: &Declaration) -> bool {
        self.owner(declaration).is_some()
    }

    /// The token that names the class of a field.
    pub fn owner(&self, Declaration { index, scope, .. }: &Declaration) -> Option<usize> {
        let is_constructors = ["class", "record"].contains(&self.word_before(scope.start, 2));
        match self.parent(*index) {
            Some(opener) if opener == scope.start && is_constructors => Some(opener - 1),
            _ => self.class(scope.start).filter(|_| *scope != self.whole()),
        }
    }

    fn declaration(&self, index: usize) -> Option<Declaration> {
        let declared = |scope, origin| Some(Declaration { index, scope, origin });
        let injected =
            || self.annotation(index, &["ConfigProperty", "Value"]).map(Origin::Injected);
        let (before, parent) = (self.before(index, 1), self.parent(index));
        let is_arrow = matches!(self.kind(index + 1), Sign('=') | Word("-"))
            && self.kind(index + 2) == Sign('>')
            && before != Sign(':');
        if is_arrow || self.language == Python && matches!(before, Word("as" | "lambda")) {
            let end = parent.map_or(self.block(index).end, |it| self.closer(it));
            let is_import = self.line_before(index).any(|it| self.word(it) == "import");
            return declared(index..end, Some(Origin::Unknown)).filter(|_| !is_import);
        }
        if let Some((scope, origin)) = self.loop_variable(index) {
            return declared(scope, Some(origin));
        }
        if let Some(opener) = parent
            && self.is_parameter(index)
            && let Some(body) = self.body(opener)
        {
            return declared(body, injected().or(Some(Origin::Parameter(opener))));
        }
        if let Some(opener) =
            parent.filter(|it| self.language == JavaScript && self.is_unpacked(index, *it))
        {
            if let Some(body) = self.parent(opener).and_then(|it| self.body(it)) {
                return declared(body, Some(Origin::Unknown));
            }
            if MODIFIERS.contains(&self.word_before(opener, 1)) {
                let source = self.expression(self.closer(opener) + 2);
                let is_plain =
                    source.len() == 1 && before != Sign(':') && self.kind(index + 1) != Sign('=');
                let origin = if is_plain { Origin::PartOf(source.start) } else { Origin::Unknown };
                let is_import = self.word(source.start) == "require";
                return declared(self.block(opener), Some(origin)).filter(|_| !is_import);
            }
        }
        let value = self.assigned(index);
        let is_statement = matches!(before, EndOfLine | Sign(';' | '{'));
        let is_marked = MODIFIERS.contains(&self.word_before(index, 1));
        let is_in_class = || parent.is_some_and(|it| self.class(it).is_some());
        let declares = match self.language {
            Python => {
                let is_typed = is_statement && self.kind(index + 1) == Sign(':');
                parent.is_none() && (value.is_some() && before != Sign(':') || is_typed)
            }
            Java => {
                self.is_typed(index)
                    && matches!(self.kind(index + 1), Sign('=' | ';'))
                    && self.kind(index + 2) != Sign('=')
            }
            Kotlin => is_marked,
            JavaScript => {
                is_marked && self.kind(index + 1) != Sign('(')
                    || is_statement && value.is_some() && is_in_class()
            }
            Go => {
                let is_grouped = parent.is_some_and(|it| {
                    self.kind(it) == Sign('(') && MODIFIERS.contains(&self.word_before(it, 1))
                });
                let is_short = value.is_some()
                    && self
                        .outer(index..index + 8)
                        .take_while(|it| self.kind(*it) != Sign('='))
                        .any(|it| self.kind(it) == Sign(':'));
                is_marked || is_short || is_statement && (is_grouped || is_in_class())
            }
        };
        let is_global = self.language == Python
            && self.has("global")
            && self
                .occurrences(self.word(index))
                .iter()
                .any(|it| self.word_before(*it, 1) == "global");
        let mut scope = if is_global { self.whole() } else { self.block(index) };
        if self.word_before(scope.start, 2) == "companion" {
            scope = self.block(scope.start);
        }
        declares.then(|| Declaration { index, scope, origin: injected().or(value) })
    }

    pub fn is_typed(&self, index: usize) -> bool {
        match self.before(index, 1) {
            Word(word) => !NO_TYPES.contains(&word),
            Sign('>') => self.word_before(index, 2) != "-",
            kind => kind == Sign(']'),
        }
    }

    /// Whether it stands where a list of parameters has a name.
    fn is_parameter(&self, index: usize) -> bool {
        let starts = matches!(self.before(index, 1), EndOfLine | Sign('(' | ','));
        match self.language {
            Java => {
                (starts || self.is_typed(index))
                    && matches!(self.kind(index + 1), EndOfLine | Sign(',' | ')'))
            }
            Kotlin => self.kind(index + 1) == Sign(':'),
            JavaScript => starts || self.kind(index + 1) == Sign(':'),
            Python => starts || self.before(index, 1) == Sign('*'),
            Go => starts,
        }
    }

    fn is_unpacked(&self, index: usize, opener: usize) -> bool {
        matches!(self.kind(opener), Sign('{' | '['))
            && matches!(self.kind(index + 1), EndOfLine | Sign(',' | '}' | ']' | '='))
    }

    /// The variable of a loop has each value of the list that it goes through.
    fn loop_variable(&self, index: usize) -> Option<(Span, Origin)> {
        let is_part = |it: usize| {
            matches!(self.kind(it), Sign('(' | '[' | '{' | ','))
                || !["", "in", "of", "range"].contains(&self.word(it))
        };
        let start = self
            .line_before(index)
            .take(6)
            .take_while(|it| is_part(*it))
            .find(|it| self.word(*it) == "for")?;
        let list = match [1, 2, 3].map(|ahead| self.kind(index + ahead)) {
            [Sign(':'), Sign('='), Word("range")] => Some(index + 4),
            [Word("in" | "of") | Sign(':'), ..] => Some(index + 2),
            [Sign(',' | ']' | '}' | ')'), ..] => None,
            _ => return None,
        };
        let is_pair = self.language != Go && self.before(index, 1) == Sign(',');
        let origin = list.filter(|_| !is_pair).map_or(Origin::Unknown, |first| {
            let whole = self.expression(first);
            let opens_body = |it: &usize| match self.kind(*it) {
                Sign('{') => self.word_before(*it, 1) != "string",
                kind => matches!(kind, Sign(':') | Word("if")),
            };
            Origin::Value(first..self.outer(whole.clone()).find(opens_body).unwrap_or(whole.end))
        });
        let body = self
            .outer(start..start + 4 * MAX_FOLLOWED)
            .filter(|it| self.kind(*it) == Sign('{') && self.word_before(*it, 1) != "string")
            .take(1);
        let end = body.map(|it| self.closer(it)).next().filter(|_| self.language != Python);
        Some((end.map_or(self.block(index), |end| index..end), origin))
    }

    /// What the statement gives to the variable at `index`, past any type.
    pub fn assigned(&self, index: usize) -> Option<Origin> {
        let is_listed =
            |it: usize| self.kind(it) == Sign(',') && matches!(self.language, Go | Python);
        let may_have_more = match self.kind(index + 1) {
            Sign(':') => true,
            Word(_) | Sign('[') => self.language == Go && self.kind(index + 2) != Sign('-'),
            _ => is_listed(index + 1),
        };
        let is_type = |it: &usize| {
            may_have_more
                && (matches!(
                    self.kind(*it),
                    Word(_) | Sign(':' | '<' | '>' | '[' | '?' | '|' | '*')
                ) || is_listed(*it))
        };
        let equals = self.outer(index + 1..index + MAX_FOLLOWED).find(|it| !is_type(it))?;
        let value = self.expression(equals + 1);
        match [self.kind(equals), self.kind(equals + 1)] {
            [Sign('+'), Sign('=')] => Some(Origin::Unknown),
            [Sign('='), Sign('=' | '>')] => None,
            [Sign('='), _] if is_listed(index.wrapping_sub(1)) => Some(Origin::Unknown),
            // Of `a, b = pair`, only a lookup that also says whether it found anything is followed.
            [Sign('='), _]
                if is_listed(index + 1) && !self.word(value.start).ends_with("LookupEnv") =>
            {
                Some(Origin::Unknown)
            }
            [Sign('='), _] => Some(Origin::Value(value)),
            _ => None,
        }
    }

    /// Every value that the file gives these declarations of a name, which are among `all`.
    pub fn origins(
        &self,
        name: &str,
        own: &[Declaration],
        all: &[Declaration],
    ) -> Vec<(usize, Origin)> {
        let mut origins: Vec<_> =
            own.iter().filter_map(|it| Some((it.index, it.origin.clone()?))).collect();
        let is_field = own.iter().all(|it| self.is_field(it));
        for &index in self.occurrences(name) {
            let word = self.word(index);
            let member = ["this.", "self."].iter().find_map(|it| word.strip_prefix(it));
            let Some(rest) = member.unwrap_or(word).strip_prefix(name) else { continue };
            let origin = match rest.strip_prefix('.') {
                Some(method) if ADDERS.contains(&method) => {
                    self.call(index).and_then(|it| self.items(it).pop()).map(Origin::Value)
                }
                _ if !rest.is_empty() || all.iter().any(|it| it.index == index) => None,
                // Go's flags and decoders write through a pointer.
                _ if self.is_in_call(index) => (self.language == Go
                    && self.before(index, 1) == Sign('&'))
                .then_some(Origin::Unknown),
                _ if self.kind(index + 1) == Sign(':') && member.is_none() => None,
                _ => self.assigned(index),
            };
            let is_its = || match member {
                Some(_) => is_field,
                None => self
                    .visible(all, index)
                    .iter()
                    .any(|it| own.iter().any(|own| own.index == it.index)),
            };
            origins.extend(origin.filter(|_| is_its()).map(|it| (index, it)));
        }
        origins
    }

    /// Whether the file asks if the variable is empty or unset.
    pub fn is_tested(&self, name: &str) -> bool {
        let is_test = |&index: &usize| match [1, 2, 3].map(|ahead| self.kind(index + ahead)) {
            [
                Sign('=' | '!'),
                Sign('='),
                Quoted("", _) | Word("null" | "undefined") | Sign('='),
            ] => true,
            [Word("is"), ..] => true,
            _ => matches!(self.before(index, 1), Sign('!') | Word("not")),
        };
        self.occurrences(name).iter().take(MAX_OCCURRENCES).any(is_test)
    }

    fn is_in_call(&self, index: usize) -> bool {
        self.parent(index).is_some_and(|it| self.kind(it) == Sign('('))
    }
}
