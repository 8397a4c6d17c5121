//! The parts of an event that its pin can edit: what each shows, and how a typed one is read.

use highwater_scenario::{
    Action, BrokerId, Changes, Error, Event, Instant, LinkFault, Roll, Scenario, Span,
};

use super::fields::whole;
use super::labels::broker_list;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventPart {
    At,
    For,
    /// A delay's `by`, the `to` of added partitions, or the `count` of records sent.
    Amount,
    Key,
    Rate,
    Processing,
    Wait,
    Gap,
    Down,
    Wipe,
    Replicas,
    Note,
}

/// One line of the form.
pub struct Entry {
    pub part: EventPart,
    pub label: &'static str,
    pub value: String,
    /// What an empty value means.
    pub placeholder: Option<&'static str>,
    /// Each value with its name. With none, the value is typed.
    pub choices: &'static [(&'static str, &'static str)],
}

pub fn entries(scenario: &Scenario, event: &Event) -> Vec<Entry> {
    use EventPart::*;
    let entry = |part, label, value: &dyn ToString| {
        let (placeholder, choices): (_, &[_]) = match part {
            For => (Some("until undone"), &[]),
            Key => (Some("the next in turn"), &[]),
            Wait => (None, &[("in_sync", "is back in sync"), ("started", "has started")]),
            Wipe => (None, &[("", "if disks are ephemeral"), ("true", "yes"), ("false", "no")]),
            _ => (None, &[]),
        };
        Entry { part, label, value: value.to_string(), placeholder, choices }
    };
    let mut entries = vec![entry(At, "At", &scenario.write_time(event.at))];
    entries.extend(event.action.can_last().then(|| entry(For, "For", &or_empty(event.lasts))));
    match &event.action {
        Action::Link(LinkFault::Slow { by }) => entries.push(entry(Amount, "By", by)),
        Action::AddPartitions { to } => entries.push(entry(Amount, "To", to)),
        Action::Send { count, key, .. } => entries
            .extend([entry(Amount, "Records", count), entry(Key, "Key", &or_empty(key.as_ref()))]),
        Action::Set(Changes { rate, processing, .. }) => {
            entries.extend(rate.map(|rate| entry(Rate, "Records a second", &rate)));
            entries.extend(processing.map(|time| entry(Processing, "Time per record", &time)));
        }
        Action::Roll(Roll { wait, gap, down, wipe }) => entries.extend([
            entry(Down, "Down for", down),
            entry(Wait, "Wait until it", wait),
            entry(Gap, "Then rest for", gap),
            entry(Wipe, "Wipe its disk", &or_empty(*wipe)),
        ]),
        Action::Reassign { assignment } => {
            let lists: Vec<String> = assignment.iter().map(|it| broker_list(it)).collect();
            entries.push(entry(Replicas, "Replicas", &lists.join("; ")));
        }
        _ => {}
    }
    entries.push(entry(Note, "Note", &or_empty(event.note.as_ref())));
    entries
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}

/// `scenario` says how a time is read.
pub fn change(
    scenario: &Scenario,
    event: &mut Event,
    part: EventPart,
    text: &str,
) -> Result<(), Error> {
    use EventPart::*;
    let text = text.trim_ascii();
    let given = Some(text).filter(|text| !text.is_empty());
    match (part, &mut event.action) {
        (At, _) if scenario.starts_at.is_some() && text.contains(':') => {
            event.at = scenario.read_time(text)?;
        }
        (At, _) => event.at = Instant::ZERO + typed_time(text)?,
        (For, _) => event.lasts = given.map(typed_time).transpose()?,
        (Note, _) => event.note = given.map(Into::into),
        (Amount, Action::Link(LinkFault::Slow { by })) => *by = typed_time(text)?,
        (Amount, Action::AddPartitions { to }) => *to = whole(text)?,
        (Amount, Action::Send { count, .. }) => *count = whole(text)?,
        (Key, Action::Send { key, .. }) => *key = given.map(Into::into),
        (Rate, Action::Set(set)) => set.rate = Some(text.parse()?),
        (Processing, Action::Set(set)) => set.processing = Some(typed_time(text)?),
        (Wait, Action::Roll(roll)) => roll.wait = text.parse()?,
        (Gap, Action::Roll(roll)) => roll.gap = typed_time(text)?,
        (Down, Action::Roll(roll)) => roll.down = typed_time(text)?,
        (Wipe, Action::Roll(roll)) => roll.wipe = given.map(|text| text == "true"),
        (Replicas, Action::Reassign { assignment }) => *assignment = typed_assignment(text)?,
        _ => {}
    }
    Ok(())
}

fn typed_assignment(text: &str) -> Result<Vec<Vec<BrokerId>>, Error> {
    let replicas = |list: &str| -> Option<Vec<BrokerId>> {
        let ids = list.split([',', ' ']).filter(|id| !id.is_empty());
        ids.map(|id| whole(id).ok().map(BrokerId)).collect()
    };
    text.split_terminator(';').map(replicas).collect::<Option<_>>().ok_or_else(|| {
        let remedy = "List each partition's brokers, with `;` between partitions: `1, 2; 2, 3`.";
        Error::new(format!("“{text}” is not a list of replicas"), remedy)
    })
}

/// With a unit, in seconds, or as the timeline's clock shows it: `1.5 min`, `25`, `00:25.0`.
fn typed_time(text: &str) -> Result<Span, Error> {
    let compact =
        text.to_ascii_lowercase().replace(' ', "").replace("min", "m").replace("sec", "s");
    let as_clock = || {
        let mut units = ["s", "m", "h"].into_iter();
        let mut parts =
            compact.rsplit(':').map(|part| format!("{part}{}", units.next()?).parse().ok());
        parts.try_fold(Span::ZERO, |sum, part: Option<Span>| Some(sum + part?))
    };
    compact.parse().ok().or_else(as_clock).ok_or_else(|| {
        let remedy = "Write seconds (`25`), a clock time (`00:25.0`) or a unit (`500ms`).";
        Error::new(format!("“{text}” is not a time"), remedy)
    })
}
