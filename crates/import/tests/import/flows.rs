//! Short views of an estate's flows, for tests to compare.

use highwater_import::{CaveatKind, Flow};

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
