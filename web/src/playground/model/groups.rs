//! A scenario's consumer groups, and names for what is added to it.

use highwater_scenario::scenario::Consumer;
use highwater_scenario::{Error, Owner, Scenario, Setting};

use super::library::written;

pub fn group_name(scenario: &Scenario, consumer: usize) -> &str {
    scenario.name_in(Owner::Consumer(consumer), Setting::GroupId).unwrap_or_default()
}

/// The consumers that share this one's group, itself included.
pub fn members(scenario: &Scenario, consumer: usize) -> Vec<usize> {
    let group = group_name(scenario, consumer);
    (0..scenario.consumers.len()).filter(|other| group_name(scenario, *other) == group).collect()
}

pub fn resize_group(scenario: &mut Scenario, consumer: usize, size: usize) -> Result<(), Error> {
    if size == 0 {
        return Err(Error::new("a group needs a member", "Remove the last one from its menu."));
    }
    let members = members(scenario, consumer);
    for &extra in members.iter().skip(size).rev() {
        scenario.consumers.remove(extra);
    }
    for _ in members.len()..size {
        let name = unused_name(scenario, group_name(scenario, consumer));
        let copy = Consumer { name: name.clone(), ..scenario.consumers[consumer].clone() };
        let index = scenario.consumers.len();
        scenario.consumers.push(copy);
        // Two members with one identity would fence each other.
        for (owner, identity) in [
            (Owner::Consumer(index), Setting::GroupInstanceId),
            (Owner::Output(index), Setting::TransactionalId),
        ] {
            if written(scenario, owner, identity).is_some() {
                scenario.set(owner, identity, Some(&name));
            }
        }
    }
    Ok(())
}

/// `stem-N`, for the lowest N that names no topic, client or group.
pub fn unused_name(scenario: &Scenario, stem: &str) -> String {
    let is_used = |name: &String| {
        scenario.topics.iter().any(|topic| topic.name == *name)
            || scenario.producers.iter().any(|producer| producer.name == *name)
            || (scenario.consumers.iter().enumerate()).any(|(index, consumer)| {
                consumer.name == *name || group_name(scenario, index) == name
            })
    };
    (1..).map(|number| format!("{stem}-{number}")).find(|name| !is_used(name)).unwrap_or_default()
}
