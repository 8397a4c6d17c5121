//! `check` and `import`, which take a team's settings.

use serde_json::json;

use crate::{HEALTHY, LOSSY, highwater};

#[test]
fn check_fails_on_a_required_guarantee_and_its_counterexample_replays() {
    let output = highwater(&format!("check {LOSSY} --faults 1 --json"), "");
    assert_eq!(output.code, 1);
    let verdicts = &output.json()["guarantees"];
    assert_eq!(verdicts.as_object().unwrap().len(), 12);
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
fn skips_on_error_and_exactly_once_decide_the_exit_code_only_if_they_are_named() {
    let spring = "[[topics]]\nname = 'orders'\nreplication_factor = 3\n\
        [[producers]]\nname = 'till'\ntopic = 'orders'\n\
        [[consumers]]\nname = 'billing'\ntopic = 'orders'\nframework = 'spring-kafka'\n\
        config = { 'group.id' = 'billing' }\n";
    let check = |flags: &str| highwater(&format!("check - --faults 0 {flags}"), spring);
    for (list, code) in [("all", 0), ("no_skips_on_error", 1), ("exactly_once", 3)] {
        assert_eq!(check(&format!("--no-fix --require {list}")).code, code, "{list}");
    }
    let ending = "was broken. Broken, but not part of `all`: no_skips_on_error.\n";
    assert!(check("--no-fix --require all").stdout.ends_with(ending));
    assert!(check("--no-fix").stdout.ends_with("No required guarantee was broken.\n"));
    let report = check("--json").json();
    let verdict = &report["guarantees"]["no_skips_on_error"];
    assert_eq!(verdict["fix"], json!({ "application": { "on_error": "dead_letter" } }));
    assert_eq!(report["findings"][0]["after"], "none_found");
    let till = &report["flows"][0]["producers"][0];
    assert!((0.005..0.2).contains(&till["queued_seconds"].as_f64().unwrap()), "{till}");
    assert!((119.0..122.0).contains(&till["queued_seconds_in_outage"].as_f64().unwrap()), "{till}");
    assert!(check("--no-fix").stdout.contains("can drop\n  till on orders: Up to "));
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
