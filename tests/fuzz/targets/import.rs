//! Any files are refused, or give a scenario that reads back and a fix that can be written.
#![no_main]

use highwater_import::{Choices, Input, Purpose, import, is_scenario};
use highwater_scenario::{Owner, Scenario};

/// A form feed parts one file from the next.
const NEXT_FILE: u8 = 0x0C;
const NAMES: [&str; 4] = ["pasted", "application.yml", "client.properties", ".env"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    is_scenario(bytes);
    let files = bytes.split(|byte| *byte == NEXT_FILE).zip(NAMES);
    let inputs: Vec<Input> = files.map(|(bytes, name)| Input::new(name, bytes.into())).collect();
    let choices = Choices::default();
    let estate = match import(&inputs, &choices) {
        Ok(estate) => estate,
        Err(error) => return assert!(!error.message.is_empty()),
    };
    if let Ok(overview) = estate.overview() {
        assert_eq!(Scenario::parse(&estate.to_toml(&overview)).as_ref(), Ok(&overview.scenario));
        assert!(estate.to_json(&overview).is_object());
    }
    for flow in estate.flows().iter().take(3) {
        assert!(flow.scenario.is_some() || !flow.caveats.is_empty());
        let changes =
            [(Owner::Producer(0), "acks", "all"), (Owner::Cluster, "min.insync.replicas", "2")];
        let changes = changes.iter().filter_map(|it| flow.change(it.0, "producer", it.1, it.2));
        let patch = estate.patch(&inputs, &choices, &changes.collect::<Vec<_>>(), Purpose::Write);
        assert_eq!(patch.inputs.len(), inputs.len());
    }
});
