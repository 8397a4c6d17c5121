//! Runs the manual's commands for a live cluster on real Kafka, and saves what they print.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::case::Case;
use crate::harness::{self, Harness};
use crate::recording::write_json;
use crate::{home, root};

/// Each has a scenario in `described/`, and what was printed in a folder beside it.
pub const CLUSTERS: [&str; 2] = ["separate-controllers", "combined"];

/// What an operator has done since the cluster started.
const HISTORY: &str = r#"
kafka-topics.sh --bootstrap-server "$BROKERS" --create --topic audit.log --partitions 4 --replication-factor 3 --config cleanup.policy=compact,delete --config flush.messages=1
kafka-configs.sh --bootstrap-server "$BROKERS" --alter --entity-type brokers --entity-default --add-config log.retention.ms=172800000
kafka-configs.sh --bootstrap-server "$BROKERS" --alter --entity-type brokers --entity-name 2 --add-config log.segment.bytes=536870912
"#;

/// Every node has it as a password, and no tool may print it.
pub const PASSWORD: &str = "correct-horse-battery";

pub fn folder(cluster: &str) -> PathBuf {
    home("described").join(cluster)
}

/// Where the commands that were run are kept, to tell when the manual has changed since.
pub fn commands_file() -> PathBuf {
    home("described/commands.txt")
}

/// The manual's commands.
pub fn recipe() -> Result<String> {
    let manual = fs::read_to_string(root().join("docs/clusters.md"))?;
    let lines = manual.lines().skip_while(|line| *line != "## A live cluster");
    let block = lines.skip_while(|line| *line != "```sh").skip(1).take_while(|line| *line != "```");
    let recipe: String = block.flat_map(|line| [line, "\n"]).collect();
    ensure!(!recipe.is_empty(), "docs/clusters.md has no commands under \"A live cluster\"");
    Ok(recipe)
}

pub fn record() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "starting real Kafka needs Linux");
    let recipe = recipe()?;
    for cluster in CLUSTERS {
        describe(cluster, &recipe).with_context(|| format!("could not describe {cluster}"))?;
    }
    Ok(fs::write(commands_file(), recipe)?)
}

fn describe(cluster: &str, recipe: &str) -> Result<()> {
    let file = folder(cluster).with_extension("toml");
    let case = Case::named(&[&file.to_string_lossy()])?.remove(0);
    let version = harness::version(case.plan.release)?;
    let harness = Harness::build(version)?;
    let work = harness.directory.join("described");
    if work.exists() {
        fs::remove_dir_all(&work)?;
    }
    let mut script = case.script()?;
    script["config"]["ssl.truststore.password"] = PASSWORD.into();
    write_json(&work.join("plan.json"), &script)?;

    eprintln!("Starting {cluster}; logs are in {}", work.display());
    let mut java = harness.java("Standby");
    // However this process ends, the pipe closes, and the cluster ends with it.
    let mut standby = java.arg(&work).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut said = BufReader::new(standby.stdout.take().context("no pipe")?).lines();
    let brokers = said.next().context("the cluster did not start")??;
    let mut shell = Command::new("sh");
    shell.arg("-ec").arg(launchers(version) + HISTORY + recipe).current_dir(&work);
    let status = shell.env("BROKERS", brokers).env("CLASSPATH", &harness.class_path).status();
    drop(standby.stdin.take());
    ensure!(standby.wait()?.success(), "a node failed");
    ensure!(status?.success(), "a command failed");
    save(&work, &folder(cluster))
}

/// Maven has the tools without their scripts, each of which only names a class.
fn launchers(version: &str) -> String {
    let versions = match version.starts_with("3.") {
        true => "kafka.admin.BrokerApiVersionsCommand",
        false => "org.apache.kafka.tools.BrokerApiVersionsCommand",
    };
    let java = "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djdk.net.hosts.file=hosts \
        -Dorg.slf4j.simpleLogger.defaultLogLevel=warn";
    let tools = [
        ("broker-api-versions", versions),
        ("configs", "kafka.admin.ConfigCommand"),
        ("features", "org.apache.kafka.tools.FeatureCommand"),
        ("metadata-quorum", "org.apache.kafka.tools.MetadataQuorumCommand"),
        ("topics", "org.apache.kafka.tools.TopicCommand"),
    ];
    tools.map(|(tool, class)| format!("alias kafka-{tool}.sh='{java} {class}'\n")).concat()
}

/// Only the brokers' directories are changed, as they name this machine's.
fn save(work: &Path, folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)?;
    for entry in fs::read_dir(work.join("cluster"))? {
        let entry = entry?;
        let text = fs::read_to_string(entry.path())?;
        let text = text.replace(&*work.to_string_lossy(), "/var/lib/kafka");
        fs::write(folder.join(entry.file_name()), text)?;
    }
    Ok(())
}
