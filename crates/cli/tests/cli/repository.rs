//! `check` on a folder: the walk, the gate's files, `--fix` and `--diff`.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{Output, highwater_in};

const CLUSTER: &str = "node.id=1\nprocess.roles=broker,controller\n\
    controller.quorum.voters=1@a:9093,2@b:9093,3@c:9093\n\
    default.replication.factor=3\noffsets.topic.replication.factor=3\nmin.insync.replicas=2\n";
const TILL: &str = "till/src/main/resources/application.yml";
const CARELESS: &str = "# The till.\r\nspring:\r\n  kafka:\r\n    template: {default-topic: orders}\r\n    \
    producer:\r\n      acks: 1   # fast\r\n";

pub fn repository(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("kafka/server.properties", CLUSTER), (TILL, CARELESS)].iter().chain(files)
    {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn check(folder: &TempDir, flags: &str) -> Output {
    highwater_in(folder.path(), &format!("check . {flags}"), "")
}

#[test]
fn a_file_that_the_walk_leaves_out_is_read_if_it_is_named() {
    let script = "kafka-topics.sh --bootstrap-server k:9092 --create --topic payments\n";
    let folder = repository(&[("bin/setup", script)]);
    assert!(!check(&folder, "--faults 0 --json").stdout.contains("payments"));
    assert!(check(&folder, "bin/setup --faults 0 --json").stdout.contains("payments"));
}

#[test]
fn an_override_for_an_unknown_topic_is_warned_of_at_its_line() {
    let gate = "faults = 0\n[override]\n\"oders/replication-factor\" = 1\n";
    let Output { stderr, .. } = check(&repository(&[("highwater.toml", gate)]), "");
    assert!(stderr.contains("highwater.toml:3: oders/replication-factor"), "{stderr}");
}

#[test]
fn a_named_file_that_has_no_place_is_not_left_out_in_silence() {
    let folder = repository(&[("snippet", "acks=0\n"), ("client", "enable.idempotence=false\n")]);
    let stderr = check(&folder, "snippet client --faults 0").stderr;
    assert!(stderr.contains("warning: snippet: This file is no part of"), "{stderr}");
    assert!(!stderr.contains("client: This file is no part of"), "{stderr}");
}

#[test]
fn the_walk_leaves_out_what_is_not_the_teams_own_and_survives_a_loop_of_links() {
    let other = "spring.kafka.producer.acks=0\n";
    let folder = repository(&[
        (".gitignore", "scratch/\n"),
        ("highwater.toml", "faults = 0\nexclude = ['old']\n"),
        ("scratch/application.properties", other),
        ("old/application.properties", other),
        ("web/node_modules/x/application.properties", other),
        ("till/target/classes/application.properties", other),
        ("till/src/test/resources/application.properties", other),
        ("notes/data.json", "\0\u{1}{"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("kafka/up")).unwrap();
    let report = check(&folder, "--no-fix --format json").json();
    assert_eq!(report["environments"][0]["files"], json!(["kafka/server.properties", TILL]));
    let flow = &report["flows"][0];
    assert_eq!((&flow["application"], &flow["topic"]), (&json!("till"), &json!("orders")));
    assert_eq!(report["unread"], json!([]));
}

#[cfg(unix)]
#[test]
fn a_tracked_file_is_read_though_it_is_ignored_and_a_link_that_leads_away_is_listed() {
    let (folder, outside) = (repository(&[(".gitignore", "*.properties\n")]), repository(&[]));
    for line in ["init --quiet", "add --force kafka"] {
        let mut git = std::process::Command::new("git");
        assert!(git.args(line.split(' ')).current_dir(&folder).status().unwrap().success());
    }
    std::os::unix::fs::symlink(outside.path(), folder.path().join("elsewhere")).unwrap();
    let output = check(&folder, "--faults 0 --no-fix --json");
    let report = output.json();
    assert_eq!(report["environments"][0]["files"], json!(["kafka/server.properties", TILL]));
    assert_eq!((output.code, &report["unread"][0]["file"]), (3, &json!("elsewhere")));
}

#[test]
fn a_folder_with_nothing_of_kafkas_or_a_bad_gate_is_refused() {
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(check(&empty, "").code, 2);
    for (gate, flags, words) in [
        ("\nrequire = 'no_los'", "", "error: highwater.toml:2: unknown guarantee"),
        ("[assume]\nbrokers = 'many'", "", "error: highwater.toml:2: That is not a value"),
        ("[override]\n\nproducer.acks = 7", "", "error: highwater.toml:3: That is not a value"),
        ("[assume]\nbrokers = 3", "--assume brokers=many", "error: That is not a value"),
        ("paths = ['tills']", "", "tills: "),
        ("baseline = 'known.toml'", "", "--write-baseline known.toml"),
        ("", "--environment nowhere", "unknown environment `nowhere`"),
        ("", "--assume rate=fast", "whole number"),
    ] {
        let output = check(&repository(&[("highwater.toml", gate)]), flags);
        assert!(output.code == 2 && output.stderr.contains(words), "{}", output.stderr);
    }
}

#[test]
fn a_team_adopts_the_gate_with_a_baseline_and_mends_it_with_fix() {
    let folder = repository(&[("highwater.toml", "faults = 1\n[assume]\nrate = 200\n")]);
    let till = || fs::read_to_string(folder.path().join(TILL)).unwrap();
    let output = check(&folder, "--output json=last.json --output sarif=scan.json");
    assert_eq!(output.code, 1, "{}", output.stderr);
    for words in
        [&format!("({TILL}:6)"), "your 200 records a second", "+      acks: all", "Play it: "]
    {
        assert!(output.stdout.contains(words), "{words}\n{}", output.stdout);
    }

    // From here on the folder holds two reports and a baseline, which all quote `acks=1`.
    assert_eq!(check(&folder, "--write-baseline known.toml").code, 0);
    let output = check(&folder, "--baseline known.toml --diff");
    assert_eq!((output.code, till()), (0, CARELESS.to_owned()));
    let patch = "@@ -6 +6 @@\n-      acks: 1   # fast\r\n+      acks: all   # fast\r\n";
    assert_eq!(output.stdout, format!("--- {TILL}\n+++ {TILL}\n{patch}"));

    let output = check(&folder, "--fix");
    assert_eq!(output.code, 0, "{}", output.stdout);
    assert_eq!(till(), CARELESS.replace("acks: 1", "acks: all"));
}

#[test]
fn the_bounds_are_those_of_the_search_and_not_of_the_drills() {
    let (folder, flags) = (repository(&[]), "--faults 0 --no-fix");
    for format in ["text", "markdown"] {
        let stdout = check(&folder, &format!("{flags} --format {format}")).stdout;
        let bounds = "search tried up to 0 faults in a run, with at most 0 that destroys data. \
                      Each drill has its own faults.";
        assert!(stdout.contains(bounds), "{stdout}");
    }
    let report = check(&folder, &format!("{flags} --json")).json();
    assert!(report["guarantees"]["no_failed_writes"]["downtime_seconds"].as_f64() > Some(0.0));
}

#[test]
fn fix_tells_what_is_not_judged_afterwards_and_how_to_settle_it() {
    // With acks=1 it loses records whatever the plug-in does. Only the fix leaves that in doubt.
    let text = format!("{CARELESS}      properties: {{interceptor.classes: a.Audit}}\r\n");
    let folder = repository(&[(TILL, &text)]);
    let output = check(&folder, "--faults 1 --fix");
    assert!(output.code == 3 && !output.stdout.contains("No diff alone"), "{}", output.stdout);
    let again = check(&folder, "--faults 1").stdout;
    let doubt = again.split("\n\n").find(|it| it.contains("NOT JUDGED\n")).unwrap();
    assert!(
        doubt.contains("[[exceptions]]") && output.stdout.contains(doubt),
        "{doubt}\n{}",
        output.stdout
    );
}

#[test]
fn a_subfolder_does_not_pass_on_an_assumed_cluster_if_its_repository_has_the_real_one() {
    let folder =
        repository(&[(".git/HEAD", ""), (TILL, &CARELESS.replace("acks: 1", "acks: all"))]);
    let check = |paths: &str| {
        highwater_in(folder.path(), &format!("check {paths} --faults 0 --no-fix --json"), "")
    };
    let output = check("till");
    assert_eq!(output.json()["unread"][0]["file"], "kafka/server.properties");
    assert_eq!((output.code, check("till kafka").code), (3, 0));
    fs::write(folder.path().join("highwater.toml"), "exclude = ['kafka/server.properties']")
        .unwrap();
    assert_eq!(check("till").code, 0);
}

#[test]
fn a_subfolder_does_not_pass_if_the_rest_of_its_repository_cannot_be_read() {
    let careful = CARELESS.replace("acks: 1", "acks: all");
    let strimzi = "apiVersion: kafka.strimzi.io/v1\nkind: Kafka\nspec:\n  kafka: {replicas: 3}\n";
    let names: Vec<String> = (0..70).map(|it| format!("clusters/c{it}/kafka.yaml")).collect();
    let named = |it| strimzi.replace("spec:", &format!("metadata: {{name: c{it}}}\nspec:"));
    let texts: Vec<String> = (0..70).map(named).collect();
    let too_many: Vec<_> = names.iter().zip(&texts).map(|it| (&**it.0, &**it.1)).collect();
    let damaged = strimzi.replace('}', "");
    for (files, unread, words) in [
        (too_many, ".", "environments, which is the limit"),
        (vec![("infra/kafka.yaml", &*damaged)], "infra/kafka.yaml", "defines the cluster"),
    ] {
        let own = [(".git/HEAD", ""), ("kafka/server.properties", ""), (TILL, &careful)];
        let folder = repository(&[&own[..], &files].concat());
        let output = highwater_in(folder.path(), "check till --faults 0 --no-fix --json", "");
        let first = &output.json()["unread"][0];
        assert_eq!((output.code, &first["file"]), (3, &json!(unread)));
        assert!(first["message"].as_str().unwrap().contains(words), "{first}");
    }
}

#[test]
fn fix_edits_a_line_that_no_diff_may_show() {
    let private = CARELESS.replace("# fast", "# see wiki.corp.example, password hunter2");
    let folder = repository(&[(TILL, &private)]);
    let output = check(&folder, "--faults 1 --fix");
    assert!(output.stdout.contains(&format!("The edit at {TILL}:6 ")), "{}", output.stdout);
    assert!(!(output.stdout + &output.stderr).contains("hunter2"));
    let now = fs::read_to_string(folder.path().join(TILL)).unwrap();
    assert_eq!((output.code, now), (0, private.replace("acks: 1", "acks: all")));
}

#[cfg(unix)]
#[test]
fn fix_follows_no_link_out_of_the_folder() {
    let (folder, outside) = (repository(&[]), repository(&[]));
    fs::remove_file(folder.path().join(TILL)).unwrap();
    std::os::unix::fs::symlink(outside.path().join(TILL), folder.path().join(TILL)).unwrap();
    let output = check(&folder, "--faults 1 --fix");
    assert!(output.code == 2 && output.stderr.contains("outside"), "{}", output.stderr);
    assert_eq!(fs::read_to_string(outside.path().join(TILL)).unwrap(), CARELESS);
}
