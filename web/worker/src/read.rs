//! Makes the system to check out of what the page sent, or says what is to blame.

use highwater_check::System;
use highwater_import::{Choices, Input, is_scenario};
use highwater_messages::{File, Refusal, Request};
use highwater_scenario::text::decode;
use highwater_scenario::{Error, Scenario};

pub fn system(Request { files, choices, .. }: &Request) -> Result<System, Refusal> {
    if let Some(file) = files.iter().find(|file| is_scenario(&file.bytes)) {
        let refuse = |why| Refusal { message: format!("{}: {why}", file.name), choice: None };
        if files.len() > 1 {
            let why = "This is a whole Highwater scenario, so it is checked alone. Remove it, or \
                       remove the other files.";
            return Err(refuse(why.into()));
        }
        return scenario(file).map_err(|error| refuse(error.to_string()));
    }
    let with_first = |count: usize| {
        let inputs = files.iter().map(|file| Input::new(&file.name, file.bytes.clone()));
        let mut chosen = Choices::default();
        choices[..count].iter().for_each(|(name, value)| chosen.set(name, value));
        System::of_files(inputs.collect(), chosen)
    };
    with_first(choices.len()).map_err(|mut error| {
        // The choices are in the order in which they were made, so the latest are taken back first.
        for (count, (name, _)) in choices.iter().enumerate().rev() {
            match with_first(count) {
                Ok(_) => return Refusal { message: error.to_string(), choice: Some(name.clone()) },
                Err(earlier) => error = earlier,
            }
        }
        Refusal { message: error.to_string(), choice: None }
    })
}

fn scenario(file: &File) -> Result<System, Error> {
    let scenario = Box::new(Scenario::from_bytes(&file.bytes)?);
    Ok(System::Scenario { file: file.name.clone(), text: decode(&file.bytes), scenario })
}
