//! Spring Kafka's listener container, which polls and commits for the application.

use crate::CaveatKind::{CannotStart, Consumer};
use crate::facts::layers::{Property, named};
use crate::facts::{Audience, ConsumerBehaviour, Facts, Listener, Section};
use crate::names::letters;

/// What Boot binds below `spring.kafka.listener` and the model leaves aside.
const NOT_MODELLED: &[&str] = &["idle-between-polls", "poll-timeout", "type"];
/// The rest of what it binds there, as bare letters.
const OTHERS: &str = "ackcount ackmode acktime asyncacks authexceptionretryinterval autostartup \
    changeconsumerthreadname clientid concurrency idleeventinterval idlepartitioneventinterval \
    immediatestop logcontainerconfig missingtopicsfatal monitorinterval nopollthreshold \
    observationenabled onlylogrecordmetadata";

/// Whether Boot has such a property. Those that would change a run are listed as not modelled.
pub(super) fn note(property: &Property, facts: &mut Facts) -> bool {
    let name = letters(property.path);
    let listed = NOT_MODELLED.iter().find(|it| letters(it) == name);
    facts.not_modelled.extend(listed.map(|name| format!("spring.kafka.listener.{name}")));
    listed.is_some() || OTHERS.split(' ').any(|other| other == name)
}

/// The container that `settings` describe, for the consumer that `shown` shows.
pub(super) fn container(shown: Property, settings: &[Property]) -> Section {
    let [ack_mode, concurrency] = ["ackmode", "concurrency"].map(|name| named(settings, name));
    let has = |name, value| named(settings, name).filter(|it| letters(it.value()) == value);
    let is_batch = has("type", "batch").is_some();
    let below_one = |it: &Property| it.value().parse().is_ok_and(|count: i64| count < 1);
    let refusals = [
        has("ackmode", "record").filter(|_| is_batch).map(|it| {
            let message = "Spring refuses the ack mode RECORD for a batch listener. Use BATCH.";
            it.caveat(CannotStart, message)
        }),
        concurrency.filter(below_one).map(|it| {
            it.caveat(CannotStart, "Spring refuses a concurrency below 1. Use 1 or more.")
        }),
    ];
    let commit_caveat = named(settings, "asyncacks").filter(Property::may_be_on).map(|it| {
        it.caveat(Consumer, "With async-acks, Spring pauses the consumer and holds commits back until every record is acknowledged, which is not modelled. To check it as an ordinary listener, assume commit=sync.")
    });
    let [ack_mode, ack_count, concurrency] =
        [ack_mode, named(settings, "ackcount"), concurrency].map(|it| Some(it?.entry.clone()));
    let commit_interval = named(settings, "acktime").map(super::units::milliseconds);
    Section {
        listener: Some(Listener { ack_mode, ack_count, concurrency }),
        behaviour: ConsumerBehaviour { commit_interval, ..ConsumerBehaviour::default() },
        caveats: refusals.into_iter().flatten().collect(),
        commit_caveat,
        ..shown.client(Audience::Consumer)
    }
}
