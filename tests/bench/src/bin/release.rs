//! Times two builds of the `highwater` command on the same inputs: the release's, then today's.
//! `cargo xtask bench release` builds both, and runs this from the top of the checkout.

use std::collections::BTreeSet;
use std::process::Command;

use highwater_bench::{race, timed};
use serde_json::Value;

const SAMPLES: &str = "tests/config-samples";
/// The inputs whose checks the release's manual gave times for.
const CHECKS: [&str; 4] = [
    "server-kraft.properties application.yml",
    "server-zookeeper.properties producer.properties consumer.properties",
    "compose-confluent.yml",
    "application.yml --assume processing=90s",
];

fn main() {
    let programs: Vec<String> = std::env::args().skip(1).collect();
    let programs: [String; 2] = programs.try_into().expect("two paths of programs are given");
    standard_workload(&programs);
    checks_on_one_thread(&programs);
    slowest_sample(&programs[1]);
}

fn standard_workload(programs: &[String; 2]) {
    let [released, now] =
        compare(programs, "run ../bench/workloads/standard.toml").map(|it| it.0 * 1e3);
    println!(
        "Standard workload: {:.2} times the release's speed ({now:.0} ms against {released:.0} ms)",
        released / now
    );
}

fn checks_on_one_thread(programs: &[String; 2]) {
    let mut totals = [0.0; 2];
    for inputs in CHECKS {
        let line = format!("check {inputs} --threads 1");
        let [(released, before), (now, after)] = compare(programs, &line);
        totals = [totals[0] + released, totals[1] + now];
        println!("{inputs}: {:.2} times ({now:.1} s against {released:.1} s)", released / now);
        let (before, after) = (broken(&before), broken(&after));
        println!("  broken only today: {:?}", after.difference(&before).collect::<Vec<_>>());
        println!(
            "  broken only in the release: {:?}",
            before.difference(&after).collect::<Vec<_>>()
        );
    }
    println!(
        "Default checks on one thread: {:.2} times the release's speed",
        totals[0] / totals[1]
    );
}

fn slowest_sample(program: &str) {
    let entries = std::fs::read_dir(SAMPLES).expect("the samples are there").flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let inputs = names.filter(|name| name != "expected.json" && !name.starts_with('.'));
    let inputs = inputs.chain(CHECKS.map(String::from));
    let mut times: Vec<_> =
        inputs.map(|it| (timed(&|| report(program, &format!("check {it}"))).0, it)).collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("The slowest of {} checks of the samples, on every core:", times.len());
    for (seconds, inputs) in &times[..3] {
        println!("  {inputs}: {seconds:.1} s");
    }
}

fn compare([released, now]: &[String; 2], line: &str) -> [(f64, Value); 2] {
    race([&|| report(released, line), &|| report(now, line)])
}

/// What a command prints in the samples' folder.
fn report(program: &str, line: &str) -> Value {
    let mut command = Command::new(program);
    command.current_dir(SAMPLES).args(line.split(' ')).arg("--json");
    let output = command.output().expect("the program starts");
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("`{line}` gave no report: {output:?}"))
}

fn broken(report: &Value) -> BTreeSet<&str> {
    let guarantees = report["guarantees"].as_object().expect("a check lists its guarantees");
    let broken =
        guarantees.iter().filter(|(_, it)| it["holds"] == false && it["outcome"] != "not_judged");
    broken.map(|(name, _)| name.as_str()).collect()
}
