//! Builds the Java harness against a Kafka release, and has it play scenarios.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use highwater_scenario::Release;
use serde_json::Value;

use crate::case::Case;
use crate::recording::{Recording, Run, read_json, write_json};
use crate::{home, libraries, scratch};

/// The jars that stand for each release that can be played.
pub const VERSIONS: [&str; 2] = ["3.9.1", "4.3.2"];

const LIBRARIES: &str = "libraries";

pub struct Options {
    pub runs: usize,
    /// Clusters at a time.
    pub jobs: usize,
    /// Keep the runs that are already recorded.
    pub add: bool,
}

pub(crate) fn version(release: Release) -> Result<&'static str> {
    let wanted = format!("{}.{}.", release.major, release.minor);
    let version = VERSIONS.into_iter().find(|version| version.starts_with(&wanted));
    version.with_context(|| format!("the harness plays only Kafka {}", VERSIONS.join(" and ")))
}

/// Records the scenarios, replacing a recording only once its first new run is complete.
pub fn record(cases: &[Case], options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "playing on real Kafka needs Linux");
    let mut versions = BTreeSet::new();
    for case in cases {
        let playable = case.script().and_then(|_| version(case.plan.release));
        versions.insert(playable.with_context(|| case.file.display().to_string())?);
    }
    let libraries = libraries::used_by(cases.iter().map(|case| &case.scenario))?;
    if !libraries.is_empty() {
        require_namespaces("a library other than Java's")?;
    }
    for library in libraries {
        library.install(&std::path::absolute(scratch().join(LIBRARIES))?)?;
    }
    for wanted in versions {
        let on_it = |case: &&Case| version(case.plan.release).is_ok_and(|it| it == wanted);
        Harness::build(wanted)?.record(&Vec::from_iter(cases.iter().filter(on_it)), options)?;
    }
    Ok(())
}

fn unshare() -> Command {
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount"]);
    unshare
}

fn require_namespaces(to_play: &str) -> Result<()> {
    ensure!(
        unshare().arg("true").status().is_ok_and(|status| status.success()),
        "the harness cannot play {to_play} here, since `unshare --map-root-user --mount` fails; \
         allow user namespaces, or play the other scenarios"
    );
    Ok(())
}

/// The same command in a mount namespace of its own, so that the disks it mounts end with it.
fn with_own_mounts(command: &Command) -> Result<Command> {
    require_namespaces("`fill_disk`")?;
    let mut wrapped = unshare();
    wrapped.arg(command.get_program()).args(command.get_args());
    Ok(wrapped)
}

pub struct Harness {
    pub(crate) directory: PathBuf,
    pub(crate) class_path: String,
}

impl Harness {
    /// Fetches the jars if need be, and compiles against them.
    pub fn build(version: &str) -> Result<Self> {
        let directory = std::path::absolute(scratch().join(format!("kafka-{version}")))?;
        eprintln!("Building the harness for Kafka {version}");
        let mut maven = Command::new("mvn");
        maven.current_dir(home("harness")).args(["--quiet", "--batch-mode"]);
        maven.arg(format!("-Dkafka.version={version}"));
        maven.arg(format!("-Dharness.output={}", directory.display()));
        let output = maven.args(["dependency:copy-dependencies", "compile"]).output();
        let output = output.context("could not run `mvn`; install Maven and a JDK, 17 or later")?;
        let said = [output.stdout, output.stderr].concat();
        let said = String::from_utf8_lossy(&said);
        ensure!(output.status.success(), "Maven could not build the harness:\n{said}");

        let jars = fs::read_dir(directory.join("lib"))?.map(|entry| Ok(entry?.path()));
        let jars = jars.collect::<Result<BTreeSet<_>>>()?;
        let class_path = env::join_paths(jars.into_iter().chain([directory.join("classes")]))?;
        Ok(Self { directory, class_path: class_path.to_string_lossy().into() })
    }

    pub(crate) fn java(&self, main: &str) -> Command {
        let mut java = Command::new("java");
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", &self.class_path]);
        java.arg(format!("-Dhighwater.archive={}", self.directory.join("classes.jsa").display()));
        let libraries = self.directory.with_file_name(LIBRARIES);
        java.arg(format!("-Dhighwater.libraries={}", libraries.display()));
        java.arg(format!("highwater.conformance.{main}"));
        java
    }

    pub fn definitions(&self) -> Result<Value> {
        let output = self.java("Definitions").stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "could not read the jars' settings");
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    fn record(&self, cases: &[&Case], options: &Options) -> Result<()> {
        let mut recordings = Vec::new();
        for case in cases {
            recordings.push(if options.add {
                case.recording()?
            } else {
                Recording::new(case.script()?)
            });
        }
        self.play(cases, options, |place, mut run| {
            run.timeline.retain(|line| line.split(' ').nth(2) != Some("timed"));
            recordings[place].runs.push(run);
            write_json(&cases[place].recording_file(), &recordings[place])
        })
    }

    /// Hands each run to `keep`, with the place of its case.
    pub fn play(
        &self,
        cases: &[&Case],
        options: &Options,
        mut keep: impl FnMut(usize, Run) -> Result<()>,
    ) -> Result<()> {
        let mut pending: Vec<(PathBuf, usize)> = Vec::new();
        for run in 1..=options.runs {
            for (place, case) in cases.iter().enumerate() {
                let directory = self.directory.join(format!("runs/{}.{run}", case.name));
                write_json(&directory.join("plan.json"), &case.script()?)?;
                pending.push((directory, place));
            }
        }
        let mut java = self.java("Director");
        if cases.iter().any(|case| case.fills_a_disk()) {
            java = with_own_mounts(&java)?;
        }
        java.arg(options.jobs.to_string()).args(pending.iter().map(|(directory, _)| directory));
        // However this process ends, the pipe closes, and the director takes everything down.
        let mut director = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        eprintln!("Playing {} runs; logs are in {}/runs", pending.len(), self.directory.display());
        for line in BufReader::new(director.stdout.take().context("no pipe")?).lines() {
            let line = line?;
            let done = line.strip_prefix("done ").map(Path::new);
            if let Some(index) = pending.iter().position(|(it, _)| Some(it.as_path()) == done) {
                let (directory, place) = pending.remove(index);
                keep(place, read_json(&directory.join("run.json"))?)?;
                eprintln!("Recorded {}; {} to go", cases[place].name, pending.len());
            }
        }
        director.wait()?;
        let failed: BTreeSet<_> = pending.iter().map(|&(_, place)| &cases[place].name).collect();
        ensure!(failed.is_empty(), "runs of {failed:?} failed, for the reasons above");
        Ok(())
    }
}
