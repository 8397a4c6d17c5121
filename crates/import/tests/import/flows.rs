//! Short views of an estate's flows, for tests to compare.

use highwater_import::{CaveatKind, Choices, Environment, Flow, Input, concerns_kafka, survey};

use highwater_scenario::scenario::Consumer;

use crate::try_estate;

#[track_caller]
pub fn of(files: &[(&str, &str)]) -> Vec<Flow> {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    try_estate(&files, &[]).unwrap().flows()
}

#[track_caller]
pub fn pasted(text: &str) -> Vec<Flow> {
    of(&[("pasted", text)])
}

pub fn names(flows: &[Flow]) -> Vec<String> {
    let name =
        |it: &Flow| format!("{} on {}", it.application.as_deref().unwrap_or("none"), it.topic);
    flows.iter().map(name).collect()
}

/// `topic=value` for each producer of each flow.
pub fn written(flows: &[Flow], key: &str) -> Vec<String> {
    let producers = flows.iter().flat_map(|it| &it.scenario).flat_map(|it| &it.producers);
    producers
        .map(|it| format!("{}={}", it.topic, it.config.get(key).unwrap_or("default")))
        .collect()
}

/// The same for each consumer.
pub fn read(flows: &[Flow], key: &str) -> Vec<String> {
    let consumers = flows.iter().flat_map(|it| &it.scenario).flat_map(|it| &it.consumers);
    consumers
        .map(|it| format!("{}={}", it.topics[0], it.config.get(key).unwrap_or("default")))
        .collect()
}

/// Each caveat's kind and line.
pub fn doubts(flow: &Flow) -> Vec<(CaveatKind, u32)> {
    flow.caveats.iter().map(|it| (it.kind, it.at.line)).collect()
}

/// The assumptions that a check tries each way.
pub fn tries(flow: &Flow) -> Vec<String> {
    let open = flow.assumptions.iter().filter(|it| it.tries.len() > 1);
    open.map(|it| format!("{}: {}", it.name, it.tries.join(" "))).collect()
}

/// The first flow's first.
pub fn consumer(flows: &[Flow]) -> &Consumer {
    &flows[0].scenario.as_ref().unwrap().consumers[0]
}

/// The first flow's own clients with all that is written of them, then what is tried and doubted.
pub fn summary(flows: &[Flow]) -> String {
    let (flow, mut lines) = (&flows[0], Vec::new());
    let scenario = flow.scenario.as_ref().unwrap();
    scenario.plan().unwrap();
    let mut line = |head: String, config: &highwater_scenario::Overrides| {
        let settings: String =
            config.iter().map(|(key, value)| format!(" {key}={value}")).collect();
        lines.push(head + &settings);
    };
    // A default Java producer stands in where the application has none.
    for it in
        scenario.producers.iter().filter(|it| it.client.name() != "java" || !it.config.is_empty())
    {
        line(format!("{} writes", it.client), &it.config);
    }
    for it in &scenario.consumers {
        let commit = it.commit.map(|it| format!(" [{it}]")).unwrap_or_default();
        line(format!("{} reads{commit}", it.client), &it.config);
    }
    lines.extend(tries(flow));
    lines.extend(flow.caveats.iter().map(|it| format!("{:?} at {}", it.kind, it.at)));
    lines.join("; ")
}

/// Each text is a file of that name, with its summary.
#[track_caller]
pub fn assert_summaries(name: &str, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(text, expected)| {
        let found = summary(&of(&[(name, text)]));
        (found != *expected).then(|| format!("{text}\nwanted: {expected}\n   got: {found}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// The estate of a repository that has one environment.
#[track_caller]
pub fn repository(files: &[(&str, &str)], choices: &[(&str, &str)]) -> Environment {
    let inputs = files.iter().map(|(name, text)| Input::new(name, text.as_bytes().to_vec()));
    let mut chosen = Choices::default();
    choices.iter().for_each(|(name, value)| chosen.set(name, value));
    let mut survey = survey(inputs.filter(concerns_kafka).collect(), &chosen).unwrap();
    assert_eq!(survey.environments.len(), 1);
    survey.environments.remove(0)
}

/// `till > orders` for each topic that an application writes to, and `till < orders` for each that it reads.
pub fn uses(flows: &[Flow]) -> Vec<String> {
    let mut all = Vec::new();
    for flow in flows {
        let (Some(name), Some(scenario)) = (&flow.application, &flow.scenario) else { continue };
        let ways =
            [('>', flow.own_producers().next().is_some()), ('<', !scenario.consumers.is_empty())];
        all.extend(
            ways.iter().filter(|it| it.1).map(|it| format!("{name} {} {}", it.0, flow.topic)),
        );
    }
    all.sort();
    all
}
