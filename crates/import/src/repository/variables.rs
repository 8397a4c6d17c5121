//! Environment variables that set a client's Kafka settings, in files of any form.

use highwater_paths as paths;

use super::signs;
use crate::Input;
use crate::facts::layers::is_under;
use crate::facts::{Entry, Facts, Precedence};
use crate::group::KAFKA_KEYS;
use crate::syntax::Syntax;

/// Source that describes infrastructure, and runs no client.
pub fn is_infrastructure(plain: &str) -> bool {
    ["pulumi", "cdk8s", "cdktf", "aws-cdk", "aws_cdk", "awscdk"].iter().any(|it| plain.contains(it))
}

/// Whether the variables in the file are for some other program than the one in its folder.
pub fn is_deployment(input: &Input, plain: &str) -> bool {
    let signs = ["apiversion:", "containerdefinitions", "docker run", "aws::", "pulumi"];
    match paths::is_source(&input.path) {
        true => is_infrastructure(plain),
        false => {
            paths::is_template(&input.path)
                || [".tf", ".tfvars", ".hcl"].iter().any(|it| input.path.ends_with(it))
                || signs.iter().any(|it| plain.contains(it))
        }
    }
}

pub fn is_frameworks(variable: &str) -> bool {
    ["SPRING_KAFKA_", "SPRING_CLOUD_STREAM_", "MP_MESSAGING_"]
        .iter()
        .any(|it| variable.starts_with(it))
}

/// Whether the name alone shows a variable that decides what a client guarantees.
pub fn is_deciding(variable: &str) -> bool {
    !variable.contains(char::is_lowercase)
        && (is_frameworks(variable) || variable.contains("KAFKA_"))
        && (signs::is_deciding(variable) || variable.ends_with("_PRODUCER_RETRIES"))
}

/// A variable that was picked out of a deployment's text does not make its folder an application.
pub fn drop_variables(input: &Input, facts: &mut Facts) {
    // A list of variables, as in `fly.toml`, can pass for one of Spring's files.
    facts.layers.retain(|layer| {
        let mut ours = layer.entries.iter().filter(|it| is_under(it, KAFKA_KEYS)).peekable();
        let is_list = ours.peek().is_some() && ours.all(|it| is_frameworks(&it.spelt));
        !(is_list && layer.is_file() && layer.program.process.is_none())
            || signs::is_profiles(&input.path)
    });
    facts.sections.retain_mut(|section| {
        let is_variable = |it: &Entry| {
            is_frameworks(&it.spelt)
                || !it.spelt.contains(char::is_lowercase) && signs::is_deciding(&it.spelt)
                || is_deciding(&it.spelt)
        };
        if section.precedence != Precedence::Guessed
            || section.program.process.is_some()
            || matches!(section.syntax, Syntax::Environment { .. })
            || !section.entries.iter().any(is_variable)
        {
            return true;
        }
        if is_deployment(input, &signs::plain(input)) {
            section.entries.retain(|it| !is_variable(it));
        } else if !paths::is_source(&input.path) {
            section.entries.retain(|it| !is_frameworks(&it.spelt));
        }
        !section.entries.is_empty()
    });
}
