//! What the page says of a run that stopped at a limit.

use highwater_explain::{Tone, Verdict};
use highwater_replay::OverBudget;
use highwater_scenario::Plan;

use crate::playground::model::labels::clock;
use crate::playground::model::player::Player;

/// For the last picture of such a run, where a good verdict would pass for an all-clear.
pub fn verdict(plan: &Plan, over: OverBudget, until_then: &Verdict) -> Verdict {
    let mut detail =
        format!("It stopped at {}, because {}", clock(plan.starts_at, over.reached), over.reason());
    if until_then.tone == Tone::Bad {
        detail += &format!(" Until then: {}", until_then.headline);
    }
    let tone = if until_then.tone == Tone::Bad { Tone::Bad } else { Tone::Warning };
    Verdict { tone, headline: "The run stopped at a limit.".into(), detail }
}

/// For wherever the playhead is.
pub fn warning(player: &Player) -> Option<String> {
    let runs = match &player.baseline {
        Some(baseline) => vec![("Run B", &player.main), ("Run A", baseline)],
        None => vec![("The run", &player.main)],
    };
    runs.into_iter().find_map(|(name, side)| {
        let over = side.timeline.over_budget()?;
        Some(match side.timeline.current().over_budget() {
            // The verdict gives the reason.
            Some(_) => {
                format!("{name} can be played up to there. Your scenario is as you left it.")
            }
            None => format!(
                "{name} stops at {}, because {}",
                clock(side.setup.plan.starts_at, over.reached),
                over.reason()
            ),
        })
    })
}
