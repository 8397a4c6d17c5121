//! The command, as a user or a CI job runs it from the repository's root.

use std::io::Write;
use std::process::{Command, Stdio};

use highwater_scenario::{Scenario, link};
use serde_json::{Value, json};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const HEALTHY: &str = "tests/scenarios/core/healthy.toml";
const LOSSY: &str = "tests/scenarios/core/cut-off-leader-acks-1.toml";

struct Output {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Output {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr))
    }
}

fn highwater(line: &str, stdin: &str) -> Output {
    let mut child = Command::new(env!("CARGO_BIN_EXE_highwater"))
        .args(line.split_whitespace())
        .current_dir(ROOT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may rightly exit before it has read everything.
    _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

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
        ("check - --require no_los", healthy.clone(), "Use any of no_loss"),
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
fn check_fails_on_a_required_guarantee_and_its_counterexample_replays() {
    let output = highwater(&format!("check {LOSSY} --faults 1 --json"), "");
    assert_eq!(output.code, 1);
    let verdicts = &output.json()["guarantees"];
    assert_eq!(verdicts.as_object().unwrap().len(), 10);
    assert_eq!(
        (&verdicts["no_loss"]["holds"], &verdicts["no_loss"]["faults"]),
        (&json!(false), &json!(1))
    );
    assert_eq!(verdicts["no_loss"]["fix"], json!({ "producer": { "acks": "all" } }));
    let replayed = highwater("run - --json", verdicts["no_loss"]["scenario"].as_str().unwrap());
    assert!(replayed.code == 0 && replayed.json()["lost"].as_u64() > Some(0));

    let tolerant = highwater(&format!("check {LOSSY} --faults 1 --no-fix --require available"), "");
    assert_eq!(tolerant.code, 0);
    assert!(tolerant.stdout.contains("no_loss: broken, not required"), "{}", tolerant.stdout);
}

#[test]
fn a_drill_decides_the_exit_code_only_if_it_is_required_or_its_downtime_is_limited() {
    let check =
        |flags: &str| highwater(&format!("check {HEALTHY} --faults 0 --no-fix {flags}"), "");
    let output = check("--json");
    let drills = &output.json()["guarantees"];
    assert_eq!(
        (output.code, &drills["survives_zone_outage"]["outcome"]),
        (0, &json!("not_judged"))
    );
    assert!(drills["survives_zone_outage"]["downtime_seconds"].is_null());
    assert!(
        (5.0..15.0).contains(&drills["no_failed_writes"]["downtime_seconds"].as_f64().unwrap())
    );
    for (flags, code) in [
        ("--require survives_zone_outage", 3),
        ("--max-outage 30s", 0),
        ("--max-outage 2s", 1),
        ("--max-outage 2s --require survives_rolling_restart", 0),
        ("--max-outage 30", 2),
    ] {
        assert_eq!(check(flags).code, code, "{flags}");
    }
}

#[test]
fn check_reads_configuration_files_and_answers_in_their_syntax() {
    let output = highwater("check - --faults 1 --kafka 4.3", "key.serializer=x\nacks=1\n");
    assert_eq!(output.code, 1, "{}", output.stderr);
    assert!(
        output.stdout.contains("acks=all") && output.stdout.contains("a second check found none"),
        "{}",
        output.stdout
    );
}

#[test]
fn check_does_not_pass_settings_under_which_nothing_works() {
    let idle = "min.insync.replicas=4\nnode.id=1\n";
    let output = highwater("check - --faults 0 --no-fix --kafka 3.5 --json", idle);
    assert_eq!((output.code, &output.json()["in_service"]), (1, &json!(false)));
    assert_eq!(output.json()["guarantees"]["no_loss"]["outcome"], "not_judged");
}

#[test]
fn check_exits_with_3_when_it_cannot_tell_and_says_why() {
    let open = "replication.factor=3\nmin.insync.replicas=2\nacks=${ACKS}\n";
    let output = highwater("check - --faults 1 --no-fix --json", open);
    let report = output.json();
    let loss = &report["guarantees"]["no_loss"];
    assert_eq!(
        (output.code, &loss["outcome"], &loss["holds"]),
        (3, &json!("not_judged"), &json!(false))
    );
    assert!(loss["reason"].as_str().unwrap().contains("producer.acks"));
    assert_eq!(report["guarantees"]["no_skips"]["outcome"], "not_applicable");
    assert_eq!(report["flows"][0]["guarantees"]["no_loss"], *loss);
    assert_eq!(report["warnings"][0]["line"], 3);
    assert_eq!(highwater("check - --faults 1 --no-fix --assume producer.acks=all", open).code, 0);
}

#[test]
fn a_scenario_is_never_read_as_configuration() {
    let mistyped = "[[topics]]\nname = 'password-resets'\nreplication_factor = 1\npartitons = 1\n";
    let output = highwater("check -", mistyped);
    assert!(output.code == 2 && output.stderr.contains("`partitions`"), "{}", output.stderr);
    let output = highwater(&format!("import {HEALTHY}"), "");
    assert!(output.code == 2 && output.stderr.contains("`highwater run`"), "{}", output.stderr);
}

#[test]
fn the_manuals_examples_work() {
    for page in ["README.md", "docs/cli.md", "docs/check.md", "docs/import.md"] {
        let manual = read(page);
        let examples: Vec<_> =
            manual.lines().filter_map(|line| line.strip_prefix("highwater ")).collect();
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let (command, comment) = example.split_once('#').unwrap_or((example, ""));
            let output = highwater(command.split('>').next().unwrap(), "");
            let expected = i32::from(comment.contains("exits with 1"));
            assert_eq!(output.code, expected, "{example}: {}", output.stderr);
        }
    }
}

#[test]
fn import_prints_a_scenario_that_runs_and_keeps_warnings_apart() {
    let line = "import tests/config-samples/server-kraft.properties - --assume brokers=5";
    let output = highwater(line, "acks=all\nlinger.sm=5\n");
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert!(output.stderr.contains("warning: standard input:2: linger.sm"), "{}", output.stderr);
    let report = highwater("run - --json", &output.stdout).json();
    assert!(report["acked"].as_u64() > Some(0));
    assert_eq!(highwater(&format!("{line} --json"), "acks=all").json()["brokers"], 5);

    let refused = highwater("import -", "Dear diary");
    assert_eq!((refused.code, &*refused.stdout), (2, ""));
    assert!(refused.stderr.contains("Spring Boot"), "{}", refused.stderr);
}

/// The blocks of the manual for authors that are marked as this language.
fn for_authors(language: &str) -> Vec<String> {
    let (manual, opening) = (read("docs/lessons.md"), format!("{language}\n"));
    manual.split("```").filter_map(|it| it.strip_prefix(&opening)).map(str::to_owned).collect()
}

fn lesson() -> String {
    for_authors("toml").remove(0)
}

#[test]
fn a_lesson_is_narrated_and_faulted_as_its_manual_shows() {
    let (sound, shown) = (highwater("run -", &lesson()), for_authors("text"));
    assert_eq!((sound.code, &*sound.stderr), (0, ""));
    assert!(sound.stdout.ends_with(&shown[0]), "{}", sound.stdout);

    let spoilt = lesson().replace("{acked:", "{akced:").replace("\"elected", "\"truncated");
    let output = highwater("run -", &spoilt);
    assert_eq!(output.stderr.replace("standard input", "crash.toml"), shown[1]);
    assert!(output.code == 2 && output.stdout.contains("Kafka has lost 20 records."));
}

#[test]
fn an_unsound_lesson_fails_and_a_warning_does_not() {
    for (old, new, code, message) in [
        ("\"elected", "\"truncated", 1, "standard input:19: lesson.steps[2].when: `truncated`"),
        ("acks = \"all\"", "retries = 5", 1, "standard input:26: lesson.fix.expect.lost: lost is"),
        ("{since}", "{nonsense}", 2, "error: standard input:19: lesson.steps[2].say: unknown"),
        ("{since}", "9 s", 0, "warning: standard input:19: lesson.steps[2].say: `9` is typed"),
    ] {
        for line in ["run -", "run - --json"] {
            let output = highwater(line, &lesson().replace(old, new));
            assert!(output.code == code && output.stderr.contains(message), "{}", output.stderr);
            assert_eq!(output.stdout.contains("is sound"), code == 0 && line == "run -");
        }
    }
    let unmet = highwater("run -", &lesson().replace("> 0", "> 500"));
    assert_eq!(unmet.stderr, "standard input:9: lost is 20, expected more than 500\n");
}

#[test]
fn a_lesson_is_checked_on_each_seed() {
    let slowest = |seed| {
        let report = highwater(&format!("run - --json --seed {seed}"), &lesson()).json();
        report["lesson"]["variants"][1]["report"]["price"]["ack_max_us"].clone()
    };
    assert!(slowest(5) != slowest(6) && slowest(5) != slowest(7));
    let file = format!("{}expect.price.ack_max_us = {}", lesson(), slowest(5));
    assert_eq!(highwater("run - --seed 5", &file).code, 0);
    assert_eq!(highwater("run - --seed 6", &file).code, 1);

    let output = highwater("run - --seed 5 --seeds 3 --json", &file);
    assert_eq!((output.code, output.stderr.lines().count()), (1, 1));
    assert!(output.stderr.contains("seeds 6 and 7"), "{}", output.stderr);
    let fault = &output.json()["lesson"]["faults"][0];
    assert_eq!([&fault["line"], &fault["seeds"]], [&json!(27), &json!([6, 7])]);
}

#[test]
fn a_lesson_adds_one_field_to_the_json() {
    let (file, manual) = (lesson().replace("{since}", "9 s"), read("docs/report.md"));
    let mut report = highwater("run - --json", &file).json();
    let added = report.as_object_mut().unwrap().remove("lesson").unwrap();
    assert_eq!(report, highwater("run - --json", file.split("[lesson]").next().unwrap()).json());
    assert_eq!([&added["variants"][0]["report"], &added["faults"]], [&report, &json!([])]);
    let last = json!([{ "step": 0, "at_us": 40_000_000, "text": "Kafka has lost 0 records." }]);
    assert_eq!(added["variants"][1]["steps"], last);
    for table in ["", "/variants/0", "/variants/0/steps/0", "/warnings/0"] {
        for field in added.pointer(table).unwrap().as_object().unwrap().keys() {
            assert!(manual.contains(&format!("`{field}`")), "{field}");
        }
    }
}

#[test]
fn a_challenge_is_ruled_on() {
    let file = for_authors("toml").remove(2);
    let output = highwater("run -", &file);
    assert_eq!(output.code, 0);
    let ending = "With the solution (1 move): solved.\n\nThe challenge is sound.\n";
    assert!(
        output.stdout.contains("At the start (0 moves): open.") && output.stdout.ends_with(ending)
    );

    let output = highwater("run - --json", &file.replace("acks = \"all\"", "retries = 5"));
    assert!(output.code == 1 && output.stderr.contains("does not win"), "{}", output.stderr);
    assert_eq!(output.json()["lesson"]["rulings"][1]["standing"], "open");
}

#[test]
fn a_lessons_text_cannot_command_the_terminal() {
    let active = r"\u001b[2J\u202e\nerror: forged";
    let file = lesson()
        .replace("stop copying", active)
        .replace("{since}", &format!("{{{active}}}"))
        .replace("set.", &format!("set.scenario.title = \"{active}\"\nset."));
    let output = highwater("run -", &file);
    assert_eq!(output.stdout.matches("error: forged").count(), 2, "{}", output.stdout);
    for text in [output.stdout, output.stderr] {
        assert!(
            !text.contains(['\u{1b}', '\u{202e}']) && !text.contains("\nerror: forged"),
            "{text}"
        );
    }
}

#[test]
fn a_link_keeps_a_lesson_and_a_counterexample_does_not() {
    let opened = link::decode(highwater("link -", &lesson()).stdout.trim()).unwrap().scenario;
    assert!(opened.teaches() && opened == Scenario::parse(&lesson()).unwrap());

    let line = "check - --faults 1 --base https://example.com/";
    let text = highwater(line, &lesson()).stdout;
    let links = Vec::from_iter(text.split_whitespace().filter(|it| it.contains("example.com/#")));
    assert!(!links.is_empty(), "{text}");
    assert!(links.into_iter().all(|it| !link::decode(it).unwrap().scenario.teaches()));
    let verdict = &highwater(&format!("{line} --json"), &lesson()).json()["guarantees"]["no_loss"];
    for field in ["scenario", "fixed_scenario"] {
        assert!(!Scenario::parse(verdict[field].as_str().unwrap()).unwrap().teaches());
    }
}
