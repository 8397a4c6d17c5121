//! The line under the verdict: what the run is waiting for, what would have helped, or what to try.

use highwater_explain::{Tone, Wait, record_name};
use highwater_history::RecordSource;
use highwater_scenario::{Acks, Action, BrokerId, Outage, Owner, ProducerId, Span};

use super::limit;
use crate::playground::model::command::Command;
use crate::playground::model::edit::{Edit, Reach};
use crate::playground::model::editing::sent_by;
use crate::playground::model::fields::Field;
use crate::playground::model::knob::{Key, knobs};
use crate::playground::model::picture::Picture;
use crate::playground::model::player::Player;
use crate::playground::model::state::State;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub tone: Tone,
    /// Backticks mark code.
    pub text: String,
    pub button: Option<(&'static str, Command)>,
}

impl Hint {
    fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, text: text.into(), button: None }
    }

    fn with(self, button: Option<(&'static str, Command)>) -> Self {
        Self { button, ..self }
    }
}

/// Why the run seems to stand still, or to ignore a change.
pub fn explanation(player: &Player, state: &State, wait: Option<Wait>) -> Option<Hint> {
    if let Some(warning) = limit::warning(player) {
        return Some(Hint::new(Tone::Warning, warning));
    }
    if let Some(Wait { sentence, until }) = wait {
        let skip = until.map(|until| ("Skip the wait", Command::Seek(until)));
        return Some(Hint::new(Tone::Warning, sentence).with(skip));
    }
    let (owner, key) = state.ui.moved.filter(|_| player.is_unchanged())?;
    let setup = &state.document.main;
    let knob = knobs(&setup.scenario, &setup.plan, owner).into_iter().find(|it| it.key == key)?;
    let text = format!("`{}` makes no difference to this run. {}", knob.label, knob.help);
    Some(Hint::new(Tone::Neutral, text))
}

/// What to try next.
pub fn suggestion(player: &Player, state: &State, picture: &Picture) -> Hint {
    // Luck comes before a fix for some lesser harm, or `acks=1` would seem to lose nothing.
    if let Some(hint) = following(state).or_else(|| lucky_crash(player, state, picture)) {
        hint
    } else if let Some(fix) = player.reruns.headline.as_ref().and_then(|it| it.fix.as_ref()) {
        let compare = ("Compare side by side", Command::Compare(Some(fix.scenario.clone())));
        Hint::new(Tone::Good, format!("With `{}`: {}", fix.label, fix.effect)).with(Some(compare))
    } else if let Some(leader) = leader_to_crash(state, picture) {
        let text = format!("Try it: crash Broker {}, the leader, and watch its log.", leader.0);
        Hint::new(Tone::Good, text)
    } else if player.has_ended(state) {
        Hint::new(Tone::Neutral, "The run has ended. Replay it, or make it longer.")
    } else {
        let text = "Move a control to replay the same faults, or click a record for its story.";
        Hint::new(Tone::Neutral, text)
    }
}

/// While a record that was sent by hand is selected among its producer's others.
fn following(state: &State) -> Option<Hint> {
    let (setup, record) = (&state.document.main, state.ui.selected_record()?);
    let RecordSource::Producer(id) = record.source else { return None };
    let mut by_hand = (0..setup.scenario.events.len()).flat_map(|event| sent_by(setup, event));
    let is_among_others = setup.scenario.producers[id.index()].count != Some(0);
    (is_among_others && by_hand.any(|sent| sent == record)).then(|| {
        let (owner, key) = (Owner::Producer(id.index()), Key::Field(Field::Rate));
        let silence = Edit::Set { owner, reach: Reach::Owner, key, value: "0".into() };
        let name = record_name(&setup.plan, record);
        Hint::new(Tone::Good, format!("You sent {name}. It is outlined wherever it goes."))
            .with(Some(("Follow it alone", Command::Edit(silence))))
    })
}

/// Until the first fault, the broker that the page invites the user to crash.
pub fn leader_to_crash(state: &State, picture: &Picture) -> Option<BrokerId> {
    let mut actions = state.scenario().events.iter().map(|event| &event.action);
    let is_calm = actions.all(|action| matches!(action, Action::Send { .. }));
    picture.user_partitions().next()?.state.leader.filter(|_| is_calm)
}

/// If the one fault so far killed a leader that acknowledged alone, and it is over with no loss.
fn lucky_crash(player: &Player, state: &State, picture: &Picture) -> Option<Hint> {
    let scenario = state.scenario();
    let ([event], [producer]) = (&scenario.events[..], &scenario.producers[..]) else {
        return None;
    };
    let (view, report) = (picture.user_partitions().next()?, &picture.judgement.report);
    // Before the first acknowledgement, or after the last record, there was nothing to lose.
    let mut before = player.main.timeline.series().iter().take_while(|it| it.at <= event.at);
    let was_at_risk = before.any(|sample| sample.ack_latency.is_some())
        && Some(event.at) <= picture.plan.producers[0].last_due();
    let was_lucky = event.action == Action::Down(Outage::Crash)
        && was_at_risk
        && picture.config.producer(ProducerId(0)).acks() == Acks::One
        && view.state.leader.is_some_and(|leader| leader != view.replicas[0].broker)
        && report.lost == 0;
    // Where records are further apart than a follower's fetch takes, surviving is the rule.
    let (gap, fetch) = (producer.rate.time_of(1), picture.plan.longest_hop());
    let later = Edit::MoveEvent(0, event.at + gap.max(Span::millis(1)));
    let said = |words| format!("This time the new leader had every acknowledged record. {words}");
    was_lucky.then(|| match producer.count != Some(0) && gap < fetch {
        true => Hint::new(Tone::Neutral, said("That was luck."))
            .with(Some(("Crash a moment later", Command::Edit(later)))),
        false => Hint::new(
            Tone::Neutral,
            said("`acks=1` does not promise that: try more records a second."),
        ),
    })
}
