//! Makes the system to check, and its gate, out of what the page sent, or says what is to blame.

use highwater_check::{Baseline, Gate, System};
use highwater_import::{Input, Place, Warning, is_scenario};
use highwater_messages::{File, Folder, Refusal, Request};
use highwater_scenario::text::decode;
use highwater_scenario::{Error, Scenario};

const UNREADABLE: &str = "The browser would not open this, and it may hold Kafka's settings. Make it \
    readable and give the folder again, or exclude it.";

pub struct Given {
    pub system: System,
    /// With the page's choices, which win over the file's as the command's flags do.
    pub gate: Gate,
    pub is_repository: bool,
    /// The names of the files beside a folder that no environment has a place for.
    pub strays: Vec<String>,
}

pub fn given(request: &Request) -> Result<Given, Refusal> {
    let refuse = |message| Refusal { message, choice: None };
    let gate = gate(&request.folders).map_err(refuse)?;
    let is_repository = !request.folders.is_empty();
    if let Some(file) = request.files.iter().find(|file| is_scenario(&file.bytes)) {
        let is_alone = request.files.len() == 1 && !is_repository;
        let system =
            scenario(file, is_alone).map_err(|why| refuse(format!("{}: {why}", file.name)))?;
        return Ok(Given { system, gate, is_repository, strays: Vec::new() });
    }
    let with_first = |count: usize| {
        let mut gate = gate.clone();
        for (name, value) in &request.choices[..count] {
            gate.assume(name, value).map_err(|it| it.to_string())?;
        }
        Ok((system(request, &gate).map_err(|it| it.to_string())?, gate))
    };
    let (system, gate) = with_first(request.choices.len()).map_err(|error| {
        let (place, message) = blame(request.choices.len(), error, |count| with_first(count).err());
        Refusal { message, choice: place.map(|it| request.choices[it].0.clone()) }
    })?;
    let names = request.files.iter().map(|it| it.name.clone());
    let strays = names.filter(|it| is_repository && system.leaves_out(it)).collect();
    Ok(Given { system, gate, is_repository, strays })
}

/// The place of a choice that makes those before it fail, or `None` if the files fail by themselves.
/// Each trial reads every file, so the latest choice is suspected first, and then the rest by halves.
fn blame(
    choices: usize,
    mut error: String,
    mut fails_with: impl FnMut(usize) -> Option<String>,
) -> (Option<usize>, String) {
    // The first `high` choices fail. No fewer than `low` do.
    let (mut low, mut high) = (0, choices);
    while low < high {
        let count = if high == choices { high - 1 } else { low.midpoint(high) };
        match fails_with(count) {
            Some(earlier) => (high, error) = (count, earlier),
            None => low = count + 1,
        }
    }
    (high.checked_sub(1), error)
}

fn system(request: &Request, gate: &Gate) -> Result<System, highwater_import::Error> {
    let Request { files, folders, .. } = request;
    let loose = files.iter().map(|file| Input::new(&file.name, file.bytes.clone()));
    if folders.is_empty() {
        return System::of_files(loose.collect(), gate.choices.clone());
    }
    // A lone folder's files are named as the command names them when it is run in that folder.
    let name = |folder: &Folder, path: &str| match folders.len() {
        1 => path.to_owned(),
        _ => format!("{}/{path}", folder.name),
    };
    let inputs = folders.iter().flat_map(|it| {
        let input =
            |file: &File| Input { name: name(it, &file.name), ..input(&it.name, file.clone()) };
        it.files.iter().map(input)
    });
    let unread = folders.iter().flat_map(|it| {
        it.unreadable.iter().map(|path| Warning {
            at: Place { file: name(it, path.trim_end_matches('/')), line: 0 },
            key: String::new(),
            message: UNREADABLE.into(),
        })
    });
    let mut system = System::of_repository(inputs.chain(loose).collect(), gate)?;
    if let System::Files(files) = &mut system {
        files.unread.extend(unread);
    }
    Ok(system)
}

fn gate(folders: &[Folder]) -> Result<Gate, String> {
    let mut gated = folders.iter().filter(|it| it.gate.is_some());
    let Some(folder) = gated.next() else { return Ok(Gate::default()) };
    if let Some(other) = gated.next() {
        return Err(format!(
            "The folders {} and {} each have a {}, and a check follows only one. Remove one of them.",
            folder.name,
            other.name,
            Gate::FILE
        ));
    }
    let mut gate = parse_gate(folder.gate.as_ref())?;
    if let Some(file) = &folder.baseline {
        gate.baseline = Baseline::parse(&file.bytes).map_err(|error| located(file, error))?;
    }
    Ok(gate)
}

/// Its `path` starts with the folder's own name, which an application may go by.
pub fn input(folder: &str, File { name, bytes }: File) -> Input {
    Input { path: format!("{folder}/{name}"), ..Input::new(&name, bytes) }
}

pub fn parse_gate(file: Option<&File>) -> Result<Gate, String> {
    file.map_or(Ok(Gate::default()), |it| {
        Gate::parse(&it.name, &it.bytes).map_err(|error| located(it, error))
    })
}

fn located(file: &File, error: Error) -> String {
    let place = Place { file: file.name.clone(), line: error.line.unwrap_or(0) };
    format!("{place}: {}", Error { line: None, ..error })
}

fn scenario(file: &File, is_alone: bool) -> Result<System, String> {
    if !is_alone {
        let why = "This is a whole Highwater scenario, so it is checked alone. Remove it, or remove \
                   the other files.";
        return Err(why.into());
    }
    let scenario = Box::new(Scenario::from_bytes(&file.bytes).map_err(|it| it.to_string())?);
    Ok(System::Scenario { file: file.name.clone(), text: decode(&file.bytes), scenario })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choice_to_blame_is_found_in_a_few_trials() {
        for (first_to_fail, most_trials) in [(100, 1), (40, 8), (1, 8), (0, 8)] {
            let mut trials = 0;
            let (place, _) = blame(100, String::new(), |count| {
                trials += 1;
                (count >= first_to_fail).then(String::new)
            });
            assert_eq!(place, first_to_fail.checked_sub(1));
            assert!(trials <= most_trials, "{trials} trials for {first_to_fail}");
        }
    }

    fn folder(name: &str, gate: Option<&str>) -> Folder {
        let file = |name: &str, text: &str| File { name: name.into(), bytes: text.into() };
        Folder {
            name: name.into(),
            files: vec![file("application.properties", "spring.kafka.producer.acks=1")],
            gate: gate.map(|text| file(Gate::FILE, text)),
            unreadable: vec!["secrets/".into()],
            ..Folder::default()
        }
    }

    #[test]
    fn nothing_that_was_given_is_left_out_in_silence() {
        let request = Request {
            files: vec![File { name: "pasted text".into(), bytes: "acks=0".into() }],
            folders: vec![folder("till", Some("faults = 4")), folder("stock", None)],
            ..Request::default()
        };
        let Given { system, gate, strays, .. } = given(&request).ok().unwrap();
        let unread = system.files().unwrap().unread.iter().map(|it| it.at.to_string());
        assert_eq!(Vec::from_iter(unread), ["till/secrets", "stock/secrets"]);
        assert_eq!((gate.faults, strays), (4, vec!["pasted text".into()]));

        let folders = vec![folder("till", Some("")), folder("stock", Some(""))];
        let refusal = given(&Request { folders, ..request }).err().unwrap();
        assert!(refusal.message.contains("follows only one"));
    }
}
