//! Times the default check of a generated repository, and the reading of one ten times as large.
//!
//! With a folder as its argument, it only writes the repository there.

mod files;
mod teams;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, thread};

use highwater_check::{Gate, Report, System, check, label};
use highwater_import::{Choices, Environment, Input, import, survey};
use highwater_search::Options;

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SERVICES: usize = 50;
const LEAST_DISTINCT: usize = 20;
const ROUNDS: usize = 5;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Fallible {
    let inputs = files::all(SERVICES);
    match env::args_os().nth(1) {
        Some(folder) => write(&inputs, Path::new(&folder)),
        // The check goes first, so that the peak of memory is its own.
        None => time_check(inputs).and_then(|()| time_reading()),
    }
}

fn write(inputs: &[Input], folder: &Path) -> Fallible {
    fs::create_dir(folder)
        .map_err(|it| format!("{}: {it}. Name a new folder.", folder.display()))?;
    for input in inputs {
        let path = folder.join(&input.name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, &input.bytes)?;
    }
    Ok(())
}

fn time_check(inputs: Vec<Input>) -> Fallible {
    let (gate, threads, files) =
        (Gate::default(), thread::available_parallelism()?.get(), inputs.len());
    let started = Instant::now();
    let system = System::of_repository(inputs, &gate).map_err(|it| it.to_string())?;
    let report = check(&system, &Options { threads, ..gate.options() }, &gate, &mut |_| {});
    let seconds = started.elapsed().as_secs_f64();
    let (memory, distinct) = (peak_memory(), system.distinct_flows());
    println!(
        "{SERVICES} services and {} topics in {files} files: {} flows, {distinct} of them distinct",
        SERVICES * files::TOPICS_EACH,
        report.flows.len()
    );
    describe(&report);
    println!("  {seconds:.1} s on {threads} cores, for {} runs", report.runs);
    println!("  Peak memory: {}", memory.as_deref().unwrap_or("not known on this system"));
    if distinct < LEAST_DISTINCT || !report.unread.is_empty() {
        return Err("The repository was not read as it was meant, so the time says nothing.".into());
    }
    Ok(())
}

/// A check that judged or mended little would be quick, so this shows how much it did.
fn describe(report: &Report) {
    for &guarantee in &report.required {
        let mut counts = BTreeMap::<_, usize>::new();
        for verdict in report.flows.iter().filter_map(|it| it.verdict(guarantee)) {
            *counts.entry(label(&verdict.outcome)).or_default() += 1;
        }
        println!("  {}: {counts:?}", guarantee.name());
    }
    let (files, steps) =
        report.remedy.as_ref().map_or((0, 0), |it| (it.edits.len(), it.steps.len()));
    println!(
        "  {} findings, mended by edits to {files} files and {steps} steps",
        report.findings.len()
    );
}

/// The most that has been resident, as Linux tells it.
fn peak_memory() -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|it| it.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(format!("{} MiB", kibibytes / 1_024))
}

/// The two sizes take turns, and each keeps its best times.
fn time_reading() -> Fallible {
    let mut best = [[f64::INFINITY; 2]; 2];
    for _ in 0..ROUNDS {
        for (size, services) in [SERVICES, SERVICES * 10].into_iter().enumerate() {
            for (best, seconds) in best.iter_mut().zip(read(files::all(services))?) {
                best[size] = best[size].min(seconds);
            }
        }
    }
    for (what, [small, large]) in ["survey", "import"].into_iter().zip(best) {
        let (small, large, ratio) = (small * 1e3, large * 1e3, large / small);
        println!(
            "Ten times the files: {ratio:.1} times the time to {what}, {small:.0} ms and {large:.0} ms"
        );
    }
    Ok(())
}

/// The seconds that it takes to survey the files, and to import the environment again.
fn read(inputs: Vec<Input>) -> Fallible<[f64; 2]> {
    let started = Instant::now();
    let survey = survey(inputs, &Choices::default()).map_err(|it| it.to_string())?;
    let surveyed = Instant::now();
    let Environment { inputs, choices, .. } = &survey.environments[0];
    let _estate = import(inputs, choices).map_err(|it| it.to_string())?;
    Ok([surveyed - started, surveyed.elapsed()].map(|it| it.as_secs_f64()))
}
