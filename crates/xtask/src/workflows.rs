//! Gives actionlint, which reads only workflows, the Action and the manual's recipes as workflows.

use std::fs::{self, File};

use anyhow::{Context, Result, ensure};

use crate::shell::{self, Shell};

const PUBLISHED: &str = "uses: OWNER/highwater@REVISION";

pub fn lint(shell: &Shell) -> Result<()> {
    shell.run("actionlint", &[".github/workflows/ci.yml", ".github/workflows/pages.yml"])?;
    let read = |file| fs::read_to_string(shell.root.join(file)).context(file);
    let recipes = recipes(&read("docs/ci.md")?);
    ensure!(!recipes.is_empty(), "docs/ci.md has no workflow with `{PUBLISHED}`");
    let action = ("action", steps_as_workflow(&read("action.yml")?)?);
    for (name, workflow) in recipes.into_iter().map(|it| ("recipe", it)).chain([action]) {
        let file = shell.target().join(format!("{name}.yml"));
        fs::create_dir_all(shell.target())?;
        fs::write(&file, workflow)?;
        // Only for a workflow in this repository does it compare `with` to the Action's inputs.
        let mut actionlint = shell.command("actionlint");
        actionlint.args(["-stdin-filename", ".github/workflows/ci.yml", "-"]);
        shell::run(actionlint.stdin(File::open(&file)?))
            .with_context(|| format!("the lines above are those of {}", file.display()))?;
    }
    Ok(())
}

/// With the Action taken from this checkout.
fn recipes(manual: &str) -> Vec<String> {
    let blocks = manual.split("```yaml").skip(1).filter_map(|it| it.split("```").next());
    blocks.filter(|it| it.contains(PUBLISHED)).map(|it| it.replace(PUBLISHED, "uses: ./")).collect()
}

fn steps_as_workflow(action: &str) -> Result<String> {
    let after = |title| action.lines().skip_while(move |line| *line != title).skip(1);
    let names = after("inputs:").take_while(|line| line.starts_with(' '));
    let names = names.filter(|line| !line.starts_with("   "));
    let inputs: String = names.flat_map(|name| ["    ", name, " { type: string }\n"]).collect();
    let steps: String = after("  steps:").flat_map(|line| ["  ", line, "\n"]).collect();
    ensure!(!inputs.is_empty() && !steps.is_empty(), "action.yml has no inputs or no steps");
    Ok(format!(
        "on:\n  workflow_call:\n    inputs:\n{inputs}jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"
    ))
}
