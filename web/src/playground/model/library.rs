//! Client libraries and frameworks in the controls: how each differs, and what choosing one does.

use highwater_explain::{list, plural, span};
use highwater_scenario::library::{AutoCommit, Heartbeats};
use highwater_scenario::scenario::{Consumer, Producer};
use highwater_scenario::{
    Acks, Client, ClientRules, Commit, ConsumerId, Driver, OnError, Origin, Owner, ProducerId,
    Scenario, Setting, Settings, Span, catalogue,
};

use super::edited::Edited;
use super::labels::commit_in_words;

/// More retries than this outlast any run.
const ENDLESS_RETRIES: u64 = 1_000_000;
const MOST_NAMED: usize = 3;
/// The settings whose defaults make a library's [`character`].
const TELLING: [Setting; 7] = [
    Setting::Acks,
    Setting::EnableIdempotence,
    Setting::Retries,
    Setting::DeliveryTimeoutMs,
    Setting::EnableAutoCommit,
    Setting::EnableAutoOffsetStore,
    Setting::AutoCommitIntervalMs,
];

/// As it stands by itself, in a list or on a card.
pub fn title(client: Client) -> &'static str {
    if client == Client::Java { "Java" } else { client.title() }
}

/// Whether the owner's library, in its version, lets this be set.
pub fn has(scenario: &Scenario, owner: Owner, setting: Setting) -> bool {
    let platform = scenario.platform(owner);
    catalogue::entries(owner.scope(), platform.client)
        .any(|entry| entry.setting == setting && entry.exists_on(platform))
}

/// The name and the value under which the scenario sets this, in whichever spelling.
pub fn written(scenario: &Scenario, owner: Owner, setting: Setting) -> Option<(&str, &str)> {
    let entry = setting.entry(scenario.platform(owner).client);
    scenario.config(owner).iter().filter(|(name, _)| entry.is_called(name)).last()
}

/// `value`, which is in one library's spelling, in another's.
pub fn respelt(setting: Setting, value: &str, from: Client, to: Client) -> Option<String> {
    match from == to {
        true => Some(value.into()),
        false => setting.entry(to).translate(value, setting.entry(from)),
    }
}

/// Moves a producer, or the members of a group, to another library.
pub fn switch(Edited { scenario, remarks }: &mut Edited, owners: &[Owner], client: Client) {
    let mut dropped = Vec::new();
    for &owner in owners {
        if scenario.platform(owner).client != client {
            dropped.extend(scenario.switch_client(owner, client));
        }
    }
    dropped.sort();
    dropped.dedup();
    if !dropped.is_empty() {
        remarks.push(format!(
            "Dropped {}, for which {} has no equal.",
            few(dropped),
            client.title()
        ));
    }
}

/// Names what keeps a library that has just been chosen from behaving as it does by default.
pub fn carried_over(before: &Scenario, after: &Scenario, owner: Owner) -> Option<String> {
    let release = after.platform(owner).release;
    let kept = after.effective(owner).ok()?.into_iter().filter(|it| {
        it.origin == Origin::Explicit
            && TELLING.contains(&it.entry.setting)
            && it.value != it.entry.default_in(release)
            && written(before, owner, it.entry.setting).is_some()
    });
    let kept: Vec<String> = kept.map(|it| format!("{}={}", it.entry.name, it.text)).collect();
    (!kept.is_empty()).then(|| format!("Carried over {}.", few(kept)))
}

/// Says so if the application's own commits hide those of the library that has just been chosen.
pub fn hidden_auto_commit(scenario: &Scenario, owner: Owner) -> Option<String> {
    let Owner::Consumer(index) = owner else { return None };
    let commit = scenario.consumers[index].commit.filter(|it| *it != Commit::None)?;
    let plan = scenario.plan().ok()?;
    let settings = plan.config.consumer(ConsumerId(index as u16));
    let is_per_record = matches!(commit, Commit::Sync | Commit::Before)
        && settings.number(Setting::MaxPollRecords) == 1;
    let pace = if is_per_record { ", and here it waits for a commit of each record" } else { "" };
    (!settings.flag(Setting::EnableAutoCommit)).then(|| {
        format!(
            "The application still commits for itself{pace}. To see the library's auto-commit, set \
             commits to “left to the client”."
        )
    })
}

fn few(items: Vec<String>) -> String {
    let more = items.len().saturating_sub(MOST_NAMED);
    let named = items.iter().take(MOST_NAMED).map(|it| format!("`{it}`"));
    list(&Vec::from_iter(named.chain((more > 0).then(|| format!("{more} more")))))
}

/// How the owner's library behaves when nothing is set. Java is what the others differ from.
pub fn character(scenario: &Scenario, owner: Owner) -> Option<String> {
    let platform = scenario.platform(owner);
    let (client, client_version) = (platform.client, Some(platform.release));
    if client == Client::Java {
        return None;
    }
    let mut bare = Scenario::default();
    if let Owner::Consumer(_) = owner {
        bare.consumers.push(Consumer { client, client_version, ..Consumer::new("c", "t") });
        let plan = bare.plan().ok()?;
        return consuming(&plan.consumers[0].rules, plan.config.consumer(ConsumerId(0)));
    }
    let own = Producer { client, client_version, ..Producer::new("own", "t") };
    bare.producers = vec![own, Producer::new("java", "t")];
    let plan = bare.plan().ok()?;
    let [own, java] = [0, 1].map(|index| producing(plan.config.producer(ProducerId(index))));
    let apart: Vec<String> = own.into_iter().filter(|it| !java.contains(it)).collect();
    Some(match apart.is_empty() {
        true => "By default it waits for replicas and retries as Java does.".into(),
        false => format!("Unlike Java, by default it {}.", list(&apart)),
    })
}

fn producing(settings: &Settings) -> Vec<String> {
    let waits = match settings.acks() {
        Acks::Zero => "waits for no acknowledgement",
        Acks::One => "waits only for the leader",
        Acks::All => "waits for all in-sync replicas",
    };
    let retries = settings.number(Setting::Retries);
    let persists = match (retries, settings.span(Setting::DeliveryTimeoutMs)) {
        (0, _) => "never retries".into(),
        (1, _) => "retries once".into(),
        (..ENDLESS_RETRIES, _) => format!("retries only {retries} times"),
        (_, Span::FOREVER) => "retries with no time limit".into(),
        (_, limit) => format!("gives up after {}", span(limit)),
    };
    // Only a reply that fails to come makes a producer send a stored record again.
    let duplicates =
        !settings.flag(Setting::EnableIdempotence) && retries > 0 && settings.acks() != Acks::Zero;
    let duplicates = duplicates.then(|| "can store a record twice".into());
    [waits.into()].into_iter().chain(duplicates).chain([persists]).collect()
}

fn consuming(rules: &ClientRules, settings: &Settings) -> Option<String> {
    let every = span(settings.span(Setting::AutoCommitIntervalMs));
    let (when, harm) = match rules.auto_commit_with(settings)? {
        AutoCommit::BeforeHandler => ("each record before it is processed".into(), "skip"),
        _ if rules.commits_records_in_hand(settings) => {
            (format!("every {every}, even in mid-record"), "skip")
        }
        AutoCommit::InPoll => (format!("in a poll every {every}, as Java does"), "repeat"),
        AutoCommit::AfterFetch => ("each batch after it is processed".into(), "repeat"),
        AutoCommit::Background if rules.stores_at_next_poll => {
            (format!("earlier polls every {every}"), "repeat")
        }
        AutoCommit::Background => (format!("finished records every {every}"), "repeat"),
    };
    let silence = match rules.heartbeats {
        Heartbeats::BetweenRecords => ", and a slow handler can stop its heartbeats",
        _ => "",
    };
    Some(format!("Left to itself it commits {when}, so a crash can {harm} a record{silence}."))
}

/// What a framework does where the scenario does not say.
pub fn habits(driver: &Driver) -> String {
    let commits = match driver.commit {
        Commit::Periodic => format!("every {}", span(driver.commit_interval)),
        other => commit_in_words(other).into(),
    };
    let then = match driver.on_error {
        OnError::Crash => "dies",
        OnError::Close => "stops",
        OnError::Skip => "skips a record",
        OnError::SkipBatch => "skips the rest of a poll",
        OnError::Retry => "reads a poll again",
        OnError::DeadLetter => "sets a record aside",
    };
    let attempts = plural(driver.attempts.into(), "failed attempt");
    format!("By default it commits {commits}, and {then} after {attempts}.")
}
