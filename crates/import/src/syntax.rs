//! The ways in which files write a setting. Readers note it, and a fix follows it.

/// How a file writes a setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Properties {
        separator: &'static str,
    },
    SpringProperties,
    SpringYaml,
    SpringEnvironment {
        style: EnvStyle,
    },
    /// System properties, arguments or `SPRING_APPLICATION_JSON`: the text around a name and a value.
    SpringOptions(&'static [&'static str; 3]),
    /// `--override` on a broker's command line.
    Overrides,
    Environment {
        prefix: &'static str,
        style: EnvStyle,
    },
    /// A map at a dotted path.
    Yaml {
        path: &'static str,
    },
    /// Confluent's operator: a list of properties for brokers, a map of strings for a topic.
    ConfluentOperator,
    Json,
    /// Python, Go, JavaScript, Ruby or HCL.
    Dictionary {
        quote: char,
        separator: &'static str,
    },
    /// `config['acks'] = 'all'`.
    Subscript {
        quote: char,
    },
    JavaCalls,
    /// Typed fields with names of the library's own.
    Library(Library),
    /// Python's `enable_auto_commit=False`.
    Keywords,
    /// The file is a tool's output, so the change is a command.
    Commands,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnvStyle {
    Map,
    List,
    Kubernetes,
    File,
}

/// A client library that takes typed fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Library {
    /// Confluent's .NET client, in an object initialiser.
    DotNet,
    /// The same, bound from `appsettings.json`.
    DotNetJson,
    Sarama,
    FranzGo,
    KafkaGo,
    KafkaJs,
    /// The promise API of Confluent's JavaScript client.
    ConfluentJs,
    /// kafka-python or aiokafka.
    Python,
    /// A log shipper, by its name.
    Shipper(&'static str),
    Other,
}

impl Library {
    /// Whether its code has a reader and an editor of its own.
    pub fn has_own_calls(self) -> bool {
        use Library::*;
        matches!(self, Sarama | FranzGo | KafkaGo | KafkaJs | ConfluentJs | Python)
    }
}
