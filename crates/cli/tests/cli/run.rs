//! `run` and `link`, which take a scenario.

use highwater_scenario::{Scenario, link};
use serde_json::{Value, json};

use crate::{HEALTHY, LOSSY, Output, highwater, read};

const INCIDENT: &str = r#"
starts_at = "14:00"
duration = "30s"
topics = [{ name = "orders", replication_factor = 3 }]
producers = [{ name = "checkout", topic = "orders" }]
consumers = [{ name = "c", topic = "orders", config = { "group.id" = '=1+1,"x"' } }]
events = [{ at = "14:00:10", do = "crash", target = "broker:1", note = "Out of memory" }]
"#;

#[test]
fn run_gives_outages_as_intervals_on_the_scenarios_clock() {
    let text = highwater("run -", INCIDENT).stdout;
    assert!(
        text.contains("orders/0 took no writes for ") && text.contains("from 14:00:10.0 to 14:00:")
    );
    assert!(text.contains("Note: “Out of memory”."), "{text}");
    let report = highwater("run - --format json", INCIDENT).json();
    let outage = &report["outages"][0];
    assert_eq!(
        [&outage["of"], &outage["partition"], &outage["cause"]],
        ["writes", "orders/0", "no_leader"]
    );
    assert_eq!(outage["from_us"], 10_000_000);
    let length = outage["until_us"].as_u64().unwrap() - 10_000_000;
    assert_eq!(report["price"]["unavailable_us"], length);
    assert_eq!(report["outages"][1]["of"], "consumption");
}

#[test]
fn run_gives_the_series_as_csv_in_which_no_name_is_a_formula() {
    let output = highwater("run - --format csv", INCIDENT);
    assert_eq!((output.code, &*output.stderr), (0, ""));
    let rows: Vec<_> = output.stdout.lines().collect();
    assert_eq!(rows[0], r#"seconds,clock,smallest_isr,ack_latency_ms,"lag =1+1,""x""""#);
    assert_eq!(rows.len(), 301);
    assert!(
        rows[50].starts_with("5.000,14:00:05,3,") && rows[300].starts_with("30.000,14:00:30,2,")
    );
    for flag in ["--seeds 2", "--json"] {
        assert_eq!(highwater(&format!("run - --format csv {flag}"), INCIDENT).code, 2);
    }
}

#[test]
fn run_gives_the_report_as_json() {
    let output = highwater(&format!("run {HEALTHY} --json"), "");
    assert_eq!((output.code, &*output.stderr), (0, ""));
    let report = output.json();
    for (pointer, expected) in [
        ("/version", json!(1)),
        ("/acked", json!(100)),
        ("/causes", json!({})),
        ("/violations", json!([])),
        ("/groups/billing/committed", json!({ "orders/0": 100 })),
        ("/partitions/orders~10/isr", json!([1, 2, 3])),
        ("/partitions/orders~10/log_end", json!({ "1": 100, "2": 100, "3": 100 })),
    ] {
        assert_eq!(report.pointer(pointer), Some(&expected), "{pointer}");
    }
}

#[test]
fn the_manual_names_every_field_of_the_report() {
    let (report, manual) =
        (highwater(&format!("run {HEALTHY} --json"), "").json(), read("docs/report.md"));
    for table in ["", "/groups/billing", "/partitions/orders~10", "/price"] {
        for field in report.pointer(table).unwrap().as_object().unwrap().keys() {
            assert!(manual.contains(&format!("`{field}")), "{field}");
        }
    }
}

#[test]
fn a_run_depends_on_its_seed_alone() {
    let digest = |line: &str| highwater(line, &read(HEALTHY)).json()["digest"].clone();
    assert_eq!(digest(&format!("run {HEALTHY} --json")), digest("run - --json --seed 1"));
    assert_ne!(digest("run - --json"), digest("run - --json --seed 2"));
}

#[test]
fn run_says_what_happened_and_why() {
    let output = highwater(&format!("run {LOSSY}"), "");
    assert_eq!(output.code, 0);
    for expected in ["records are gone", "deposed_leader", "elects Broker 2", "3 expectations met"]
    {
        assert!(output.stdout.contains(expected), "{expected}: {}", output.stdout);
    }
}

#[test]
fn an_unmet_expectation_exits_with_1_and_still_reports() {
    let output = highwater("run - --json", &read(HEALTHY).replace("sent = 100", "sent = 99"));
    assert_eq!(
        (output.code, &*output.stderr),
        (1, "standard input:29: sent is 100, expected 99\n")
    );
    assert_eq!(output.json()["sent"], 100);
}

/// The reports of single runs of `scenario`, with the seeds 3 to 8.
fn singles(scenario: &str) -> Vec<Value> {
    (3..=8).map(|seed| highwater(&format!("run - --json --seed {seed}"), scenario).json()).collect()
}

fn numbers(reports: &[Value], pointer: &str) -> Vec<u64> {
    reports.iter().map(|report| report.pointer(pointer).unwrap().as_u64().unwrap()).collect()
}

#[test]
fn seeds_adds_ranges_to_the_report_of_the_first_run() {
    let reader = "[[consumers]]\nname = 'b'\ntopic = 'orders'\nconfig.group.id = 'billing'";
    let (scenario, manual) = (read(LOSSY) + reader, read("docs/report.md"));
    let reports = singles(&scenario);
    let mut report = highwater("run - --json --seed 3 --seeds 6", &scenario).json();
    let seeds = report.as_object_mut().unwrap().remove("seeds").unwrap();
    assert_eq!(report, reports[0]);
    for pointer in ["/lost", "/duplicated", "/groups/billing/processed", "/price/ack_max_us"] {
        let values = numbers(&reports, pointer);
        let (min, max) = (values.iter().min(), values.iter().max());
        let above = values.iter().filter(|&&value| value > 0).count();
        let range = json!({ "min": min, "max": max, "runs_above_zero": above });
        assert_eq!(seeds["ranges"].pointer(pointer), Some(&range), "{pointer}");
    }
    for field in seeds.as_object().unwrap().keys() {
        assert!(manual.contains(&format!("`{field}`")), "{field}");
    }

    let text = highwater("run - --seed 3 --seeds 6", &scenario).stdout;
    for expected in [
        "Over 6 seeds, 3 to 8".to_owned(),
        format!("Lost {} here; ", report["lost"]),
        format!("the worst with `--seed {}`", seeds["worst"]),
        "3 expectations met in each of 6 runs.".to_owned(),
    ] {
        assert!(text.contains(&expected), "{expected}: {text}");
    }
}

#[test]
fn an_expectation_is_held_against_every_seed() {
    let slowest = numbers(&singles(&read(HEALTHY)), "/price/ack_max_us");
    let scenario = format!("{}price.ack_max_us = {}", read(HEALTHY), slowest[0]);
    let unmet: Vec<_> =
        (3..).zip(&slowest).filter(|it| *it.1 != slowest[0]).map(|it| it.0).collect();
    let output = highwater("run - --json --seed 3 --seeds 6", &scenario);
    assert_eq!((output.code, &output.json()["seeds"]["unmet"]), (1, &json!(unmet)));
    assert!(output.stderr.contains(&format!("with seed {}, price.ack_max_us is", unmet[0])));
    assert_eq!(output.stderr.lines().count(), 1);
}

#[test]
fn a_later_seed_that_stops_is_named_and_exits_with_2() {
    let events = numbers(&singles(&read(LOSSY)), "/events");
    let rise = events.windows(2).position(|pair| pair[0] < pair[1]).unwrap();
    let (first, most) = (3 + rise, events[rise]);
    let line = format!("run {LOSSY} --seed {first} --seeds 2 --max-events {most}");
    let (text, json) = (highwater(&line, ""), highwater(&format!("{line} --json"), "").json());
    assert_eq!(text.code, 2);
    assert!(text.stderr.contains(&format!("with seed {}, the run stopped", first + 1)));
    assert!(text.stdout.contains("1 run stopped at a limit") && !text.stdout.contains(" met"));
    assert_eq!(json["seeds"]["ended"], 1);
    assert_eq!(json["seeds"]["stopped"][0]["seed"], first + 1);
}

#[test]
fn bad_input_exits_with_2_and_names_place_cause_and_remedy() {
    let healthy = read(HEALTHY);
    for (line, stdin, expected) in [
        ("run missing.toml", String::new(), "missing.toml"),
        ("run docs", String::new(), "Name a readable file"),
        ("run -", healthy.replace("rate", "rat"), "standard input:19"),
        (
            "run -",
            healthy.replace("lost", "lsot"),
            ":31: expect: unknown field `lsot`. Did you mean",
        ),
        ("link -", healthy.replace("brokers = 3", "brokers = 2"), "standard input:13"),
        ("run -", "#".repeat(5 << 20), "over the limit of 4194304 bytes"),
        ("run - --max-events 10", healthy.clone(), "the limit of 10 events"),
        ("run - --max-memory 0", healthy.clone(), "`--max-memory` raises the limit"),
        ("run - --seeds 0", healthy.clone(), "from 1 to 10000"),
        ("run - --seeds -3", healthy.clone(), "from 1 to 10000"),
        ("run - --seeds many", healthy.clone(), "from 1 to 10000"),
        ("run - --seeds 10001", healthy.clone(), "from 1 to 10000"),
        ("run - --seeds 3 --max-events 10", healthy.clone(), "with seed 1, the run stopped"),
        ("check - --require no_los", healthy.clone(), "Did you mean `no_loss`"),
        ("check - --kafka 0.8", healthy.clone(), "--kafka"),
        ("check - docs/cli.md", healthy.clone(), "Check it alone"),
    ] {
        let output = highwater(line, &stdin);
        assert_eq!((output.code, &*output.stdout), (2, ""), "{line}");
        assert!(output.stderr.contains(expected), "{line}: {}", output.stderr);
    }
}

#[test]
fn a_title_cannot_drive_the_terminal() {
    let output = highwater("run -", &read(HEALTHY).replace("Nothing fails", "\\u001b[2J"));
    assert!(!(output.stdout + &output.stderr).contains('\x1b'));
}

#[test]
fn a_users_text_starts_no_line_of_its_own() {
    let forged = r"ok\n\nForged\u2028Forged\r\u0085\u202eb";
    let scenario = format!(
        r#"title = "{forged}"
        duration = "9s"
        producers = [{{ name = "p\u202e", topic = "t", config = {{ "ssl.{forged}" = 1 }} }}]
        consumers = [{{ name = "c", topic = "t", config = {{ "group.id" = "g\u2028Forged\u202e" }} }}]
        events = [{{ at = "1s", do = "send", target = "producer:p\u202e" }}]"#
    );
    let output = highwater("run -", &scenario);
    assert_eq!(output.code, 0, "{}", output.stderr);
    for text in [&output.stdout, &output.stderr] {
        assert!(text.contains("ok\u{FFFD}\u{FFFD}Forged"), "{text}");
        assert!(!text.lines().any(|line| line.trim().starts_with("Forged")), "{text}");
        assert!(!text.contains(['\r', '\u{85}', '\u{2028}', '\u{202e}']), "{text}");
    }
    let output = highwater("run - --json", &scenario);
    assert!(!output.stdout.contains(['\u{85}', '\u{2028}', '\u{202e}']), "{}", output.stdout);
    assert_eq!(output.json()["groups"]["g\u{2028}Forged\u{202e}"]["skipped"], 0);
}

#[test]
fn run_sends_a_configuration_file_to_the_commands_that_read_it() {
    let log = "[2026-12-22 02:14:07,112] INFO [BrokerLifecycleManager id=2] Beginning shutdown.";
    let samples = [
        "producer.properties",
        "application.yml",
        "compose-confluent.yml",
        "librdkafka-producer.json",
    ];
    let samples = samples.map(|name| read(&format!("tests/config-samples/{name}")));
    for text in samples.iter().map(String::as_str).chain([log, "acks=1"]) {
        for command in ["run -", "link -"] {
            let Output { code, stderr, .. } = highwater(command, text);
            let points =
                stderr.contains("`highwater check`") && stderr.contains("`highwater import`");
            assert!(code == 2 && points, "{stderr}");
        }
    }
    let mistyped = highwater("run -", &read(HEALTHY).replace("partitions =", "partitons ="));
    assert!(mistyped.code == 2 && !mistyped.stderr.contains("highwater"), "{}", mistyped.stderr);
}

#[test]
fn a_link_holds_the_scenario() {
    let output = highwater(&format!("link {LOSSY} --base https://example.com/play/#old"), "");
    assert!(output.stdout.starts_with("https://example.com/play/#"), "{}", output.stdout);
    let scenario = link::decode(output.stdout.trim()).unwrap().scenario;
    assert_eq!(scenario.to_toml(), Scenario::parse(&read(LOSSY)).unwrap().to_toml());
}

#[test]
fn run_names_a_default_that_it_lowered_for_a_small_cluster() {
    let small = "cluster.brokers = 1
        consumers = [{ name = 'c', topic = 't', config.group.id = 'g' }]";
    let output = highwater("run - --json", small);
    assert_eq!((output.code, output.stderr.lines().count()), (0, 1));
    assert!(
        output.stderr.contains("uses offsets.topic.replication.factor=1,"),
        "{}",
        output.stderr
    );
}

#[test]
fn run_never_clears_a_roll_that_does_not_wait_for_the_isr() {
    let roll = "topics = [{ name = 't', replication_factor = 3 }]
        producers = [{ name = 'p', topic = 't' }]
        events = [{ at = '5s', do = 'roll', wait = 'started', wipe = true }]";
    let warning = "On a real cluster, this roll can lose records.";
    let text = highwater("run - --seeds 2", roll);
    assert_eq!(text.stdout.matches(warning).count(), 2, "{}", text.stdout);
    let json = highwater("run - --json", roll);
    assert!(json.json()["lost"] == 0 && json.stderr.contains(warning), "{}", json.stderr);
}
