//! The Action's script, with the command under test in place of a cached build.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{FILE, FOLDER, spring};
use crate::ROOT;
use crate::repository::repository;

struct Step {
    code: i32,
    /// The lines that the runner would obey.
    commands: Vec<String>,
    summary: String,
    outputs: String,
}

fn step(workspace: &Path, path: &str, args: &str) -> Step {
    let temp = tempfile::tempdir().unwrap();
    let script = |name: &str| {
        let mut command = Command::new(format!("{ROOT}/integrations/{name}"));
        command.current_dir(workspace).env("HIGHWATER_TOOLS", temp.path());
        command
    };
    let build = script("highwater.sh").arg("--where").output().unwrap().stdout;
    let programs = Path::new(String::from_utf8(build).unwrap().trim_end()).join("bin");
    fs::create_dir_all(&programs).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_highwater"), programs.join("highwater"))
        .unwrap();

    let [summary, outputs] = ["summary", "outputs"].map(|it| temp.path().join(it));
    let mut action = script("action.sh");
    action.envs([("CHECK_PATH", path), ("CHECK_ARGS", args), ("CHECK_SARIF_FILE", "a b.sarif")]);
    action.env("RUNNER_TEMP", temp.path()).env("GITHUB_STEP_SUMMARY", &summary);
    let output = action.env("GITHUB_OUTPUT", &outputs).output().unwrap();
    let log = String::from_utf8(output.stdout).unwrap();
    let (pause, log) = log.strip_prefix("::stop-commands::").unwrap().split_once('\n').unwrap();
    let obeyed = log.split_once(&format!("\n::{pause}::\n")).unwrap().1.lines();
    let commands = obeyed.filter(|it| it.starts_with("::")).map(String::from).collect();
    let [summary, outputs] =
        [summary, outputs].map(|it| fs::read_to_string(it).unwrap_or_default());
    Step { code: output.status.code().unwrap(), commands, summary, outputs }
}

#[test]
fn one_check_gives_annotations_a_summary_and_sarif_and_its_code_ends_the_step() {
    let folder = repository(&[(&format!("{FOLDER}/{FILE}"), &spring("odd", "orders", "1"))]);
    let failed =
        step(folder.path(), ".", "--faults 0 --no-fix\n--require survives_rolling_restart");
    assert_eq!((failed.code, &*failed.outputs), (1, "exit-code=1\n"));
    assert!(failed.commands[0].starts_with("::error file="), "{:?}", failed.commands);
    assert!(failed.summary.starts_with("## Highwater: "));
    assert!(fs::read_to_string(folder.path().join("a b.sarif")).unwrap().contains("no_loss"));

    let passed = step(folder.path(), ".", "--faults 0 --no-fix");
    assert_eq!((passed.code, &*passed.outputs), (0, "exit-code=0\n"));
    assert!(passed.commands.iter().all(|it| !it.starts_with("::error")));
}

#[test]
fn inputs_are_not_read_as_shell() {
    let folder = repository(&[]);
    for (path, args) in [("$(touch ran)", ""), ("--help", ""), (".", "; touch ran"), (".", "*")] {
        let step = step(folder.path(), path, args);
        assert_eq!((step.code, step.commands.len()), (2, 1), "{path} {args}");
        assert!(!folder.path().join("ran").exists());
    }
}
