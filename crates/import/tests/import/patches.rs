//! Ways to make a patch and to compare it, for the tests of fixes.

use highwater_import::Patch;
use highwater_scenario::Owner;

use crate::*;

/// Makes changes such as `producer acks=all, topic flush.messages=1` in every flow. Each diff must
/// apply, and give the file that the second check is handed.
#[track_caller]
pub fn patch_with(files: &[(&str, &[u8])], choices: &[(&str, &str)], changes: &str) -> Patch {
    let inputs: Vec<Input> = files.iter().map(|it| Input::new(it.0, it.1.to_vec())).collect();
    let mut chosen = Choices::default();
    choices.iter().for_each(|(name, value)| chosen.set(name, value));
    let estate = import(&inputs, &chosen).unwrap();
    let mut all = Vec::new();
    for mut flow in estate.flows() {
        // As a check does.
        flow.scenario = None;
        all.extend(changes.split(", ").filter_map(|change| {
            let (whose, setting) = change.split_once(' ').unwrap();
            let (key, value) = setting.split_once('=').unwrap();
            let owner = match whose {
                "cluster" => Owner::Cluster,
                "topic" => Owner::Topic(0),
                "consumer" => Owner::Consumer(0),
                "output" => Owner::Output(0),
                _ => Owner::Producer(0),
            };
            flow.change(owner, if whose == "output" { "consumer" } else { whose }, key, value)
        }));
    }
    let patch = estate.patch(&inputs, &chosen, &all, highwater_import::Purpose::Show);
    for (before, after) in inputs.iter().zip(&patch.inputs) {
        let diff = patch.diffs.iter().find(|diff| diff.file == before.name);
        let applied = diff.map_or(before.bytes.clone(), |diff| {
            let parsed = diffy::Patch::from_bytes(diff.text.as_bytes()).unwrap();
            assert_eq!(parsed.original(), Some(before.name.as_bytes()));
            diffy::apply_bytes(&before.bytes, &parsed).unwrap()
        });
        assert_eq!(applied, after.bytes, "{diff:?}");
    }
    import(&patch.inputs, &patch.choices).unwrap();
    patch
}

#[track_caller]
pub fn patch(text: &str, changes: &str) -> Patch {
    patch_with(&[("mine", text.as_bytes())], &[], changes)
}

/// In `marked`, a line that starts with `<` is only in the file before, and one with `>` only after.
pub fn sides(marked: &str) -> [String; 2] {
    [('<', '>'), ('>', '<')].map(|(own, other)| {
        let lines = marked.split_inclusive('\n').filter(|line| !line.starts_with(other));
        lines.map(|line| line.strip_prefix(own).unwrap_or(line)).collect()
    })
}

#[track_caller]
pub fn assert_edits(changes: &str, marked: &[&str]) {
    let wrong = marked.iter().filter_map(|marked| {
        let [before, after] = sides(marked);
        let patch = patch(&before, changes);
        let edited = String::from_utf8_lossy(&patch.inputs[0].bytes);
        (edited != after).then(|| format!("wanted:\n{after}\ngot:\n{edited}\n{:?}", patch.steps))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

/// Nothing is edited, and each step has its phrase.
#[track_caller]
pub fn assert_steps(patch: &Patch, phrases: &[&str]) {
    assert_eq!(patch.diffs, []);
    assert_tells(patch, phrases);
}

#[track_caller]
pub fn assert_tells(patch: &Patch, phrases: &[&str]) {
    assert_eq!(patch.steps.len(), phrases.len(), "{:#?}", patch.steps);
    for (step, phrase) in patch.steps.iter().zip(phrases) {
        assert!(step.contains(phrase), "{step}");
    }
}
