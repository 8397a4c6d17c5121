//! Reading the files that a command is given, and saying what is wrong with them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use highwater_audit::expect;
use highwater_scenario::{Error, Plan, Scenario, limits};

use crate::exit::BadInput;
use crate::output;

pub struct InputFile {
    /// As messages name it.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// `-` is standard input.
pub fn read_up_to(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let from: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    from.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

impl InputFile {
    /// `-` is standard input. Reading stops at the limit, so an endless stream is refused too.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        let stdin = path == Path::new("-");
        let name = if stdin { "standard input".to_owned() } else { path.display().to_string() };
        let bytes = read_up_to(path, limits::INPUT_BYTES.most + 1).map_err(|error| {
            BadInput(format!("{name}: {error}. Name a readable file, or `-` for standard input."))
        })?;
        if bytes.len() as u64 > limits::INPUT_BYTES.most {
            let limits::Limit { most, unit, .. } = limits::INPUT_BYTES;
            return Err(BadInput(format!("{name}: over the limit of {most} {unit}. Shorten it.")));
        }
        Ok(Self { name, bytes })
    }

    pub fn scenario(&self) -> Result<Scenario, BadInput> {
        let scenario = Scenario::from_bytes(&self.bytes).map_err(|error| self.blame(error))?;
        let plan = self.plan(&scenario)?;
        expect::validate(&plan, &scenario.expect).map_err(|error| self.blame(error))?;
        Ok(scenario)
    }

    pub fn plan(&self, scenario: &Scenario) -> Result<Rc<Plan>, BadInput> {
        scenario.plan().map(Rc::new).map_err(|error| self.blame(error))
    }

    /// Says what the scenario asks for in vain, and which of Kafka's defaults were lowered for it.
    pub fn warn_of_notes(&self, scenario: &Scenario) {
        for note in scenario.notes().into_iter().chain(scenario.lowered_defaults()) {
            output::warn(&format!("warning: {}: {}: {}", self.name, note.path, note.text));
        }
    }

    /// `file:line`, as editors expect it.
    pub fn place(&self, line: Option<u32>) -> String {
        line.map_or(self.name.clone(), |line| format!("{}:{line}", self.name))
    }

    pub fn blame(&self, error: Error) -> BadInput {
        BadInput(format!("{}: {}", self.place(error.line), Error { line: None, ..error }))
    }
}
