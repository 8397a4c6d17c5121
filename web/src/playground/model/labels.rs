//! Short labels that only the page needs. Sentences about a run come from `highwater_explain`.

use highwater_explain::plural;
use highwater_history::{RecordId, Source};
use highwater_scenario::{Action, BrokerId, Event, Instant, LinkFault, Outage, Plan, Target};

pub fn broker_list(brokers: &[BrokerId]) -> String {
    let ids: Vec<String> = brokers.iter().map(|broker| broker.0.to_string()).collect();
    if ids.is_empty() { "empty".into() } else { ids.join(", ") }
}

/// What fits in a cell: the record's number, after a letter for its sender if there are several.
pub fn record_label(plan: &Plan, record: RecordId) -> String {
    let number = record.index;
    let sender = match record.source {
        Source::Producer(_) if plan.producers.len() == 1 => return number.to_string(),
        Source::Producer(id) => id.index(),
        Source::Consumer(id) => plan.producers.len() + id.index(),
    };
    format!("{}{number}", char::from(b'a' + (sender % 26) as u8))
}

/// As a stopwatch shows it: `01:02.5`, or `3 d 04:05:06` in a long run.
pub fn clock(at: Instant) -> String {
    let seconds = at.0 / 1_000_000;
    let (minutes, hours) = (seconds / 60, seconds / 3600);
    match hours {
        0 => format!("{minutes:02}:{:02}.{}", seconds % 60, at.0 / 100_000 % 10),
        1..24 => format!("{hours}:{:02}:{:02}", minutes % 60, seconds % 60),
        _ => format!("{} d {:02}:{:02}", hours / 24, hours % 24, minutes % 60),
    }
}

/// To the millisecond, for a picture that is slowed down: `01:02.590`.
pub fn fine_clock(at: Instant) -> String {
    match at.0 < 3_600_000_000 {
        true => format!("{}{:02}", clock(at), at.0 / 1_000 % 100),
        false => clock(at),
    }
}

pub fn target_name(target: &Target) -> String {
    match target {
        Target::Broker(id) => format!("Broker {}", id.0),
        Target::Rack(name) => format!("Rack {name}"),
        Target::Controller => "Controller".into(),
        Target::Producer(name) | Target::Consumer(name) | Target::Topic(name) => name.clone(),
        Target::Leader { topic, partition } => format!("Leader of {topic}/{partition}"),
        Target::Coordinator { group: name } | Target::TransactionCoordinator { id: name } => {
            format!("Coordinator of {name}")
        }
    }
}

/// A pin's label, such as "Broker 1 crashes".
pub fn event_label(event: &Event) -> String {
    let subject = event.target.as_ref().map_or("Everything".into(), target_name);
    let verb = match &event.action {
        Action::Down(Outage::Crash) => "crashes",
        Action::Down(Outage::Stop) => "stops",
        Action::Down(Outage::PowerOff) => "loses power",
        Action::Down(Outage::Wipe) => "loses its disk",
        Action::Start => "starts",
        Action::Pause => "pauses",
        Action::Resume => "resumes",
        Action::Link(LinkFault::Cut) => "cut off",
        Action::Link(LinkFault::DropReplies) => "replies held",
        Action::Link(LinkFault::Slow { .. }) => "slowed",
        Action::Heal => "healed",
        Action::Poison => "poisoned",
        Action::Elect { unclean: false } => "elects preferred leaders",
        Action::Elect { unclean: true } => "elects uncleanly",
        Action::Send { count, .. } => {
            return format!("{subject} sends {}", plural((*count).into(), "record"));
        }
        Action::AddPartitions { to } => return format!("{subject} grows to {to} partitions"),
        Action::Set(settings) => {
            let pairs: Vec<String> =
                settings.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
            return match event.target {
                Some(Target::Broker(_) | Target::Rack(_)) => {
                    format!("{subject}: {}", pairs.join(", "))
                }
                _ => pairs.join(", "),
            };
        }
    };
    format!("{subject} {verb}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_drops_detail_as_a_run_gets_long() {
        let shown =
            [62_590_000, 3_725_000_000, 273_900_000_000].map(|micros| clock(Instant(micros)));
        assert_eq!(shown, ["01:02.5", "1:02:05", "3 d 04:05"]);
        assert_eq!(fine_clock(Instant(62_509_000)), "01:02.509");
    }
}
