//! What a script says of a client that is not Java's, and what its program cannot do.

use anyhow::{Context, Result, bail, ensure};
use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::scenario::Overrides;
use highwater_scenario::{
    Acks, Client, Commit, Node, Outage, Plan, ProducerId, Release, Scenario, Setting, Span, plan,
};
use serde_json::{Map, Value};

use super::Library;

/// Names the library, and puts the client's settings in the library's own words.
pub fn describe(
    script: &mut Value,
    scope: Scope,
    (client, version): (Client, Option<Release>),
    written: &Overrides,
) -> Result<()> {
    let mut config = Map::new();
    for (name, text) in &written.0 {
        let entry = catalogue::find(name, scope, client).with_context(|| {
            format!("a scenario keeps no value for `{name}`, which is not modelled; take it out")
        })?;
        let is_own = entry.name == name || client == Client::Librdkafka;
        let (name, text) = match entry.setting {
            // Every program gets its group in one way.
            Setting::GroupId => (Setting::GroupId.name(), text.clone()),
            _ if is_own => (name.as_str(), text.clone()),
            _ => {
                let own = entry.translate(text, entry.setting.entry(Client::Java));
                (entry.name, own.unwrap_or_else(|| text.clone()))
            }
        };
        config.insert(name.into(), text.into());
    }
    script["config"] = config.into();
    script["library"] = Library::new(client, version)?.name().into();
    Ok(())
}

/// The programs are small, and do less than the Java applications.
pub fn require_playable(scenario: &Scenario, plan: &Plan) -> Result<()> {
    let mut written = scenario.consumers.iter().filter(|it| it.client != Client::Java);
    let producers = || plan.producers.iter().filter(|it| it.client != Client::Java);
    let consumers = || plan.consumers.iter().filter(|it| it.client != Client::Java);
    let is_program = |target: &plan::Target| match *target {
        plan::Target::Node(Node::Producer(id)) => plan.producers[id.index()].client != Client::Java,
        plan::Target::Node(Node::Consumer(id)) => plan.consumers[id.index()].client != Client::Java,
        _ => false,
    };
    let aimed = || plan.events.iter().filter(|it| it.targets.iter().any(is_program));
    // It then tells the application nothing, not even the partition.
    let is_blind = |(id, it): (u16, &plan::Producer)| {
        it.client == Client::KafkaJs && plan.config.producer(ProducerId(id)).acks() == Acks::Zero
    };
    ensure!(
        !(0..).zip(&plan.producers).any(is_blind),
        "the harness cannot play KafkaJS with `acks = 0`; take that out"
    );
    let features = [
        (producers().any(|it| it.transactional_id.is_some()), "transactions"),
        (producers().any(|it| it.resend), "`resend`"),
        (producers().any(|it| !it.sends.is_empty()), "`send`"),
        (producers().any(|it| it.timestamp_age != Span::ZERO), "`timestamp_age`"),
        (consumers().any(|it| it.threads > 0), "`threads`"),
        (consumers().any(|it| it.output.is_some()), "`output`"),
        (
            written.any(|it| it.commit.is_some_and(|commit| commit != Commit::Each)),
            "a `commit` other than \"each\"",
        ),
        (aimed().any(|it| matches!(it.action, plan::Action::Down(Outage::Stop))), "`stop`"),
        (
            consumers().next().is_some()
                && plan.events.iter().any(|it| matches!(it.action, plan::Action::Poison)),
            "`poison`",
        ),
    ];
    match features.into_iter().find(|&(used, _)| used) {
        Some((_, feature)) => {
            bail!("the harness cannot play {feature} in a library other than Java's; take that out")
        }
        None => Ok(()),
    }
}
