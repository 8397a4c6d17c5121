//! Moves a random scenario's applications to other libraries and frameworks.

use highwater_scenario::{Client, Commit, Framework, OnError, Owner, Scenario, Setting, Span};

use crate::dice::Dice;

/// A move that the library refuses is left out.
pub fn mix(text: &str, seed: u64) -> String {
    let (mut scenario, mut dice) = (Scenario::parse(text).expect("it is valid"), Dice::new(!seed));
    let mut attempt = |scenario: &mut Scenario, change: &dyn Fn(&mut Scenario, &mut Dice)| {
        let mut changed = scenario.clone();
        change(&mut changed, &mut dice);
        if changed.plan().is_ok() {
            *scenario = changed;
        }
    };
    for index in 0..scenario.producers.len() {
        attempt(&mut scenario, &|it, dice| {
            let client = dice.pick(Client::ALL);
            it.switch_client(Owner::Producer(index), client);
            it.producers[index].client_version = Some(dice.pick(&client.versions()));
        });
    }
    for group in ["g0", "g1"] {
        let is_member =
            |it: &usize| scenario.name_in(Owner::Consumer(*it), Setting::GroupId) == Some(group);
        let members: Vec<_> = (0..scenario.consumers.len()).filter(is_member).collect();
        attempt(&mut scenario, &|it, dice| {
            let client = dice.pick(Client::ALL);
            for &index in &members {
                it.switch_client(Owner::Consumer(index), client);
                it.consumers[index].client_version = Some(dice.pick(&client.versions()));
            }
        });
        for index in members {
            attempt(&mut scenario, &|it, dice| drive(it, index, dice));
        }
    }
    scenario.to_toml()
}

fn drive(scenario: &mut Scenario, index: usize, dice: &mut Dice) {
    let it = &mut scenario.consumers[index];
    if it.client == Client::Java {
        it.framework = Some(dice.pick(Framework::ALL));
    }
    if it.commit != Some(Commit::Transaction) && dice.chance(60) {
        it.commit = dice.pick(&[None, None, Some(Commit::Periodic)]);
    }
    if dice.chance(40) {
        it.commit_interval = Some(Span::millis(dice.pick(&[0, 300, 20_000])));
    }
    if dice.chance(40) {
        (it.attempts, it.backoff) =
            (Some(dice.pick(&[2, 50])), Some(Span::millis(dice.pick(&[0, 400]))));
    }
    if dice.chance(40) {
        it.on_error = dice.pick(&[None, Some(OnError::DeadLetter)]);
    }
}
