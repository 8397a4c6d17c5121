//! The settings at a moment of the run, once the `set` events before it have had their say.

use highwater_scenario::{Action, BrokerId, Instant, Owner, Plan, Scenario, Target};

use super::document::Setup;

/// The scenario as if the `set` events in force at `now` had been there from the start. Given a
/// broker or a rack, the cluster's `config` is what that one runs with.
pub fn as_of(setup: &Setup, now: Instant, brokers: Option<&Target>) -> Scenario {
    let fired = setup.plan.events.iter().filter(|planned| planned.at <= now);
    let (own, shared): (Vec<_>, Vec<_>) = fired
        .map(|planned| &setup.scenario.events[planned.source as usize])
        .filter(|event| event.lasts.is_none_or(|lasts| now < event.at + lasts))
        .partition(|event| matches!(event.target, Some(Target::Broker(_) | Target::Rack(_))));
    let own = own.into_iter().filter(|event| {
        event.target.as_ref().zip(brokers).is_some_and(|(aim, it)| covers(&setup.plan, aim, it))
    });
    let mut scenario = Scenario::clone(&setup.scenario);
    // A broker's own setting beats the cluster's, whichever came first.
    for event in shared.into_iter().chain(own) {
        if let (Action::Set(set), Some(owner)) =
            (&event.action, scenario.owner_of(event.target.as_ref()))
        {
            set.config.iter().for_each(|(name, value)| scenario.config_mut(owner).set(name, value));
            match (owner, set.rate, set.processing) {
                (Owner::Producer(index), Some(rate), _) => scenario.producers[index].rate = rate,
                (Owner::Consumer(index), _, Some(time)) => {
                    scenario.consumers[index].processing = time;
                }
                _ => {}
            }
        }
    }
    scenario
}

fn covers(plan: &Plan, outer: &Target, inner: &Target) -> bool {
    plan.broker_ids().all(|id| includes(plan, outer, id) || !includes(plan, inner, id))
}

fn includes(plan: &Plan, target: &Target, broker: BrokerId) -> bool {
    match target {
        Target::Rack(name) => plan.brokers_in(name).any(|id| id == broker),
        other => *other == Target::Broker(broker),
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use highwater_scenario::Span;

    use super::*;

    #[test]
    fn a_brokers_own_setting_is_its_alone_and_beats_the_clusters() {
        let text = "
            cluster.racks = ['a', 'a', 'b']
            events = [
              { at = '1s', do = 'set', target = 'rack:a', for = '3s', config.log.retention.ms = 10 },
              { at = '2s', do = 'set', target = 'broker:2', config.log.retention.ms = 20 },
              { at = '3s', do = 'set', config.log.retention.ms = 30 },
            ]";
        let setup = Setup::new(Rc::new(Scenario::parse(text).unwrap())).unwrap();
        let broker = |id| Some(Target::Broker(BrokerId(id)));
        let views = [None, Some(Target::Rack("a".into())), broker(1), broker(2), broker(3)];
        let at = |seconds| {
            views.each_ref().map(|view| {
                let scenario = as_of(&setup, Instant::ZERO + Span::seconds(seconds), view.as_ref());
                scenario.cluster.config.get("log.retention.ms").unwrap_or("-").to_owned()
            })
        };
        assert_eq!(at(0), ["-", "-", "-", "-", "-"]);
        assert_eq!(at(2), ["-", "10", "10", "20", "-"]);
        assert_eq!(at(3), ["30", "10", "10", "20", "30"]);
        assert_eq!(at(4), ["30", "30", "30", "20", "30"]);
    }
}
