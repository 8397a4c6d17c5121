//! Where source code names a topic, and what fills in such a name once its application is known.

use std::ops::RangeInclusive;

use super::layers::{self, Values};
use super::{Layer, Program, Section, is_topic_name};
use crate::names::Scope;
use crate::placeholder::MAX_LENGTH;
use crate::{Place, Subject};

/// An expression with more values than these is taken as unreadable.
const MAX_VALUES: usize = 1_000;

/// A call or a field that writes to, reads or creates a topic.
#[derive(Clone)]
pub struct Use {
    pub at: Place,
    pub program: Program,
    /// `Topic` where the code creates it.
    pub scope: Scope,
    pub via: Via,
    pub name: Name,
    /// The lines that make its client, if they are in the same file.
    pub made: Option<RangeInclusive<u32>>,
}

impl Use {
    /// Whether its program must have a client of Kafka's.
    pub fn shows_client(&self) -> bool {
        self.scope != Scope::Topic && !matches!(self.via, Via::Nest | Via::Unread)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Via {
    Client,
    /// A template or a listener, whose client Spring Boot makes unless the code does.
    Spring,
    /// Spring Cloud Stream's `StreamBridge`, which takes a binding's name or a topic's.
    Bridge,
    Streams,
    /// NestJS has the same decorators for other brokers.
    Nest,
    /// A file with too many calls to follow, any of which may be on a client that there is.
    Unread,
}

/// A topic's name, as far as the source files tell. Its text is raw, and may be a secret.
#[derive(Clone)]
pub enum Name {
    Text(String),
    /// Text with `${placeholders}` for the application's own configuration.
    Property(String),
    /// An environment variable, and the value without it.
    Variable(String, Box<Name>),
    /// The value of a key in the program's own file of settings, which the code seems to read.
    Setting(String, Place),
    /// What the project in this folder gives to a shared library. It holds for that project alone.
    In(String, Box<Name>),
    Joined(Vec<Name>),
    /// A list, or the values that an expression may have. Empty where another use names the topic.
    Each(Vec<Name>),
    Unknown,
}

/// What a framework has made of an application's files, beside the clients that they show.
#[derive(Clone, Default)]
pub struct Configuration {
    pub application: String,
    pub program: Program,
    pub values: Values,
    /// The clients that Spring Boot would make for a template or a listener.
    pub spare: Vec<Section>,
    /// The files show no kind of client, so the application has been given both.
    pub is_vague: bool,
}

impl Configuration {
    /// `layers` are those that apply, the lowest first.
    pub fn of(self, layers: &[Layer], application: &Subject, program: &Program) -> Self {
        let (application, program) = (application.name().into(), program.clone());
        Self { application, program, values: layers::values(layers), ..self }
    }
}

/// What the application's other files say.
pub trait NameContext {
    /// Notes why a name is only assumed.
    fn suppose(&mut self, why: String);
    fn is_in(&self, project: &str) -> bool;
    fn property(&mut self, text: &str) -> Option<String>;
    /// Each value that the variable may have. `None` among them stands for one that is not known.
    fn variable(&mut self, name: &str, fallback: &Name) -> Vec<Option<String>>;
}

impl Name {
    /// Whether it has no value at all, as a variable that is only ever given `null` does.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Each(all) if all.iter().all(Self::is_empty))
    }

    /// The topics, with `None` for each that cannot be told. Only legal names come out.
    pub fn topics(&self, around: &mut dyn NameContext) -> Vec<Option<String>> {
        let listed = |text: Option<String>| -> Vec<Option<String>> {
            let names = text.iter().flat_map(|it| it.split(',')).map(str::trim);
            // Part of a list that is not all names may be part of a secret.
            match text.is_some() && names.clone().all(is_topic_name) {
                true => names.map(|it| Some(it.into())).collect(),
                false => vec![None],
            }
        };
        self.texts(around).into_iter().flat_map(listed).collect()
    }

    pub fn texts(&self, around: &mut dyn NameContext) -> Vec<Option<String>> {
        let mut texts = match self {
            Self::Text(text) => vec![Some(text.clone())],
            Self::Property(text) => vec![around.property(text)],
            Self::Setting(text, at) => {
                around.suppose(format!(
                    "the key that the code spells is at {at}, so that value holds"
                ));
                vec![Some(text.clone())]
            }
            Self::In(project, name) if around.is_in(project) => name.texts(around),
            Self::In(..) => Vec::new(),
            Self::Variable(name, fallback) => around.variable(name, fallback),
            Self::Each(all) => all.iter().flat_map(|it| it.texts(around)).collect(),
            Self::Joined(parts) => parts
                .iter()
                .fold(vec![Some(String::new())], |starts, part| join(&starts, &part.texts(around))),
            Self::Unknown => vec![None],
        };
        texts.sort();
        texts.dedup();
        if texts.len() > MAX_VALUES { vec![None] } else { texts }
    }
}

fn join(starts: &[Option<String>], ends: &[Option<String>]) -> Vec<Option<String>> {
    if !(1..=MAX_VALUES).contains(&(starts.len() * ends.len())) {
        return vec![None];
    }
    let joined = |start: &Option<String>, end: &Option<String>| {
        Some(start.clone()? + end.as_ref()?).filter(|it| it.len() <= MAX_LENGTH)
    };
    starts.iter().flat_map(|start| ends.iter().map(move |end| joined(start, end))).collect()
}
