//! What `--seeds` adds to the report, as text and as JSON.

use highwater_audit::Count;
use highwater_audit::tree::Value;
use highwater_explain as explain;
use highwater_replay::{GroupRanges, OverBudget, Range, Spread};
use highwater_scenario::{Plan, Span};

use super::text::{HEADLINE_COUNTS, section};

/// A figure's name in the report, and its range.
type Figure = (&'static str, Option<Range>);

pub fn text(plan: &Plan, spread: &Spread) -> String {
    let (verdict, runs) = (explain::spread_verdict(plan, spread), spread.runs());
    let mut lines = vec![format!("{} {}", verdict.headline, verdict.detail).trim_end().to_owned()];
    lines.extend(explain::spread_harms(spread, plan.seed));
    if let Some((best, worst)) = spread.best().zip(spread.worst()).filter(|(a, b)| a != b) {
        lines.push(format!(
            "Replay the best run with `--seed {best}`, or the worst with `--seed {worst}`."
        ));
    }
    let title = match runs {
        1 => "Over 1 seed".to_owned(),
        _ => format!(
            "Over {} seeds, {} to {}",
            explain::number(runs),
            plan.seed,
            spread.seed(runs - 1)
        ),
    };
    format!("{}\n\n{}", section(&title, lines), section("Ranges", table(plan, spread)))
}

fn table(plan: &Plan, spread: &Spread) -> Vec<String> {
    let mut rows = vec![["", "least", "most", "runs above 0"].map(String::from)];
    let mut add = |name: String, range: Range, show: fn(u64) -> String| {
        rows.push([name, show(range.least), show(range.most), explain::number(range.above_zero)]);
    };
    let groups = plan.groups.iter().zip(&spread.groups);
    let groups = groups.map(|(spec, group)| (format!("{}: ", spec.name), of_group(group)));
    for (owner, figures) in [(String::new(), of_run(spread))].into_iter().chain(groups) {
        for (field, range) in figures {
            let count = Count::from_field(field);
            let is_headline = count.is_some_and(|count| HEADLINE_COUNTS.contains(&count));
            if let Some(range) = range.filter(|range| is_headline || range.most > 0) {
                add(
                    format!("{owner}{}", count.map_or(field, explain::count_label)),
                    range,
                    explain::number,
                );
            }
        }
    }
    for (label, (_, range)) in times(spread) {
        if let Some(range) = range {
            add(label.to_owned(), range, |micros| explain::span(Span(micros)));
        }
    }
    let [a, b, c, d] = [0, 1, 2, 3]
        .map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |[name, least, most, runs]: [String; 4]| {
        format!("{name:a$}  {least:>b$}  {most:>c$}  {runs:>d$}")
    };
    rows.into_iter().map(line).collect()
}

/// `unmet` has the seeds that missed an expectation.
pub fn tree(plan: &Plan, spread: &Spread, unmet: &[u64]) -> Value {
    let seed = |seed: Option<u64>| seed.map_or(Value::Null, Value::Number);
    let faulty = spread.ended.iter().filter(|run| run.broke_an_invariant);
    let groups = plan.groups.iter().zip(&spread.groups);
    let groups =
        groups.map(|(spec, group)| (&*spec.name, fields(of_group(group).into_iter().map(ranged))));
    let failed = ("failed_writes", spread.count(Count::Failed));
    let price = times(spread).map(|(_, figure)| figure).into_iter().chain([failed]).map(ranged);
    let ranges = of_run(spread).into_iter().map(ranged);
    fields([
        ("first", Value::Number(plan.seed)),
        ("runs", Value::Number(spread.runs())),
        ("ended", Value::Number(spread.ended.len() as u64)),
        ("harmed", Value::Number(spread.harmed())),
        ("best", seed(spread.best())),
        ("worst", seed(spread.worst())),
        ("stopped", Value::List(spread.stopped.iter().map(stop).collect())),
        ("unmet", Value::List(unmet.iter().copied().map(Value::Number).collect())),
        ("violated", Value::List(faulty.map(|run| Value::Number(run.seed)).collect())),
        ("ranges", fields(ranges.chain([("groups", fields(groups)), ("price", fields(price))]))),
    ])
}

fn stop(&(seed, over): &(u64, OverBudget)) -> Value {
    fields([
        ("seed", Value::Number(seed)),
        ("at_us", Value::Number(over.reached.0)),
        ("reason", Value::Text(over.reason())),
    ])
}

fn ranged((field, range): Figure) -> (&'static str, Value) {
    let tree = |Range { least, most, above_zero }| {
        let parts = [("min", least), ("max", most), ("runs_above_zero", above_zero)];
        fields(parts.map(|(name, number)| (name, Value::Number(number))))
    };
    (field, range.map_or(Value::Null, tree))
}

pub fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Table(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

fn of_run(spread: &Spread) -> Vec<Figure> {
    let counts = Count::ALL.into_iter().filter(|count| !count.is_per_group());
    counts.map(|count| (count.field(), spread.count(count))).collect()
}

fn of_group(group: &GroupRanges) -> Vec<Figure> {
    let counts = Count::ALL.into_iter().filter(|count| count.is_per_group());
    let counts = counts.map(|count| (count.field(), group.count(count)));
    counts.chain([("lag", group.lag), ("rebalances", group.rebalances)]).collect()
}

/// With their labels in the text.
fn times(spread: &Spread) -> [(&'static str, Figure); 4] {
    [
        ("median ack", ("ack_median_us", spread.latency(|price| price.ack_median))),
        ("p99 ack", ("ack_p99_us", spread.latency(|price| price.ack_p99))),
        ("slowest ack", ("ack_max_us", spread.latency(|price| price.ack_max))),
        ("unavailable", ("unavailable_us", spread.unavailable())),
    ]
}
