//! How far a rolling restart has come, and what it waits for.

use highwater_explain::{self as explain, Tone};
use highwater_scenario::plan::Action;
use highwater_sim::view::RollStage;

use super::{Band, Body};
use crate::playground::model::picture::Picture;

/// Of the first roll that is under way, or else the latest, or else the next.
pub fn band(picture: &Picture) -> Option<Band> {
    let (plan, roll) = (&picture.plan, picture.snapshot.rolls.first());
    let mut events = plan.events.iter().filter(|it| matches!(it.action, Action::Roll { .. }));
    let event = match roll {
        Some(roll) => events.find(|it| it.source == roll.event)?,
        None => events.clone().rfind(|it| it.at <= picture.now).or_else(|| events.next())?,
    };
    let all = event.targets.len();
    let (left, statement) = match roll {
        Some(roll) => {
            let name = format!("Broker {}", roll.brokers[0].0);
            let words = match roll.stage {
                RollStage::Gap => format!("It rests before it turns to {name}."),
                RollStage::Absent => format!("It waits until {name} is running."),
                RollStage::Stopping => format!("It waits for {name} to hand over and exit."),
                RollStage::Down => format!("{name} is down, and will be started again."),
                RollStage::Starting => format!("It waits for {name} to start."),
                RollStage::CatchingUp => format!("It waits until {name} is back in sync."),
            };
            (roll.brokers.len(), (Tone::Warning, words))
        }
        None if event.at <= picture.now => (0, (Tone::Good, "It has finished.".into())),
        None => {
            (all, (Tone::Neutral, format!("It begins at {}.", explain::moment(plan, event.at))))
        }
    };
    Some(Band {
        title: "Rolling restart".into(),
        term: "rolling restart",
        remark: Some((Tone::Neutral, format!("{} of {all} done", all.saturating_sub(left)))),
        body: Body::Words(vec![statement]),
    })
}
