//! The whole import: files in, an estate out.

use highwater_scenario::limits;

use crate::choices::Choices;
use crate::diagnostics::{Error, Place};
use crate::estate::{self, Estate};
use crate::input::Input;
use crate::scenario_file::is_scenario;
use crate::{read, repository};

pub fn import(inputs: &[Input], choices: &Choices) -> Result<Estate, Error> {
    let whole = Place { file: inputs.first().map_or("", |input| &input.name).into(), line: 0 };
    // A repository has limits of its own, and a survey has left its scenarios out.
    if choices.is_repository() {
        choices.check_names()?;
        return estate::build(&repository::read(inputs)?, &whole, choices);
    }
    let bytes = inputs.iter().map(|input| input.bytes.len() as u64).sum();
    limits::INPUT_BYTES.check(bytes).map_err(|error| Error::general(error.to_string()))?;
    choices.check_names()?;
    if let Some(input) = inputs.iter().find(|input| is_scenario(&input.bytes)) {
        let message = "This is a Highwater scenario, not Kafka's configuration. Open it in the playground, or give it to `highwater run`, or alone to `highwater check`.";
        return Err(Error::at(&Place { file: input.name.clone(), line: 0 }, message.into()));
    }
    estate::build(&read::read(inputs)?, &whole, choices)
}
