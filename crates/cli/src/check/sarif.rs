//! A check's report as a SARIF 2.1.0 log, in the subset that GitHub's code scanning reads.

use std::path::Path;

use highwater_check::{Waiver, name};
use highwater_import::Place;
use highwater_search::Guarantee;
use serde_json::{Value, json};

use super::notice::{self, Level, Notice, STALE, UNREAD, percent_encoded};
use super::{Checked, markdown, text};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub shows no more than these.
const MOST_PLACES: usize = 100;

const GUARANTEE_HELP: &str = "Highwater simulates these settings under failures. If the guarantee \
    is broken, the alert has the failure and any change that mends it. If it is not judged, the \
    alert has the lines for highwater.toml that settle it. To accept a finding, add an exception \
    with its reason to highwater.toml.";
const UNREAD_HELP: &str = "This file looks like Kafka's configuration and could not be read, so \
    the check may have missed something. Mend it, or add it to exclude in highwater.toml.";
const STALE_HELP: &str = "An exception, a rate or a line of the baseline matches nothing that the \
    check found. Correct or remove it, so that it cannot hide a later finding.";

pub fn report(checked: &Checked) -> Value {
    let guarantees = Guarantee::ALL.map(|it| (it.name(), promise(it), GUARANTEE_HELP));
    let others = [
        (UNREAD, "Every file of Kafka's configuration can be read", UNREAD_HELP),
        (STALE, "The gate names only what the check needs", STALE_HELP),
    ];
    let rules = [&guarantees[..], &others].concat();
    let result = |it: &Notice| result(it, rules.iter().position(|rule| rule.0 == it.rule));
    let rule = |&(id, title, help): &(&str, &str, &str)| {
        json!({
            "id": id,
            "name": id,
            "shortDescription": { "text": title },
            "fullDescription": { "text": format!("{title}.") },
            "help": { "text": help },
            "properties": { "tags": ["reliability", "kafka"] },
        })
    };
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Highwater",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(rule).collect::<Value>(),
            } },
            "invocations": [{ "executionSuccessful": true }],
            "results": notice::all(checked).iter().map(result).collect::<Value>(),
            "properties": {
                "headline": text::headline(checked.report),
                "ending": checked.ending.sentence,
            },
        }],
    })
}

fn promise(guarantee: Guarantee) -> &'static str {
    match guarantee {
        Guarantee::NoLoss => "No acknowledged record is lost",
        Guarantee::NoSkips => "No consumer skips a record",
        Guarantee::NoDuplicates => "No record is stored twice",
        Guarantee::InOrder => "Records stay in order",
        Guarantee::NoReprocessing => "No record is processed twice",
        Guarantee::NoSkipsOnError => "No record is skipped when its handler throws",
        Guarantee::ExactlyOnce => "Each input of a pipeline has one output",
        Guarantee::Available => "Writes and commits resume with any one node down",
        Guarantee::NoFailedWrites => "No write fails when one broker goes down",
        Guarantee::SurvivesZoneOutage => "Writes survive the loss of a zone",
        Guarantee::SurvivesRollingRestart => "Writes survive a rolling restart",
        Guarantee::SurvivesZoneOutageInRoll => "Writes survive the loss of a zone during a roll",
    }
}

fn result(notice: &Notice, rule: Option<usize>) -> Value {
    let lines: Vec<String> = notice.lines().iter().map(|it| without_links(it)).collect();
    let related = notice
        .places
        .iter()
        .enumerate()
        .take(MOST_PLACES)
        .skip(1)
        .map(|(id, place)| json!({ "id": id, "physicalLocation": location(place) }));
    let mut result = json!({
        "ruleId": notice.rule,
        "ruleIndex": rule,
        "level": match notice.level {
            Level::Fails => "error",
            Level::Warns => "warning",
            Level::Accepted => "note",
        },
        "message": {
            "text": without_placeholders(&lines.join("\n")),
            "markdown": without_placeholders(&markdown::notice(notice)),
        },
        "locations": [{ "physicalLocation": location(&notice.places[0]) }],
        "relatedLocations": related.collect::<Value>(),
        // GitHub's upload adds `primaryLocationLineHash`, and warns of any that is not its own.
        "partialFingerprints": { "highwater/v1": notice.fingerprint },
        "suppressions": notice.waiver.iter().map(suppression).collect::<Value>(),
    });
    if let Some(finding) = notice.finding {
        result["properties"] = json!({
            "outcome": name(&finding.verdict.outcome),
            "guarantees": finding.guarantees().map(Guarantee::name).collect::<Value>(),
            "diff": finding.diffs.iter().map(|it| it.text.as_str()).collect::<String>(),
            "settle": finding.settle,
        });
    }
    result
}

fn suppression(waiver: &Waiver) -> Value {
    json!({ "kind": "external", "justification": waiver.to_string() })
}

fn location(place: &Place) -> Value {
    let path = percent_encoded(&place.file, "/-._~");
    let uri = match Path::new(&place.file).is_absolute() {
        true => format!("file:///{}", path.trim_start_matches('/')),
        false => path,
    };
    json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": place.line.max(1) } })
}

/// Even a plain message has links, as `[words](address)`.
fn without_links(line: &str) -> String {
    match line.contains("](") {
        true => line.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]"),
        false => line.into(),
    }
}

/// `{0}` stands for an argument, so SARIF doubles a brace that is meant.
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
