//! The real client libraries other than Java's: which release is played, and how it is installed.
//!
//! Each has a program in `clients/`. The versions are pinned in each language's own manifest.

pub mod script;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use highwater_scenario::{Client, Release, Scenario};

use crate::home;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Python,
    JavaScript,
    Go,
}

struct Program {
    client: Client,
    language: Language,
    package: &'static str,
}

const PROGRAMS: [Program; 7] = [
    Program { client: Client::Librdkafka, language: Language::Python, package: "confluent-kafka" },
    Program { client: Client::KafkaJs, language: Language::JavaScript, package: "kafkajs" },
    Program { client: Client::Sarama, language: Language::Go, package: "github.com/IBM/sarama" },
    Program {
        client: Client::FranzGo,
        language: Language::Go,
        package: "github.com/twmb/franz-go",
    },
    Program {
        client: Client::KafkaGo,
        language: Language::Go,
        package: "github.com/segmentio/kafka-go",
    },
    Program { client: Client::KafkaPython, language: Language::Python, package: "kafka-python" },
    Program { client: Client::Aiokafka, language: Language::Python, package: "aiokafka" },
];

/// One release of one library.
pub struct Library {
    program: &'static Program,
    version: String,
}

/// Each once.
pub fn used_by<'a>(scenarios: impl IntoIterator<Item = &'a Scenario>) -> Result<Vec<Library>> {
    let mut libraries = BTreeMap::new();
    for scenario in scenarios {
        let producers = scenario.producers.iter().map(|it| (it.client, it.client_version));
        let consumers = scenario.consumers.iter().map(|it| (it.client, it.client_version));
        for (client, version) in producers.chain(consumers).filter(|it| it.0 != Client::Java) {
            let library = Library::new(client, version)?;
            libraries.insert(library.name(), library);
        }
    }
    Ok(libraries.into_values().collect())
}

impl Program {
    fn pinned(&self) -> Option<&'static str> {
        let manifest = match self.language {
            Language::Python => include_str!("../../clients/python/requirements.txt"),
            Language::JavaScript => include_str!("../../clients/javascript/package.json"),
            Language::Go => include_str!("../../clients/go/go.mod"),
        };
        let words = manifest.split(|c: char| c.is_whitespace() || "=\":,".contains(c));
        let mut words = words.filter(|word| !word.is_empty());
        words.find(|word| *word == self.package)?;
        Some(words.next()?.trim_start_matches('v'))
    }
}

impl Library {
    /// The pinned release, unless the scenario asks for another.
    pub fn new(client: Client, version: Option<Release>) -> Result<Self> {
        let program = PROGRAMS.iter().find(|it| it.client == client);
        let program =
            program.with_context(|| format!("the harness has no program for {client}"))?;
        let pinned = program.pinned().with_context(|| format!("{client} has no pinned version"))?;
        ensure!(
            version.is_none_or(|it| it.patch.is_some()),
            "the harness installs one exact release; give `client_version` three numbers"
        );
        let version = version.map_or(pinned.into(), |it| it.to_string());
        ensure!(
            program.language == Language::Python || version == pinned,
            "the harness plays only {client} {pinned}; take `client_version` out of the scenario"
        );
        Ok(Self { program, version })
    }

    /// Its name in a script, and its folder once it is installed.
    pub fn name(&self) -> String {
        format!("{} {}", self.program.client, self.version)
    }

    /// Installs it under `parent`, and leaves there the command that runs its program.
    pub fn install(&self, parent: &Path) -> Result<()> {
        eprintln!("Installing {}", self.name());
        let directory = parent.join(self.name());
        fs::create_dir_all(&directory)?;
        let command = match self.program.language {
            Language::Python => self.install_python(&directory)?,
            Language::JavaScript => self.install_javascript()?,
            Language::Go => self.install_go(parent)?,
        };
        let words = Vec::from_iter(command.iter().map(|word| word.to_string_lossy()));
        Ok(fs::write(directory.join("command"), words.join("\n"))?)
    }

    fn install_python(&self, directory: &Path) -> Result<Vec<PathBuf>> {
        let python = directory.join("bin/python");
        if !directory.join("command").exists() {
            run(Command::new("python3").args(["-m", "venv"]).arg(directory), "Python 3.10")?;
            let wanted = format!("{}=={}", self.program.package, self.version);
            run(Command::new(&python).args(["-m", "pip", "install", &wanted]), "Python 3.10")?;
        }
        let file =
            format!("clients/python/{}_app.py", self.program.client.to_string().replace('-', "_"));
        Ok(vec![python, "-B".into(), home(&file)])
    }

    fn install_javascript(&self) -> Result<Vec<PathBuf>> {
        let mut npm = Command::new("npm");
        npm.current_dir(home("clients/javascript"));
        run(
            npm.args(["install", "--no-package-lock", "--no-audit", "--ignore-scripts"]),
            "Node.js 20",
        )?;
        Ok(vec!["node".into(), home(&format!("clients/javascript/{}.js", self.program.client))])
    }

    fn install_go(&self, parent: &Path) -> Result<Vec<PathBuf>> {
        let binary = parent.join("go-clients");
        let mut go = Command::new("go");
        go.current_dir(home("clients/go")).args(["build", "-buildvcs=false", "-o"]).arg(&binary);
        run(&mut go, "Go 1.26")?;
        Ok(vec![binary, self.program.client.to_string().into()])
    }
}

fn run(command: &mut Command, needs: &str) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output();
    let output =
        output.with_context(|| format!("could not run `{program}`; install {needs} or later"))?;
    let said = [output.stdout, output.stderr].concat();
    ensure!(output.status.success(), "`{program}` failed:\n{}", String::from_utf8_lossy(&said));
    Ok(())
}
