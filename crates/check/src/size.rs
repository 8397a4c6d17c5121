//! How many records a failure costs at the user's own rate, found by playing it again at that rate.

use std::collections::BTreeMap;
use std::rc::Rc;

use highwater_audit::Count;
use highwater_explain::{number, plural, span};
use highwater_replay::Run;
use highwater_scenario::{Instant, Rate, Scenario, Span};

use crate::{Gate, Report};

/// Keeps a run under a second. Faster traffic is played at the rate that fits.
const MOST_RECORDS: u64 = 600_000;
/// A counterexample has the shortest faults that do any harm, so they are also played this long.
const LONGER: Span = Span::seconds(30);
/// Harm that takes unlucky timing may need another seed at another rate.
const SEEDS: u64 = 4;

impl Report {
    /// Gives each finding its size at the gate's rate. It takes no search, so the rate can change.
    pub fn measure_sizes(&mut self, gate: &Gate) {
        let mut known = BTreeMap::new();
        for finding in &mut self.findings {
            let rate = finding.flows.iter().filter_map(|it| gate.rate(&self.flows[*it])).max();
            finding.size =
                finding.verdict.counterexample().zip(rate).and_then(|(failure, rate)| {
                    let size = known.entry((failure.scenario.to_toml(), rate));
                    size.or_insert_with(|| sentence(&failure.scenario, rate)).clone()
                });
        }
    }
}

/// None for a failure that is no count of records, such as downtime.
fn sentence(scenario: &Scenario, rate: u64) -> Option<String> {
    let count = Count::from_field(scenario.expect.first()?.path.last()?)?;
    let verb = match count {
        Count::Lost => "lost",
        Count::Skipped => "skipped",
        Count::Duplicated => "duplicated",
        Count::Reordered | Count::OutOfOrder => "reordered",
        Count::Reprocessed => "reprocessed",
        Count::Failed => "failed to write",
        _ => return None,
    };
    let longer = lengthened(scenario);
    let seconds = longer.as_ref().unwrap_or(scenario).duration.0.div_ceil(1_000_000);
    let played = rate.min(MOST_RECORDS / seconds.max(1)).max(1);
    let mut harms = (0..SEEDS).map(|step| {
        play(
            &Scenario { seed: scenario.seed.wrapping_add(step), ..scenario.clone() },
            played,
            count,
        )
    });
    let Some(harm) = harms.find(|it| *it != Some(0)).unwrap_or(Some(0)) else {
        return Some(format!("It could not be played at your {} records a second.", number(rate)));
    };
    let worse = longer.and_then(|it| play(&it, played, count)).filter(|it| *it > harm);
    let partitions = scenario.plan().ok()?.topics.first()?.assignment.len() as u64;
    let whose = if played == rate { "your " } else { "" };
    let mut sentence = format!(
        "Played at {whose}{} a second on {}, it {verb} {}",
        plural(played, "record"),
        plural(partitions, "partition"),
        plural(harm, "record"),
    );
    sentence += &worse
        .map_or(".".into(), |it| format!(", and {} with a fault of {}.", number(it), span(LONGER)));
    let most = worse.unwrap_or(harm);
    if most == 0 {
        sentence += &format!(
            " That was so on {SEEDS} seeds, but the harm takes unlucky timing, so it may still come."
        );
    } else if played < rate && !count.is_per_group() {
        let scaled = rounded(most * rate / played);
        sentence += &format!(
            " In proportion, your {} a second make that about {}.",
            number(rate),
            number(scaled)
        );
    } else if played < rate {
        sentence += &format!(" Your {} a second are too many to play.", number(rate));
    }
    Some(sentence)
}

/// To two digits.
fn rounded(value: u64) -> u64 {
    let unit = 10u64.pow(value.max(1).ilog10().saturating_sub(1));
    (value + unit / 2) / unit * unit
}

/// Only a lone fault is lengthened, since several must keep their timing.
fn lengthened(scenario: &Scenario) -> Option<Scenario> {
    let [fault] = &scenario.events[..] else { return None };
    let more = Span(LONGER.0.checked_sub(fault.lasts?.0)?);
    let mut longer = Scenario { duration: scenario.duration + more, ..scenario.clone() };
    longer.events[0].lasts = Some(LONGER);
    for producer in &mut longer.producers {
        let more = u32::try_from(producer.rate.due_before(more)).ok()?;
        producer.count = producer.count.map(|it| it.saturating_add(more));
    }
    Some(longer)
}

/// The producers share the rate, and write for as long as before.
fn play(scenario: &Scenario, rate: u64, count: Count) -> Option<u64> {
    let mut scenario = scenario.clone();
    let per = Span::seconds(scenario.producers.len() as u64);
    let end = Instant::ZERO + scenario.duration;
    for producer in &mut scenario.producers {
        let writes =
            producer.count.map_or(end - producer.start, |it| producer.rate.time_of(it.into()));
        producer.rate = Rate { records: rate, per };
        producer.count = u32::try_from(producer.rate.due_before(writes).max(1)).ok();
    }
    let report = Run::complete(Rc::new(scenario.plan().ok()?)).ok()?.report();
    let groups = report.groups.iter().map(|it| it.count(count));
    let harm = if count.is_per_group() { groups.max()? } else { report.count(count) };
    report.violations.is_empty().then_some(harm)
}
