//! What `set` events make of a producer's `rate` and a consumer's `processing`.

use crate::plan::Pace;
use crate::scenario::{Consumer, Producer};
use crate::{Action, Changes, Instant, Scenario, Span, Target};

/// The producer's schedule, from its start.
pub(super) fn schedule(scenario: &Scenario, producer: &Producer) -> Vec<Pace> {
    let mut paces = vec![Pace { from: producer.start, first: 0, rate: producer.rate }];
    let target = Target::Producer(producer.name.clone());
    for (at, rate) in changes(scenario, &target, producer.rate, |set| set.rate) {
        let last = paces[paces.len() - 1];
        paces.push(Pace { from: at.max(last.from), first: last.due_before(at), rate });
    }
    paces
}

pub(super) fn processing(scenario: &Scenario, consumer: &Consumer) -> Vec<(Instant, Span)> {
    let target = Target::Consumer(consumer.name.clone());
    changes(scenario, &target, consumer.processing, |set| set.processing)
}

/// Each new value, by time. Of the events that are in force, the last to have fired decides.
fn changes<T: Copy + PartialEq>(
    scenario: &Scenario,
    target: &Target,
    initial: T,
    pick: fn(&Changes) -> Option<T>,
) -> Vec<(Instant, T)> {
    let aimed = scenario.events.iter().filter(|event| event.target.as_ref() == Some(target));
    let mut spells: Vec<_> = aimed
        .filter_map(|event| {
            let Action::Set(set) = &event.action else { return None };
            Some((event.at..event.at + event.lasts.unwrap_or(Span::FOREVER), pick(set)?))
        })
        .collect();
    spells.sort_by_key(|(during, _)| during.start);
    let mut times: Vec<_> = spells.iter().flat_map(|(it, _)| [it.start, it.end]).collect();
    times.sort();
    let mut changes: Vec<(Instant, T)> = Vec::new();
    for at in times.into_iter().filter(|at| *at != Instant::NEVER) {
        let value = spells.iter().rfind(|it| it.0.contains(&at)).map_or(initial, |it| it.1);
        if value != changes.last().map_or(initial, |last| last.1) {
            changes.push((at, value));
        }
    }
    changes
}
