use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{AWKWARD, FILE, REPORTS};
use crate::repository::repository;
use crate::{HEALTHY, LOSSY, highwater, highwater_in};

/// OASIS's schema, from the source of the crate that carries it.
static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--locked", "--format-version", "1"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = all(&metadata["packages"]).find(|it| it["name"] == "serde-sarif").unwrap();
    let manifest = Path::new(package["manifest_path"].as_str().unwrap());
    let schema = std::fs::read(manifest.with_file_name("src/schema.json")).unwrap();
    serde_json::from_slice(&schema).unwrap()
});

fn all(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn validate(log: &Value) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:sarif", SCHEMA.clone()).unwrap();
    let schema = compiler.compile("urn:sarif", &mut schemas).unwrap();
    schemas.validate(log, schema).map_err(|error| format!("{error:#}"))
}

fn log() -> Value {
    serde_json::from_str(&REPORTS["sarif"]).unwrap()
}

fn results(log: &Value) -> impl Iterator<Item = &Value> {
    all(&log["runs"][0]["results"])
}

fn text(result: &Value) -> &str {
    result["message"]["text"].as_str().unwrap()
}

fn place(result: &Value) -> (&str, u64) {
    let it = &result["locations"][0]["physicalLocation"];
    (it["artifactLocation"]["uri"].as_str().unwrap(), it["region"]["startLine"].as_u64().unwrap())
}

fn result_in<'a>(log: &'a Value, folder: &str, rule: &str) -> &'a Value {
    let found = results(log).find(|it| place(it).0.starts_with(folder) && it["ruleId"] == rule);
    found.unwrap_or_else(|| panic!("no {rule} in {folder}: {:#}", log["runs"][0]["results"]))
}

#[test]
fn the_log_fits_the_schema_and_a_broken_one_does_not() {
    validate(&log()).unwrap();
    let place = "/runs/0/results/0/locations/0/physicalLocation";
    for (pointer, value) in [
        ("/version".into(), json!("2.0.0")),
        ("/runs/0/results/0/level".into(), json!("fatal")),
        ("/runs/0/results/0/message".into(), json!({})),
        (format!("{place}/region/startLine"), json!(0)),
        (format!("{place}/artifactLocation/uri"), json!("a\\b %zz")),
    ] {
        let mut log = log();
        *log.pointer_mut(&pointer).unwrap() = value;
        assert!(validate(&log).is_err_and(|it| it.contains(&pointer)), "{pointer}");
    }
}

#[test]
fn only_what_fails_the_gate_is_an_error() {
    let log = log();
    let json: Value = serde_json::from_str(&REPORTS["json"]).unwrap();
    let count = |name| all(&json[name]).count();
    assert_eq!(results(&log).count(), count("findings") + count("unread") + count("stale"));
    let failing = all(&json["findings"]).filter(|it| it["fails"] == true).count();
    assert_eq!(results(&log).filter(|it| it["level"] == "error").count(), failing + 1);
    assert_eq!(result_in(&log, "torn", "unread")["level"], "error");
    let stale = result_in(&log, "highwater.toml", "stale");
    assert_eq!((&stale["level"], place(stale).1), (&json!("warning"), 10));
    let accepted = result_in(&log, "till", "no_loss");
    assert_eq!(accepted["level"], "note");
    assert!(accepted["suppressions"][0]["justification"].as_str().unwrap().ends_with(AWKWARD));
    assert_eq!(results(&log).filter(|it| it["suppressions"] != json!([])).count(), 1);

    let mut fingerprints = BTreeSet::new();
    for result in results(&log) {
        let rules = &log["runs"][0]["tool"]["driver"]["rules"];
        assert_eq!(rules[result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
        assert!(
            fingerprints.insert(result["partialFingerprints"]["highwater/v1"].as_str().unwrap())
        );
    }
}

#[test]
fn a_result_has_its_place_and_all_that_mends_it() {
    let log = log();
    let broken = result_in(&log, "odd", "no_loss");
    let folder = "odd%20%60%7C%5Bc%5D%28d%29%20%3Cb%3E%40octocat%2C%250A%0A%3A%3Aerror%3A%3A%C3%A9";
    assert_eq!(place(broken), (&*format!("{folder}/{FILE}"), 7));
    for words in ["your 200 records a second", "+      acks: all", "Play it: https://play.example/"]
    {
        assert!(text(broken).contains(words), "{words}\n{}", text(broken));
    }
    let open = result_in(&log, "vague", "no_loss");
    assert_eq!((&open["properties"]["outcome"], place(open).1), (&json!("not_judged"), 7));
    assert!(text(open).contains("\n  [assume]\n  \"vague/"), "{}", text(open));
    let reason = text(result_in(&log, "till", "no_loss"));
    assert!(reason.contains(r"\[c\](d)") && reason.contains("{{0}}"), "{reason}");
}

#[test]
fn paths_and_fingerprints_do_not_depend_on_where_the_folder_or_the_line_is() {
    let folder = repository(&[]);
    let first = |from: &Path, path: &Path| {
        let line = format!("check {} --faults 0 --format sarif", path.display());
        let log = highwater_in(from, &line, "").json();
        let result = result_in(&log, "till/", "survives_rolling_restart");
        (result["partialFingerprints"].clone(), place(result).1)
    };
    let (fingerprint, line) = first(folder.path(), Path::new("."));
    let file = folder.path().join("till").join(FILE);
    std::fs::write(&file, format!("\r\n{}", std::fs::read_to_string(&file).unwrap())).unwrap();
    assert_eq!(first(Path::new(crate::ROOT), folder.path()), (fingerprint, line + 1));
}

#[test]
fn a_scenario_has_a_log_too_and_each_finding_is_in_its_file() {
    for (file, faults, code) in [(HEALTHY, 0, 0), (LOSSY, 1, 1)] {
        let output =
            highwater(&format!("check ./{file} --faults {faults} --no-fix --format sarif"), "");
        let log = output.json();
        validate(&log).unwrap();
        assert!(results(&log).all(|it| place(it).0 == file));
        assert_eq!(results(&log).any(|it| it["level"] == "error"), output.code != 0);
        assert_eq!(output.code, code);
    }
}
