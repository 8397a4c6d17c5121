//! The charts' series as a table, to lay beside the graphs of a real cluster.

use highwater_replay::Sample;
use highwater_scenario::Plan;

/// One row for each sample. A user's name never begins a cell, so none is taken for a formula.
pub fn csv(plan: &Plan, series: &[Sample]) -> String {
    let mut header = vec!["seconds".to_owned()];
    header.extend(plan.starts_at.map(|_| "clock".to_owned()));
    header.extend(["smallest_isr", "ack_latency_ms"].map(String::from));
    let lag = |name: &str| format!("\"lag {}\"", name.replace('"', "\"\""));
    header.extend(plan.groups.iter().map(|group| lag(&group.name)));
    let rows = series.iter().map(|sample| {
        let mut row = vec![thousandths(sample.at.0 / 1_000)];
        row.extend(plan.starts_at.map(|start| start.after(sample.at).to_string()));
        row.push(sample.isr.to_string());
        row.push(sample.ack_latency.map_or(String::new(), |latency| thousandths(latency.0)));
        row.extend(sample.lag.iter().map(u64::to_string));
        row
    });
    [header].into_iter().chain(rows).map(|row| row.join(",") + "\n").collect()
}

fn thousandths(count: u64) -> String {
    format!("{}.{:03}", count / 1_000, count % 1_000)
}
