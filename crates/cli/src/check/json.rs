//! A check's report as JSON, as `docs/check.md` describes it.

use highwater_check::{Finding, FlowReport, ProducerQueue, Remedy, Waiver};
use highwater_import::{Assumption, Diff, Environment, Place, ValueSource, Warning};
use highwater_scenario::{Owner, Span};
use highwater_search::{Drill, Fix, FixSetting, Guarantee, Outcome, Verdict};
use serde_json::{Map, Value, json};

use super::Checked;

pub fn report(checked: &Checked) -> Value {
    let Checked { system, report, .. } = checked;
    let estate = system.environments().first().map(|it| &it.estate);
    let mut guarantees = by_name(report.verdicts(), &report.required);
    // One guarantee may need changes in several topics.
    for verdict in report.verdicts().filter(|it| it.fix.is_some()) {
        let fixes = report
            .flows
            .iter()
            .rev()
            .filter_map(|flow| flow.verdict(verdict.guarantee)?.fix.as_ref());
        guarantees[verdict.guarantee.name()]["fix"] = by_scope(fixes.flat_map(|fix| &fix.settings));
    }
    for verdict in report.verdicts().filter(|it| it.guarantee.is_drill()) {
        measures(&mut guarantees[verdict.guarantee.name()], report.longest(verdict.guarantee));
    }
    let assumptions = estate.map_or(&[][..], |it| &it.assumptions);
    let guessed = assumptions.iter().filter(|it| matches!(it.source, ValueSource::Assumed(_)));
    let guessed: Vec<_> = guessed.map(|it| format!("{}={}", it.name, it.value)).collect();
    let assumed = (!guessed.is_empty())
        .then(|| format!("Assumed, and changed with --assume: {}.", guessed.join(", ")));
    json!({
        "kafka": report.kafka.to_string(),
        "runs": report.runs,
        "in_service": report.in_service,
        "guarantees": guarantees,
        "environments": system.environments().iter().filter(|it| !it.name.is_empty()).map(environment).collect::<Value>(),
        "unread": report.unread.iter().map(Warning::to_json).collect::<Value>(),
        "stale": report.stale.iter().map(Warning::to_json).collect::<Value>(),
        "flows": report.flows.iter().map(flow).collect::<Value>(),
        "findings": report.findings.iter().map(|it| finding(it, checked)).collect::<Value>(),
        "remedy": report.remedy.as_ref().map(remedy),
        "notes": assumed.iter().chain(&report.notes).collect::<Vec<_>>(),
        "assumptions": assumptions.iter().map(Assumption::to_json).collect::<Value>(),
        "warnings": estate.iter().flat_map(|it| &it.warnings).map(Warning::to_json).collect::<Value>(),
    })
}

fn by_name<'a>(verdicts: impl Iterator<Item = &'a Verdict>, required: &[Guarantee]) -> Value {
    Value::Object(
        verdicts.map(|it| (it.guarantee.name().to_owned(), verdict(it, required))).collect(),
    )
}

fn environment(environment: &Environment) -> Value {
    let Environment { name, at, is_development, inputs, estate, .. } = environment;
    json!({
        "name": name,
        "place": at.as_ref().map(place),
        "development": is_development,
        "kafka": estate.kafka().to_string(),
        "brokers": estate.brokers(),
        "files": inputs.iter().map(|it| it.name.as_str()).collect::<Value>(),
        "assumptions": estate.assumptions.iter().map(Assumption::to_json).collect::<Value>(),
        "warnings": estate.warnings.iter().map(Warning::to_json).collect::<Value>(),
    })
}

fn place(at: &Place) -> Value {
    json!({ "file": at.file, "line": at.line })
}

fn flow(flow: &FlowReport) -> Value {
    let mut guarantees = by_name(flow.verdicts.iter(), &flow.required);
    for (guarantee, waiver) in &flow.waivers {
        guarantees[guarantee.name()]["accepted"] = accepted(waiver);
    }
    json!({
        "environment": Some(&flow.environment.name).filter(|it| !it.is_empty()),
        "application": flow.application,
        "library": flow.library,
        "topic": flow.topic,
        "guarantees": guarantees,
        "producers": flow.queues.iter().map(producer).collect::<Value>(),
    })
}

fn accepted(waiver: &Waiver) -> Value {
    match waiver {
        Waiver::Exception(reason) => json!({ "by": "exception", "reason": reason }),
        Waiver::Baseline => json!({ "by": "baseline" }),
        Waiver::ReleaseLimit => json!({ "by": "release-limits" }),
    }
}

fn producer(producer: &ProducerQueue) -> Value {
    let queue = producer.queue.as_ref().ok();
    json!({
        "name": producer.name,
        "queued_seconds": queue.map(|it| seconds(it.healthy)),
        "queued_seconds_in_outage": queue.map(|it| seconds(it.in_outage)),
        "queue_grows_with_outage": queue.map(|it| it.grows),
        "records_per_second": queue.map(|it| it.rate.records as f64 / seconds(it.rate.per)),
        "summary": producer.summary(),
    })
}

fn seconds(time: Span) -> f64 {
    time.0 as f64 / 1e6
}

fn verdict(verdict: &Verdict, required: &[Guarantee]) -> Value {
    let mut fields = json!({
        "outcome": highwater_check::name(&verdict.outcome),
        "holds": verdict.holds(),
        "required": required.contains(&verdict.guarantee),
        "verdict": verdict.sentence,
    });
    if verdict.outcome == Outcome::NotJudged {
        fields["reason"] = json!(verdict.sentence);
    }
    if verdict.guarantee.is_drill() {
        let drill = verdict.drill.as_deref();
        measures(&mut fields, drill);
        fields["partition"] = json!(drill.and_then(|it| it.partition.as_ref()));
    }
    if let Some(counterexample) = verdict.counterexample() {
        let fix = verdict.fix.as_ref();
        fields["faults"] = json!(counterexample.faults());
        fields["steps"] = json!(counterexample.steps);
        fields["scenario"] = json!(counterexample.scenario.to_toml());
        fields["fix"] = json!(fix.map(|fix| by_scope(&fix.settings)));
        fields["fixed_scenario"] = json!(fix.map(|fix| fix.scenario.to_toml()));
        fields["price"] = json!(fix.map(price));
        fields["advice"] = json!(verdict.advice);
    }
    fields
}

fn measures(fields: &mut Value, drill: Option<&Drill>) {
    fields["downtime_seconds"] = json!(drill.map(|it| seconds(it.downtime)));
    fields["downtime_lasts_with_fault"] = json!(drill.map(|it| it.lasts_with_fault));
    fields["slowest_write_seconds"] = json!(drill.map(|it| seconds(it.slowest_write)));
}

fn finding(finding: &Finding, checked: &Checked) -> Value {
    let names = |all: &[Assumption]| all.iter().map(|it| it.name.clone()).collect::<Value>();
    json!({
        "title": finding.title(checked.report),
        "outcome": highwater_check::name(&finding.verdict.outcome),
        "guarantees": finding.guarantees().map(Guarantee::name).collect::<Value>(),
        "fails": finding.fails_gate(),
        "accepted": finding.waiver.as_ref().map(accepted),
        "sentence": finding.verdict.sentence,
        "size": finding.size,
        "link": finding.link(checked.base()),
        "settle": finding.settle,
        "flows": finding.flows,
        "places": finding.places.iter().map(place).collect::<Value>(),
        "rests_on": names(&finding.rests_on),
        "questions": names(&finding.questions),
        "diff": joined(&finding.diffs),
        "steps": finding.steps,
        "after": finding.after.as_ref().map(highwater_check::name),
    })
}

fn joined(diffs: &[Diff]) -> String {
    diffs.iter().map(|diff| diff.text.as_str()).collect()
}

fn remedy(remedy: &Remedy) -> Value {
    let after = remedy
        .verdicts()
        .map(|it| (it.guarantee.name().to_owned(), json!(highwater_check::name(&it.outcome))));
    json!({
        "diff": joined(&remedy.diffs),
        "steps": remedy.steps,
        "summary": remedy.summary(),
        "after": after.collect::<Map<_, _>>(),
    })
}

/// In the shape that `highwater import --json` gives settings.
fn by_scope<'a>(settings: impl IntoIterator<Item = &'a FixSetting>) -> Value {
    let mut scopes = json!({});
    for setting in settings {
        let scope = match (setting.owner, &setting.name) {
            _ if setting.is_in_application => &mut scopes["application"],
            _ if !setting.is_setting => &mut scopes["cluster"],
            (Owner::Topic(_), Some(name)) => &mut scopes["topics"][name],
            (owner, _) => &mut scopes[owner.scope().name()],
        };
        scope[setting.key] = json!(setting.value);
    }
    scopes
}

fn price(fix: &Fix) -> Value {
    let side = |index: usize| {
        json!({
            "without_faults": fix.calm[index].map(|it| it.tree()),
            "under_faults": fix.under_faults[index].map(|it| it.tree()),
            "available": fix.available[index],
        })
    };
    json!({ "summary": fix.price, "before": side(0), "after": side(1) })
}
