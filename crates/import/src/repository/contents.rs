//! What one file's facts show: clusters, topics, clients, or nothing of Kafka's.

use std::collections::BTreeSet;

use highwater_paths as paths;

use super::{signs, variables};
use crate::facts::{Audience, Branch, ClusterName, Condition, Entry, Facts, Precedence, Section};
use crate::input::UnreadScope;
use crate::names::{self, Scope};
use crate::syntax::Syntax;
use crate::{Input, Place, audience, group};

/// A cluster, or a part of one, as a file states it.
pub struct ClusterPiece {
    pub name: ClusterName,
    pub at: Place,
    pub is_whole: bool,
}

pub fn is_clients(section: &Section) -> bool {
    section.audience == Audience::CreatedTopics
        || audience::scopes(section)
            .iter()
            .any(|it| matches!(it, Scope::Producer | Scope::Consumer))
}

pub fn shows_kafka(facts: &Facts) -> bool {
    !facts.sections.is_empty()
        || !facts.uses.is_empty()
        || !facts.branches.is_empty()
        || !facts.cluster.caveats.is_empty()
        || facts.layers.iter().any(|it| it.has(group::KAFKA_KEYS))
        || nodes(facts).is_some()
}

/// In the order of its branches.
pub fn pieces(facts: &Facts) -> Vec<ClusterPiece> {
    let piece = |branch: &Branch| {
        let (name, is_whole) = match &branch.condition {
            Condition::IsCluster(name) => (name, true),
            Condition::InCluster(name) => (name, false),
            _ => return None,
        };
        Some(ClusterPiece { name: name.clone(), at: branch.at.clone(), is_whole })
    };
    facts.branches.iter().filter_map(piece).collect()
}

/// Where it sets up brokers without naming their cluster, as `server.properties` does.
pub fn nodes(facts: &Facts) -> Option<Place> {
    let defines = |it: &&Section| match it.precedence {
        Precedence::Live => true,
        // A command that changes a running cluster's settings defines none.
        Precedence::ClusterWide => false,
        _ => audience::scopes(it).contains(&Scope::Broker) && !is_clients(it),
    };
    let cluster = &facts.cluster;
    let section = facts.sections.iter().find(defines).map(|it| &it.at);
    let pool = cluster.pools.values().next().map(|it| &it.at);
    section.or(pool).or(cluster.broker_ids.values().next()).cloned()
}

/// What a file was about, by the facts that were read from it before one of them was refused.
pub fn doubted(facts: &Facts) -> UnreadScope {
    let topic = |it: &Section| match &it.audience {
        Audience::Topic(name) if !name.is_empty() => Some(name.clone()),
        _ => None,
    };
    let mut doubted = UnreadScope {
        cluster: nodes(facts).is_some() || pieces(facts).iter().any(|it| it.is_whole),
        topics: facts.sections.iter().filter_map(topic).collect(),
        clients: facts.sections.iter().any(is_clients) || !facts.layers.is_empty(),
    };
    for inner in facts.branches.iter().map(|it| self::doubted(&it.facts)) {
        doubted.cluster |= inner.cluster;
        doubted.topics.extend(inner.topics);
    }
    doubted
}

/// Whoever names a file means it to be Kafka's. A file that was only found must show it.
pub fn drop_guesses(input: &Input, facts: &mut Facts) {
    variables::drop_variables(input, facts);
    let is_source = paths::is_source(&input.path);
    let is_tools = signs::is_script(&input.path) && signs::runs_console_client(input);
    // Many programs have a `retries`, and Kafka's tools need an address too.
    let is_telling = |section: &Section, it: &Entry| {
        let is_common = !it.key.contains('.') && it.key != "acks"
            || ["batch.size", "client.id", "node.id"].contains(&it.key.as_str());
        let is_marked = section.audience != Audience::Unknown
            || it.spelt.to_ascii_lowercase().contains("kafka");
        let is_modelled = Scope::ALL.into_iter().any(|scope| names::is_modelled(scope, &it.key));
        (is_modelled && it.key != "client.id" || section.precedence != Precedence::Guessed)
            && !it.value.is_empty()
            && !group::is_address(it)
            && (is_marked || !is_common)
    };
    facts.sections.retain_mut(|section| {
        let is_known = section.other_library.is_some()
            || section.tool.is_some()
            || section.connect.is_some()
            || section.client.is_some() && (is_source || section.entries.is_empty())
            || !section.caveats.is_empty() && section.entries.is_empty()
            || !is_clients(section) && section.audience != Audience::Unknown
            || section.audience == Audience::CreatedTopics;
        if !is_known && !section.entries.iter().any(|it| is_telling(section, it))
            || is_tools && is_clients(section)
        {
            return false;
        }
        // A program's source does not set up the brokers that it is deployed with.
        let mut scopes = audience::scopes(section);
        if (is_source || !may_be_brokers(section)) && scopes.contains(&Scope::Broker) {
            scopes.retain(|it| matches!(it, Scope::Producer | Scope::Consumer));
            section.scopes = Some(scopes.clone());
        }
        !scopes.is_empty()
    });
}

/// Tools that run beside Kafka have a `listeners` or a `min.insync.replicas` of their own.
fn may_be_brokers(section: &Section) -> bool {
    let name = section.program.file_name().to_ascii_lowercase();
    let is_brokers = |it: &&Entry| it.key.contains('.') && names::is_known(Scope::Broker, &it.key);
    section.audience != Audience::Unknown
        || ["broker", "controller", "kafka", "server"].iter().any(|it| name.contains(it))
        || section.entries.iter().filter(is_brokers).count() > 1
}

/// Another team's container may have a `PRODUCER_RETRIES` for some other broker.
pub fn drop_strangers(facts: &mut Facts) {
    let clients = facts.runs.iter().filter(|it| it.is_client).map(|it| it.name.as_str());
    let clients: BTreeSet<&str> = clients.collect();
    facts.sections.retain(|section| {
        let Section { program, syntax, entries, .. } = section;
        let is_guess = section.precedence == Precedence::Guessed
            && matches!(syntax, Syntax::Environment { .. });
        !is_guess
            || program.project.is_some()
            || program.owner().is_none_or(|it| clients.contains(it))
            || entries.iter().any(|it| it.spelt.contains("KAFKA"))
    });
}
