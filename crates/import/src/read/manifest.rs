//! Lists of dependencies, which give the versions of a project's client libraries.

use highwater_scenario::{Client, Release};

use super::{Part, Reader, version};
use crate::facts::dependencies::{Dependency, Package};
use crate::facts::{Audience, Precedence, Section};
use crate::syntax::Syntax;
use crate::{Place, unmodelled};

/// Each package's name, its library, and a word that code which uses it has.
const PACKAGES: &[(&str, Client, &str)] = &[
    ("github.com/ibm/sarama", Client::Sarama, "sarama."),
    ("github.com/shopify/sarama", Client::Sarama, "sarama."),
    ("github.com/twmb/franz-go", Client::FranzGo, "kgo."),
    ("github.com/segmentio/kafka-go", Client::KafkaGo, "segmentio/kafka-go"),
    ("kafkajs", Client::KafkaJs, "kafkajs"),
    ("kafka-python", Client::KafkaPython, "kafka"),
    (FORK, Client::KafkaPython, "kafka"),
    ("aiokafka", Client::Aiokafka, "aiokafka"),
    ("confluent-kafka", Client::Librdkafka, ""),
];
/// A fork of kafka-python 2.0.2, with numbers of its own.
const FORK: &str = "kafka-python-ng";
/// Each release of Spring Boot, and the Java client that it brings.
const BOOT: &[[(u8, u8); 2]] = &[
    [(2, 6), (3, 0)],
    [(2, 7), (3, 1)],
    [(3, 0), (3, 3)],
    [(3, 1), (3, 4)],
    [(3, 2), (3, 6)],
    [(3, 3), (3, 7)],
    [(3, 4), (3, 8)],
    [(3, 5), (3, 9)],
    [(4, 0), (4, 1)],
];
const MAX_DEPENDENCIES: usize = 64;

/// A package, and what follows its name.
struct Line {
    name: String,
    version: String,
    at: Place,
}

/// Whether the file is a list of dependencies, and if so whether it is a JVM build's.
fn kind(part: Part) -> Option<bool> {
    let name = part.base_name();
    let is_pasted = !name.contains('.');
    let shows = |signs: &[&str]| is_pasted && signs.iter().all(|it| part.text.contains(it));
    let is_jvm = name == "pom.xml"
        || [".gradle", ".gradle.kts", ".versions.toml"].iter().any(|it| name.ends_with(it))
        || shows(&["<artifactId>", "<dependency>"]);
    let is_list = ["go.mod", "package.json", "pipfile", "pyproject.toml"].contains(&name.as_str())
        || name.contains("requirements") && [".txt", ".in"].iter().any(|it| name.ends_with(it))
        || shows(&["module ", "require", "\ngo 1."])
        || shows(&["\"dependencies\":"])
        || shows(&["kafka-python=="]) && !part.text.contains("import ");
    (is_jvm || is_list).then_some(is_jvm)
}

impl Reader<'_> {
    /// Returns whether the file is such a list.
    pub(super) fn manifest(&mut self, part: Part) -> bool {
        let Some(is_jvm) = kind(part) else { return false };
        let path = &self.facts.program.path;
        let folder = path.rsplit_once('/').map_or("", |it| it.0);
        let folder =
            folder.strip_suffix("gradle").unwrap_or(folder).trim_end_matches('/').to_owned();
        let lines = match is_jvm {
            true if part.text.contains("<artifactId>") => maven(part),
            true => gradle(part),
            false => list(part),
        };
        let mut found = Vec::new();
        for line in &lines {
            match PACKAGES.iter().find(|it| it.0 == line.name) {
                Some(&(_, Client::Librdkafka, _)) => {}
                Some(&(name, client, sign)) if found.len() < MAX_DEPENDENCIES => {
                    let text = if name == FORK { "2.0.2" } else { &line.version };
                    found.push(Dependency::new(Package::Client(client), text, &line.at));
                    if !self.neighbours.has_code(&folder, sign) {
                        self.unused(client, &line.at);
                    }
                }
                _ => {}
            }
        }
        found.extend(jvm(&lines));
        let found = found.into_iter().map(|it| Dependency { folder: folder.clone(), ..it });
        self.facts.dependencies.extend(found);
        self.unmodelled_library(part);
        self.recognised = true;
        true
    }

    /// With none of the project's code, no other client may be cleared in this one's name.
    fn unused(&mut self, client: Client, at: &Place) {
        let mut section =
            Section::new(Audience::Clients, Precedence::Guessed, Syntax::JavaCalls, vec![]);
        let message = unmodelled::stand_in_for(client.name(), at, [&mut section]);
        self.facts.warnings.add(at, "", message);
        self.facts.declare(section, at);
    }
}

/// Go's, npm's and Python's lists all have a package's name and then its version.
fn list(part: Part) -> Vec<Line> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "-_./@".contains(c);
    let mut lines = Vec::new();
    for (index, text) in part.text.lines().enumerate() {
        let code = text.split(['#', ';']).next().unwrap_or_default().to_ascii_lowercase();
        if code.contains("// indirect") || code.trim_start().starts_with("//") {
            continue;
        }
        for (name, ..) in PACKAGES {
            let code = code.replace('_', "-");
            let is_whole = |start: &usize| {
                !code[..*start].ends_with(in_name)
                    && !code[start + name.len()..].starts_with(in_name)
            };
            let Some(start) = code.match_indices(name).map(|it| it.0).find(is_whole) else {
                continue;
            };
            let rest = &code[start + name.len()..];
            let rest = if rest.starts_with('[') {
                rest.split_once(']').map_or("", |it| it.1)
            } else {
                rest
            };
            // The version is in the same quotes as the name, or in the next.
            let is_keyed = rest.starts_with("\":") || rest.trim_start().starts_with("= ");
            let skipped = if rest.starts_with('"') { 2 } else { 1 };
            let version = rest.split(['"', '\'']).nth(if is_keyed { skipped } else { 0 });
            let version = version.unwrap_or_default().replace(['(', ')'], "");
            lines.push(Line { name: (*name).into(), version, at: part.place(index) });
        }
    }
    lines
}

fn between<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split('<').next()?.trim())
}

fn maven(part: Part) -> Vec<Line> {
    // Comments and exclusions become blank, so that lines keep their numbers.
    let mut text = part.text.to_owned();
    for (open, close) in [("<!--", "-->"), ("<exclusions>", "</exclusions>")] {
        let mut pieces = text.split(open);
        let mut kept = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (hidden, rest) = piece.split_once(close).unwrap_or((piece, ""));
            kept.extend(hidden.matches('\n').chain([rest]));
        }
        text = kept;
    }
    let (mut lines, mut line) = (Vec::new(), 0);
    let mut pieces = text.split("<artifactId>");
    let mut before = pieces.next().unwrap_or_default();
    for piece in pieces {
        line += before.matches('\n').count();
        let start = before.rfind("<dependency>").or(before.rfind("<parent>"));
        let end = ["</dependency>", "</parent>", "</plugin>"]
            .iter()
            .filter_map(|it| piece.find(it))
            .min();
        let block =
            [start.map_or("", |it| &before[it..]), end.map_or("", |it| &piece[..it])].concat();
        let name = piece.split('<').next().unwrap_or_default().trim();
        let is_wanted =
            ["kafka-", "spring-boot-dep", "spring-boot-starter-parent", "spring-cloud-st"]
                .iter()
                .any(|it| name.starts_with(it));
        if is_wanted && between(&block, "scope") != Some("test") && lines.len() < MAX_DEPENDENCIES {
            let version = between(&block, "version").unwrap_or_default();
            let property =
                version.strip_prefix("${").and_then(|it| between(&text, it.strip_suffix('}')?));
            lines.push(Line {
                name: name.into(),
                version: property.unwrap_or(version).into(),
                at: part.place(line),
            });
        }
        before = piece;
    }
    // Spring Boot's own property for the client's version.
    if let Some(start) =
        text.find("<kafka.version>").filter(|_| text.contains("spring-boot-starter-parent"))
    {
        let version = between(&text, "kafka.version").unwrap_or_default().into();
        let at = part.place(text[..start].matches('\n').count());
        lines.push(Line { name: "kafka-clients".into(), version, at });
    }
    lines
}

fn gradle(part: Part) -> Vec<Line> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let words = |line: &str| -> Vec<String> {
        let code =
            line.split("//").next().unwrap_or_default().split('#').next().unwrap_or_default();
        code.split(|c| !in_word(c)).filter(|it| !it.is_empty()).take(32).map(String::from).collect()
    };
    let all: Vec<Vec<String>> = part.text.lines().take(20_000).map(words).collect();
    let is_number = |it: &&String| it.starts_with(|c: char| c.is_ascii_digit());
    // `kafkaVersion = '3.9.0'`, or `set('kafkaVersion', "3.9.0")`.
    let variable = |name: &String| {
        let pairs = all.iter().flat_map(|it| it.windows(2));
        pairs
            .filter(|it| it[0] == *name || it[0].ends_with(&format!(".{name}")))
            .find_map(|it| Some(&it[1]).filter(is_number))
    };
    let mut lines = Vec::new();
    for (index, words) in
        all.iter().enumerate().filter(|it| !it.1.first().is_some_and(|it| it.starts_with("test")))
    {
        let name = |word: &String| match word.as_str() {
            "org.springframework.boot"
                if !words.iter().any(|it| it.starts_with("spring-boot-s")) =>
            {
                Some("spring-boot-dependencies".to_owned())
            }
            "kafka.version" => Some("kafka-clients".into()),
            it if it.starts_with("kafka-") || it.starts_with("spring-cloud-") => Some(it.into()),
            _ => None,
        };
        let named = words.iter().enumerate().rev().find_map(|(at, word)| Some((at, name(word)?)));
        let Some((at, name)) = named.filter(|_| lines.len() < MAX_DEPENDENCIES) else { continue };
        let after = &words[at + 1..];
        let version = after.iter().find(is_number).or_else(|| after.last().and_then(variable));
        lines.push(Line {
            name,
            version: version.cloned().unwrap_or_default(),
            at: part.place(index),
        });
    }
    lines
}

/// A version that the build names beats one that Spring's lists bring.
fn jvm(lines: &[Line]) -> Vec<Dependency> {
    let find = |is_it: &dyn Fn(&str) -> bool| {
        let mut named = lines.iter().rev().filter(|it| is_it(&it.name));
        named.find(|it| it.version.starts_with(|c: char| c.is_ascii_digit()))
    };
    let boot = find(&|it| ["spring-boot-dependencies", "spring-boot-starter-parent"].contains(&it));
    let boot =
        boot.and_then(|line| Some((crate::facts::dependencies::numbers(&line.version)?, &line.at)));
    let named = find(&|it| it == "kafka-clients").or_else(|| find(&|it| it == "kafka-streams"));
    let named = named.and_then(|it| Some((version::parse(&it.version)?, &it.at)));
    let brought = boot.and_then(|(boot, at)| {
        let release = match BOOT.iter().find(|it| it[0] == (boot.major, boot.minor)) {
            Some([(2, 6), _]) if boot.patch < Some(5) => {
                Release { patch: Some(0), ..Release::new(3, 0) }
            }
            Some([_, (major, minor)]) => Release::new(*major, *minor),
            None if boot.major < 3 => Release::OLDEST,
            None => return None,
        };
        Some((release, at))
    });
    let java = named.or(brought).map(|(release, at)| {
        Dependency::new(Package::Client(Client::Java), &release.to_string(), at)
    });
    let stream = find(&|it| {
        it.starts_with("spring-cloud-stream") || it == "spring-cloud-starter-stream-kafka"
    });
    let stream = stream.map(|it| Dependency::new(Package::CloudStream, &it.version, &it.at));
    // Its release 5 needs Spring Boot 4.
    let older = boot
        .filter(|it| it.0.major < 4)
        .map(|it| Dependency::new(Package::CloudStream, "<5", it.1));
    java.into_iter().chain(stream.or(older)).collect()
}
