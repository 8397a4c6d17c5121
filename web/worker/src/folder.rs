//! Tells the page which of a folder's files to read and to keep, by the command's own rules.

use highwater_import::concerns_kafka;
use highwater_messages::{File, Listing, Scope};

use crate::ignored::Ignored;
use crate::read;

pub fn scope(gate: Option<&File>) -> Result<Scope, String> {
    let gate = read::parse_gate(gate)?;
    let prefix = |path: &String| if path == "." { String::new() } else { path.clone() };
    let roots = match gate.paths.is_empty() {
        true => vec![String::new()],
        false => gate.paths.iter().map(prefix).collect(),
    };
    let baseline = gate.baseline_file.map(|it| it.trim_start_matches("./").to_owned());
    Ok(Scope { roots, baseline })
}

pub fn select(Listing { root, mut paths, ignores, gate }: Listing) -> Result<Vec<String>, String> {
    let (gate, ignored) = (read::parse_gate(gate.as_ref())?, Ignored::new(&ignores));
    paths.retain(|path| {
        !ignored.has(path, &root) && !gate.excludes(path.trim_end_matches('/'), path.ends_with('/'))
    });
    Ok(paths)
}

pub fn sift(folder: &str, files: Vec<File>) -> Vec<bool> {
    files.into_iter().map(|file| concerns_kafka(&read::input(folder, file))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str, text: &str) -> File {
        File { name: name.into(), bytes: text.into() }
    }

    #[test]
    fn git_and_the_gate_leave_files_out_but_not_a_folder_that_the_gate_names() {
        let listing = |root: &str| Listing {
            root: root.into(),
            paths: ["live/a.txt", "live/b.env", "live/old/", "live/old/c.txt"]
                .map(String::from)
                .into(),
            ignores: vec![file(".gitignore", "live/\n*.env")],
            gate: Some(file("highwater.toml", "exclude = ['old/']")),
        };
        assert_eq!(select(listing("")), Ok(vec![]));
        assert_eq!(select(listing("live")), Ok(vec!["live/a.txt".into()]));
    }

    #[test]
    fn a_mistake_in_the_gate_has_its_place() {
        let error = scope(Some(&file("highwater.toml", "\nrequire = ['no_los']"))).unwrap_err();
        assert!(error.starts_with("highwater.toml:2: ") && error.contains("no_loss"), "{error}");
    }
}
