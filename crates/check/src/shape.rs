//! What two scenarios must have in common for one's runs to stand for the other's.

use std::collections::{BTreeMap, BTreeSet};

use highwater_scenario::{Owner, Scenario, Setting, Span, TopicId};
use highwater_search::{Scaled, scale_down};

use crate::System;

/// Few searches have a longer run.
const USUAL_HORIZON: Span = Span::seconds(3_600);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    /// Of what the search runs.
    pub plain: String,
    /// Of what the drills run.
    pub layout: String,
    pub retention: Retention,
}

/// By topic. It is kept apart, since topics differ in it more than in anything, and most keep their
/// records for far longer than any run lasts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Retention(Vec<Span>);

impl Retention {
    /// All that runs with this horizon can tell of it.
    pub fn within(&self, horizon: Span) -> Self {
        Self(self.0.iter().map(|&it| it.min(horizon + Span(1))).collect())
    }
}

impl Shape {
    pub fn of(scaled: &Scaled) -> Self {
        let (mut plain, mut placed) = (scaled.plain.clone(), scaled.placed.clone());
        let mut retention = Vec::new();
        if let Ok(plan) = plain.plan() {
            let topics = (0..plain.topics.len() as u16).map(|it| plan.config.topic(TopicId(it)));
            retention.extend(topics.map(|it| it.span(Setting::RetentionMs)));
            for topic in plain.topics.iter_mut().chain(&mut placed.topics) {
                topic.config.remove(Setting::RetentionMs.name());
            }
        }
        Self {
            plain: format!("{}{}", scaled.own_consumers().len(), nameless(plain)),
            layout: nameless(placed),
            retention: Retention(retention),
        }
    }

    /// Equal for those that will most likely share a search, which only making it can tell.
    pub fn rough(self) -> Self {
        Self { retention: self.retention.within(USUAL_HORIZON), ..self }
    }
}

impl System {
    /// How many of its flows differ in more than their names, their size and a long retention.
    pub fn distinct_flows(&self) -> usize {
        let scenarios = self.flows().into_iter().filter_map(|it| it.scenario);
        scenarios.map(|it| Shape::of(&scale_down(&it)).rough()).collect::<BTreeSet<_>>().len()
    }
}

/// The scenario's text, with each name replaced by the order in which it first appears.
fn nameless(mut scenario: Scenario) -> String {
    let mut seen: BTreeMap<(&str, String), usize> = BTreeMap::new();
    let mut rename = |kind: &'static str, name: &mut String| {
        let next = seen.len();
        *name = format!("{kind}{}", seen.entry((kind, name.clone())).or_insert(next));
    };
    scenario.topics.iter_mut().for_each(|it| rename("topic", &mut it.name));
    for producer in &mut scenario.producers {
        rename("client", &mut producer.name);
        rename("topic", &mut producer.topic);
    }
    for consumer in &mut scenario.consumers {
        rename("client", &mut consumer.name);
        consumer.topics.iter_mut().chain(&mut consumer.output).for_each(|it| rename("topic", it));
    }
    let ids = [Setting::GroupId, Setting::GroupInstanceId, Setting::TransactionalId];
    for owner in scenario.owners().into_iter().filter(|it| *it != Owner::Cluster) {
        let client = scenario.platform(owner).client;
        let config = &mut scenario.config_mut(owner).0;
        config.sort_by(|a, b| a.0.cmp(&b.0));
        for (key, value) in config {
            let named = ids.iter().filter(|id| id.entry(client).is_called(key));
            named.for_each(|id| rename(id.name(), value));
        }
    }
    scenario.to_toml()
}
