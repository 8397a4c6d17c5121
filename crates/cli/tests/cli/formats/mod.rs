//! The formats for CI, from one check of a repository whose every name is awkward.

mod action;
mod github;
mod markdown;
mod sarif;

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use crate::highwater_in;
use crate::repository::repository;

const AWKWARD: &str = "`a|b` [c](d) <script> @octocat ::error %0A, {0} ##[error]";
const FOLDER: &str = "odd `|[c](d) <b>@octocat,%0A\n::error::é";
const FILE: &str = "src/main/resources/application.yml";
const PRIVATE: [&str; 3] = ["hunter2", "corp.example", "10.1.2.3"];
const FORMATS: [&str; 5] = ["text", "json", "sarif", "github", "markdown"];

fn spring(name: &str, topic: &str, acks: &str) -> String {
    format!(
        "spring:
  application: {{name: '{name}'}}
  kafka:
    template: {{default-topic: {topic}}}
    producer:
      bootstrap-servers: kafka.corp.example:9092,10.1.2.3:9092
      acks: {acks}
      ssl: {{key-password: hunter2}}
"
    )
}

/// By format. It has findings that are broken, not judged and accepted, a file that cannot be
/// read, and a stale exception.
static REPORTS: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| {
    let gate = format!(
        "faults = 1
base = 'https://play.example/a (b)/'
[assume]
rate = 200
[[exceptions]]
application = 'till'
guarantee = 'no_loss'
reason = '''Samples.\n::error::{AWKWARD}'''
[[exceptions]]
topic = 'gone'
guarantee = 'no_loss'
reason = 'It was once here.'
"
    );
    let one_line = "spring.kafka:\n  template.default-topic: orders\n  \
        producer: {acks: 1, ssl.key-password: hunter2, bootstrap-servers: 'corp.example:9092'}\n";
    let folder = repository(&[
        ("highwater.toml", &gate),
        (&format!("{FOLDER}/{FILE}"), &spring(AWKWARD, "orders", "1")),
        (&format!("vague/{FILE}"), &spring("vague", "orders", "${ACKS}")),
        (&format!("torn/{FILE}"), "spring:\n  kafka:\n    ssl: [hunter2, kafka.corp.example\n"),
        (&format!("terse/{FILE}"), one_line),
    ]);
    let outputs = FORMATS.map(|it| format!("--output {it}=report.{it}")).join(" ");
    let output = highwater_in(folder.path(), &format!("check . --format github {outputs}"), "");
    assert_eq!(output.code, 1, "{}", output.stderr);
    let read = |it| fs::read_to_string(folder.path().join(format!("report.{it}"))).unwrap();
    assert_eq!(output.stdout, read("github"));
    FORMATS.map(|it| (it, read(it))).into_iter().chain([("stderr", output.stderr)]).collect()
});

#[test]
fn no_secret_or_host_reaches_any_format() {
    for (format, report) in &*REPORTS {
        assert!(*format == "stderr" || report.contains("acks: all"), "{format} has no diff");
        for private in PRIVATE {
            assert!(!report.contains(private), "{private} is in {format}:\n{report}");
        }
    }
}

#[test]
fn an_output_that_cannot_be_written_is_refused() {
    let folder = repository(&[]);
    for (flags, words) in [
        ("--output sarif", "FORMAT=FILE"),
        ("--output sarif=", "FORMAT=FILE"),
        ("--output xml=a", "markdown"),
        ("--output sarif=missing/a", "missing/a: "),
        ("--output sarif=a --fix", "cannot be used with"),
        ("--format sarif --fix", "--fix"),
    ] {
        let output = highwater_in(folder.path(), &format!("check . --faults 0 {flags}"), "");
        assert!(output.code == 2 && output.stderr.contains(words), "{flags}: {}", output.stderr);
    }
}
