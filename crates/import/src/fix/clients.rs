//! Steps for a client, in the words of its library or its framework.

use highwater_scenario::{Client as Library, Commit, Framework, OnError, Setting};

use super::goals::{COMMIT, ON_ERROR, OUTPUT};
use super::{SettingChange, libraries};
use crate::Estate;
use crate::estate::Client;
use crate::flow::ClientId;
use crate::read::predates_idempotence;
use crate::syntax::{self, Syntax};

const FETCH_MESSAGE: &str =
    "Use FetchMessage, then CommitMessages once the record is processed, in place of ReadMessage";

impl Client {
    /// Set if its settings have names or a form of their own.
    pub(super) fn code_library(&self) -> Option<syntax::Library> {
        self.sections.iter().find_map(|it| match it.syntax {
            Syntax::Library(library) => Some(library),
            _ => None,
        })
    }
}

pub fn step(estate: &Estate, id: ClientId, goal: &SettingChange, at: &str) -> String {
    let (client, whom) = (estate.client(id), estate.numbered(id, ""));
    // Among several, only its place tells which is meant.
    let is_unclear = at.is_empty() && estate.application(id).of_scope(id.scope()).len() > 1;
    let own = client.sections.last().filter(|_| is_unclear);
    let at = own.map_or(at.into(), |it| format!(" (see {})", it.at));
    let what = match goal.key.as_str() {
        COMMIT => commit(client, &goal.value),
        ON_ERROR => on_error(client, &goal.value).into(),
        _ => return format!("{} for the {whom}{at}.", setting(client, goal)),
    };
    format!("{what}, for the {whom}{at}.")
}

fn setting(client: &Client, goal @ SettingChange { key, value, .. }: &SettingChange) -> String {
    if let Some(key) = key.strip_prefix(OUTPUT) {
        return format!("Set {key}={value} on the producer that writes the results,");
    }
    let entry = goal.entry().map(|it| it.setting.entry(client.library));
    let (Some(library), Some(entry)) = (client.code_library(), entry) else {
        let own = entry.map_or(key.as_str(), |it| it.name);
        return format!("Set {own}={value}");
    };
    let Some(field) = libraries::field(library, entry, value) else {
        return match library {
            syntax::Library::Shipper(_) => format!(
                "This tool has no key that is known for {key}={value}; look for one in its manual,"
            ),
            _ => format!("Set this library's equivalent of {key}={value}"),
        };
    };
    let written = field.written(library);
    match library {
        syntax::Library::KafkaGo if entry.setting == Setting::EnableAutoCommit => {
            format!("{FETCH_MESSAGE},")
        }
        _ if field.is_removal(library) => format!("Remove {written}"),
        syntax::Library::FranzGo => format!("Pass {written}"),
        syntax::Library::Sarama => format!("Set {written} in the Config"),
        syntax::Library::KafkaGo | syntax::Library::Python | syntax::Library::ConfluentJs => {
            format!("Set {written}")
        }
        _ => {
            let call =
                field.call.or((library == syntax::Library::KafkaJs).then(|| goal.scope().name()));
            let each = if call == Some("send") { "each " } else { "" };
            let call = call.map(|call| format!(" in {each}{call}()")).unwrap_or_default();
            format!("Set {} to {}{call}", field.name, field.value)
        }
    }
}

fn commit(client: &Client, value: &str) -> String {
    let Some(handler) = &client.handler else { return format!("Commit as `{value}` does") };
    let step = match (value.parse(), handler.framework, handler.commit_step) {
        (Ok(Commit::Transaction), Some(Framework::Streams), _) => {
            "Set processing.guarantee=exactly_once_v2"
        }
        (Ok(Commit::Transaction), Some(Framework::SpringKafka), _) => {
            "Set spring.kafka.producer.transaction-id-prefix"
        }
        (Ok(Commit::Transaction), Some(Framework::SpringCloudStream), _) => {
            "Set the binder's transaction.transaction-id-prefix"
        }
        (Ok(Commit::Transaction), ..) => "Write the results and the offsets in one transaction",
        (_, _, Some(step)) => step,
        (_, Some(_), _) => "Leave the commits to the framework, with auto-commit off",
        _ => {
            let call = match (client.library, client.code_library()) {
                (Library::KafkaGo, _) => return FETCH_MESSAGE.into(),
                (Library::Java, _) => "commitSync()",
                (Library::Sarama, _) => "MarkMessage and then Commit()",
                (Library::FranzGo, _) => "CommitUncommittedOffsets",
                (Library::KafkaJs, _) | (_, Some(syntax::Library::ConfluentJs)) => {
                    "commitOffsets()"
                }
                (_, Some(syntax::Library::DotNet | syntax::Library::DotNetJson)) => "Commit()",
                _ => "commit()",
            };
            return format!("Call {call} after the records are processed");
        }
    };
    step.into()
}

fn on_error(client: &Client, value: &str) -> &'static str {
    use Framework::*;
    let framework = client.handler.as_ref().and_then(|it| it.framework);
    match (value.parse().unwrap_or_default(), framework) {
        (OnError::DeadLetter, Some(SpringKafka)) => {
            "Declare a DefaultErrorHandler bean with a DeadLetterPublishingRecoverer"
        }
        (OnError::Retry, Some(SpringKafka)) => {
            "Declare a DefaultErrorHandler bean whose FixedBackOff has UNLIMITED_ATTEMPTS"
        }
        (_, Some(SpringKafka)) => "Declare a CommonContainerStoppingErrorHandler bean",
        (OnError::DeadLetter, Some(SpringCloudStream)) => {
            "Set enableDlq=true below spring.cloud.stream.kafka.bindings.NAME.consumer"
        }
        (OnError::DeadLetter, Some(Quarkus)) => {
            "Set the channel's failure-strategy=dead-letter-queue"
        }
        (OnError::Crash | OnError::Close, Some(Quarkus)) => {
            "Set the channel's failure-strategy=fail"
        }
        (OnError::DeadLetter, Some(Connect)) => {
            "Set errors.tolerance=all together with errors.deadletterqueue.topic.name"
        }
        (OnError::Crash | OnError::Close, Some(Connect)) => "Set errors.tolerance=none",
        (OnError::Crash | OnError::Close, Some(Streams)) => "Use the LogAndFail exception handlers",
        (OnError::DeadLetter, _) => {
            "Write a record that fails to a dead-letter topic before going on"
        }
        (OnError::Retry, _) => "Try a record that fails again until it succeeds",
        _ => "Stop without committing when a record fails",
    }
}

/// What must go with a setting that has been changed.
pub fn advice(client: &Client, goal: &SettingChange) -> Option<String> {
    let entry = goal.entry()?.setting.own_entry(client.library)?;
    if client.library == Library::Librdkafka && entry.setting == Setting::EnableAutoOffsetStore {
        let file = client.sections.last().map_or("", |it| it.program.file_name());
        let call = match file.rsplit('.').next() {
            Some("py") => "store_offsets",
            Some("cs") => "StoreOffset",
            Some("go") => "StoreMessage",
            Some("js" | "mjs" | "cjs" | "ts") => "offsetsStore",
            Some("rs") => "store_offset_from_message",
            Some("c" | "cc" | "cpp") => "rd_kafka_offsets_store",
            _ => "store_offsets, StoreOffset or their like",
        };
        return Some(format!(
            "Store each record's offset after processing it, with {call}. Without that call nothing is committed."
        ));
    }
    let mut entries = client.sections.iter().flat_map(|it| &it.entries);
    if let Some(old) = entries.find(|it| predates_idempotence(it))
        && (entry.setting, &*goal.value) == (Setting::EnableIdempotence, "true")
    {
        return Some(format!(
            "Raise Version to V0_11_0_0 or later (see {}), since Sarama refuses idempotence below that.",
            old.at
        ));
    }
    // An edit that adds a keyword would otherwise just rule out the versions that refuse it.
    (client.library == Library::KafkaPython && entry.since.major > 0 && !client.is_pinned).then(
        || {
            format!(
                "Use kafka-python {} or later, since earlier ones refuse {}.",
                entry.since, entry.name
            )
        },
    )
}
