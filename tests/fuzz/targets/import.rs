//! Any files are refused, or give a scenario that reads back and a fix that can be written. They are
//! read both as files that a user names and as a repository.
#![no_main]

use highwater_import::{Choices, Estate, Flow, Input, Purpose, SettingChange, import, survey};
use highwater_scenario::{Owner, Scenario};

/// Each kind of fix has its own editor.
const FIXES: [(Owner, &str, &str); 9] = [
    (Owner::Cluster, "brokers", "3"),
    (Owner::Cluster, "kafka", "4.3"),
    (Owner::Cluster, "unclean.leader.election.enable", "false"),
    (Owner::Topic(0), "replication.factor", "3"),
    (Owner::Topic(0), "min.insync.replicas", "2"),
    (Owner::Producer(0), "acks", "all"),
    (Owner::Producer(0), "enable.idempotence", "true"),
    (Owner::Consumer(0), "auto.offset.reset", "earliest"),
    (Owner::Consumer(0), "enable.auto.commit", "false"),
];

/// A line such as `==> billing/app.py <==` starts a file, as in the output of `tail -v`. The name
/// decides which reader is used. What comes before the first such line is pasted text.
fn files(bytes: &[u8]) -> Vec<Input> {
    let mut files = vec![Input::new("pasted", Vec::new())];
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match line.strip_prefix(b"==> ").and_then(|it| it.strip_suffix(b" <==\n")) {
            Some(path) => files.push(Input::new(&String::from_utf8_lossy(path), Vec::new())),
            None => files.last_mut().unwrap().bytes.extend(line),
        }
    }
    files.retain(|it| !it.bytes.is_empty());
    files
}

/// Every fix for the flow's cluster, topic, first producer and first consumer.
fn fixes(flow: &Flow, scenario: &Scenario) -> Vec<SettingChange> {
    let change = |&(owner, key, value)| {
        let client = match owner {
            Owner::Producer(index) => scenario.producers.get(index)?.name.as_str(),
            Owner::Consumer(index) => scenario.consumers.get(index)?.name.as_str(),
            _ => "",
        };
        flow.change(owner, client, key, value)
    };
    FIXES.iter().filter_map(change).collect()
}

fn use_estate(estate: &Estate, inputs: &[Input], choices: &Choices, flow_to_fix: usize) {
    if let Ok(overview) = estate.overview() {
        assert_eq!(Scenario::parse(&estate.to_toml(&overview)).as_ref(), Ok(&overview.scenario));
        assert!(estate.to_json(&overview).is_object());
    }
    let flows = estate.flows();
    assert!(flows.iter().all(|it| it.scenario.is_some() || !it.caveats.is_empty()));

    // Each edit reads all the files again, so only one flow is fixed.
    let Some(flow) = flows.get(flow_to_fix % flows.len().max(1)) else { return };
    let Some(scenario) = &flow.scenario else { return };
    let patch = estate.patch(inputs, choices, &fixes(flow, scenario), Purpose::Write);
    assert_eq!(patch.inputs.len(), inputs.len());
    // A diff that comes with manual steps is not meant to work without them.
    if !patch.diffs.is_empty() && patch.is_whole {
        let error = import(&patch.inputs, choices).err();
        assert!(error.is_none(), "the edited files cannot be read: {error:?}");
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (inputs, choices) = (files(bytes), Choices::default());
    match import(&inputs, &choices) {
        Ok(estate) => use_estate(&estate, &inputs, &choices, bytes.len()),
        Err(error) => assert!(!error.message.is_empty()),
    }
    match survey(inputs, &choices) {
        Ok(survey) => {
            assert!(!survey.environments.is_empty());
            for it in &survey.environments {
                use_estate(&it.estate, &it.inputs, &it.choices, bytes.len());
            }
        }
        Err(error) => assert!(!error.message.is_empty()),
    }
});
