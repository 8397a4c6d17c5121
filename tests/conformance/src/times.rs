//! How long real nodes take over their own work, read from runs of `stopwatch.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::harness::{self, Harness, Options};
use crate::home;
use crate::recording::{Run, read_json, write_json};

// Kafka's API keys.
const PRODUCE: &str = "0";
const API_VERSIONS: &str = "18";
const BROKER_HEARTBEAT: &str = "63";

/// The 5th, 50th and 95th percentiles of so many samples, in microseconds.
#[derive(Serialize, Deserialize)]
pub struct Measured {
    pub samples: usize,
    pub micros: [u64; 3],
}

/// By kind of work, as the model names it.
pub type Times = BTreeMap<String, Measured>;

fn file() -> PathBuf {
    home("times.json")
}

pub fn recorded() -> Result<Times> {
    read_json(&file())
}

/// Plays the scenario on every release, one cluster at a time, and pools the samples.
pub fn measure() -> Result<()> {
    let mut samples = Samples::default();
    let case = Case::named(&[&home("stopwatch.toml").to_string_lossy()])?.remove(0);
    for version in harness::VERSIONS {
        let options = Options { runs: 2, jobs: 1, add: false };
        Harness::build(version)?.play(&[&case], &options, |_, run| samples.read(&run))?;
    }
    write_json(&file(), &samples.summarise())
}

#[derive(Default)]
struct Samples(BTreeMap<&'static str, Vec<u64>>);

impl Samples {
    fn add(&mut self, work: &'static str, micros: u64) {
        self.0.entry(work).or_default().push(micros);
    }

    fn read(&mut self, run: &Run) -> Result<()> {
        // When each node that is not yet at work was started, and each broker last came to work.
        let (mut starting, mut working) = (BTreeMap::new(), BTreeMap::new());
        let mut decided = BTreeMap::new();
        // By client: the commits of each of its lives.
        let mut commits: BTreeMap<&str, Vec<Vec<u64>>> = BTreeMap::new();
        for line in &run.timeline {
            let words: Vec<&str> = line.split(' ').collect();
            let now = words[0].parse::<u64>().with_context(|| line.clone())? * 1000;
            let mut took = |work, node: &str, starting: &mut BTreeMap<&str, u64>| {
                starting.remove(node).into_iter().for_each(|since| self.add(work, now - since));
            };
            match words[1..] {
                [node, "started"] => {
                    starting.insert(node, now);
                    commits.entry(node).or_default().push(Vec::new());
                }
                // The cluster was being set up.
                _ if now == 0 => {}
                [node, "down", _] => drop(working.insert(node.to_owned(), u64::MAX)),
                ["ctl", "unfenced", id] => {
                    took("BrokerStart", &format!("b{id}"), &mut starting);
                    working.insert(format!("b{id}"), now);
                }
                ["ctl", "partition", partition, _, epoch, ..] => {
                    decided.entry((partition, epoch)).or_insert(now);
                }
                [_, "timed", "request", client, API_VERSIONS, _]
                    if !client.starts_with('b') && client != "ctl" =>
                {
                    took("ClientStart", client, &mut starting);
                }
                ["ctl", "timed", "request", _, BROKER_HEARTBEAT, _] => {
                    took("ControllerStart", "ctl", &mut starting);
                }
                [_, "timed", "request", "p0", PRODUCE, micros] => {
                    self.add("Request", micros.parse()?);
                }
                [_, "timed", "request", "p1", PRODUCE, micros] => self.add("Sync", micros.parse()?),
                [_, "timed", "load", micros] => self.add("CoordinatorLoad", micros.parse()?),
                [broker, "timed", "role", partition, epoch] => {
                    let since = working.get(broker).copied().unwrap_or(0);
                    let decided = decided.get(&(partition, epoch)).filter(|&&at| at > since);
                    decided.into_iter().for_each(|at| self.add("Metadata", now - at));
                }
                [client, "timed", "commit", micros] => {
                    let life = commits.get_mut(client).and_then(|lives| lives.last_mut());
                    life.context("a commit before any start")?.push(micros.parse()?);
                }
                _ => {}
            }
        }
        for life in commits.into_values().flatten().filter(|life| life.len() > 1) {
            self.add("FirstCommit", life[0].saturating_sub(percentile(&life[1..], 50)));
        }
        Ok(())
    }

    fn summarise(self) -> Times {
        let percentiles = |samples: &[u64]| [5, 50, 95].map(|percent| percentile(samples, percent));
        let request = self.0.get("Request").map_or([0; 3], |samples| percentiles(samples));
        let summary = |(&work, samples): (&&str, &Vec<u64>)| {
            let mut micros = percentiles(samples);
            // A write that syncs is a request too.
            if work == "Sync" {
                micros = std::array::from_fn(|place| micros[place].saturating_sub(request[place]));
            }
            (work.to_owned(), Measured { samples: samples.len(), micros })
        };
        self.0.iter().map(summary).collect()
    }
}

fn percentile(samples: &[u64], percent: usize) -> u64 {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable();
    sorted[sorted.len() * percent / 100]
}
