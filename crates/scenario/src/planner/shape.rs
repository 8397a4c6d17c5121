//! What an event may carry, and what each action may be aimed at.

use super::checks::check_time;
use crate::error::{ErrorPath, refuse};
use crate::{Action, Changes, Error, Event, LinkFault, Span, Target, limits};

pub(super) fn check(event: &Event) -> Result<(), Error> {
    let Event { action, target, peers, lasts, at, note } = event;
    let name = action.name();
    check_time(Span(at.0), "at")?;
    check_time(lasts.unwrap_or_default(), "for")?;
    limits::TEXT_BYTES.check_len(note.as_ref().map_or(0, String::len)).under("note")?;
    check_arguments(action, target.as_ref())?;
    limits::PEERS.check_len(peers.len()).under("peers")?;
    let cause = format!("`{name}` cannot be undone");
    let remedy = match action {
        Action::Roll(_) => "Write `down` for how long each broker stays down.",
        _ => "Remove `for`.",
    };
    refuse(lasts.is_some() && !action.can_last(), "for", &cause, remedy)?;
    let cause = format!("`{name}` has no other side");
    refuse(
        !peers.is_empty() && !matches!(action, Action::Link(_)),
        "peers",
        &cause,
        "Remove `peers`.",
    )?;
    use Target::*;
    let (fits, remedy) = match (action, target) {
        (Action::Set(_), target) => (
            matches!(
                target,
                None | Some(Broker(_) | Rack(_) | Topic(_) | Producer(_) | Consumer(_))
            ),
            "Name a broker, a rack, a topic or a client, or nothing for every broker.",
        ),
        (Action::AddPartitions { .. } | Action::Elect { .. } | Action::Reassign { .. }, target) => {
            (matches!(target, Some(Topic(_))), "Name a topic, such as `topic:orders`.")
        }
        (Action::Poison, target) => {
            (matches!(target, Some(Consumer(_))), "Name a consumer, as `consumer:NAME`.")
        }
        (Action::Send { .. }, target) => {
            (matches!(target, Some(Producer(_))), "Name a producer, as `producer:NAME`.")
        }
        (Action::Roll(_), target) => (
            matches!(target, None | Some(Broker(_) | Rack(_))),
            "Name a rack or a broker, or nothing for every broker.",
        ),
        (Action::FillDisk, target) => (
            matches!(
                target,
                Some(
                    Broker(_)
                        | Rack(_)
                        | Leader { .. }
                        | Coordinator { .. }
                        | TransactionCoordinator { .. }
                )
            ),
            "Name a broker, a rack, a leader or a coordinator.",
        ),
        (Action::Note, target) => (target.is_none(), "Remove `target`."),
        (Action::Start | Action::Resume | Action::Heal, None) => (true, ""),
        (_, None | Some(Topic(_))) => (false, NAME_A_NODE),
        _ => (true, ""),
    };
    let cause = match target {
        Some(_) => format!("`{name}` does not apply to this target"),
        None => format!("`{name}` needs a `target`"),
    };
    refuse(!fits, "target", &cause, remedy)
}

fn check_arguments(action: &Action, target: Option<&Target>) -> Result<(), Error> {
    match action {
        Action::Link(LinkFault::Slow { by }) => check_time(*by, "by"),
        Action::Send { count, key, tombstone } => {
            refuse(*count == 0, "count", "`send` sends nothing", "Write 1 or more.")?;
            let remedy = "Give the `key` that it deletes.";
            refuse(*tombstone && key.is_none(), "tombstone", "a tombstone has no key", remedy)?;
            limits::TEXT_BYTES.check_len(key.as_ref().map_or(0, String::len)).under("key")
        }
        Action::Roll(roll) => check_time(roll.gap, "gap").and(check_time(roll.down, "down")),
        Action::Set(set @ Changes { rate, processing, .. }) => {
            let remedy = "Give the settings in `config`, a `rate` or a `processing` time.";
            refuse(*set == Changes::default(), "config", "`set` changes nothing", remedy)?;
            refuse(
                rate.is_some() && !matches!(target, Some(Target::Producer(_))),
                "rate",
                "only a producer has a rate",
                "Name one in `target`, as `producer:NAME`.",
            )?;
            refuse(
                processing.is_some() && !matches!(target, Some(Target::Consumer(_))),
                "processing",
                "only a consumer has a processing time",
                "Name one in `target`, as `consumer:NAME`.",
            )?;
            check_time(processing.unwrap_or_default(), "processing")
        }
        _ => Ok(()),
    }
}

pub(super) const NAME_A_NODE: &str =
    "Name a broker, a rack, a leader, a coordinator, the controller or a client.";
