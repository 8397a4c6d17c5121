//! Gives the records of `send` events their places among those of each producer's schedule.

use crate::error::ErrorPath;
use crate::plan::{Send, Target};
use crate::{Action, Error, Node, Plan, Scenario, limits};

pub(super) fn add(scenario: &Scenario, plan: &mut Plan) -> Result<(), Error> {
    let mut total: u64 = plan.producers.iter().map(|producer| u64::from(producer.count)).sum();
    for place in 0..plan.events.len() {
        let planned = &plan.events[place];
        let (event, at) = (planned.source, planned.at);
        let (Action::Send { count, key, tombstone }, &[Target::Node(Node::Producer(id))]) =
            (&scenario.events[event as usize].action, &planned.targets[..])
        else {
            continue;
        };
        total += u64::from(*count);
        let remedy = "Lower this `count`, or a producer's `rate` or `count`.".to_owned();
        let within_limit = limits::RECORDS.check(total).map_err(|error| Error { remedy, ..error });
        within_limit.under("count").at("events", event as usize)?;

        let key = key.as_deref().map(|text| plan.give_key(text));
        let producer = &mut plan.producers[id.index()];
        // An event goes before anything else at its instant, the schedule included.
        let after_scheduled = producer.scheduled_before(at);
        let first = after_scheduled + producer.sends.last().map_or(0, Send::by_hand);
        producer.sends.push(Send {
            event,
            at,
            records: first..first + count,
            after_scheduled,
            key,
            tombstone: *tombstone,
        });
    }
    Ok(())
}
