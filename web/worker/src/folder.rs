//! Tells the page which of a folder's files to read and to keep, by the command's own rules.

use highwater_import::concerns_kafka;
use highwater_messages::{File, Listing, Scope};

use crate::ignored::Ignored;
use crate::read;
use crate::tracked::Tracked;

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

pub fn select(listing: Listing) -> Result<Vec<String>, String> {
    let Listing { root, mut paths, ignores, index, gate } = listing;
    let tracked = Tracked::new(index.as_ref().map(|it| &it.bytes[..]));
    let (gate, ignored) = (read::parse_gate(gate.as_ref())?, Ignored::new(&ignores));
    paths.retain(|path| {
        (!ignored.has(path, &root) || tracked.may_have(path))
            && !gate.excludes(path.trim_end_matches('/'), path.ends_with('/'))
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
            index: None,
            gate: Some(file("highwater.toml", "exclude = ['old/']")),
        };
        assert_eq!(select(listing("")), Ok(vec![]));
        assert_eq!(select(listing("live")), Ok(vec!["live/a.txt".into()]));
    }

    /// Of a repository whose `.gitignore` matches every file, and whose index Git writes.
    fn selected(init: &str, rewrite: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        // Names of eight lengths in a row have each of the index's paddings.
        let names = (1..=8).map(|it| format!("{}.env", "a".repeat(it)));
        let paths: Vec<String> = names.chain(["é.env".into(), "local.env".into()]).collect();
        paths.iter().for_each(|it| std::fs::write(folder.path().join(it), it).unwrap());
        for line in [init, "add a*.env", "add --intent-to-add é.env", rewrite] {
            let mut git = std::process::Command::new("git");
            assert!(
                git.args(line.split(' ')).current_dir(&folder).output().unwrap().status.success()
            );
        }
        let bytes = std::fs::read(folder.path().join(".git/index")).unwrap();
        let (ignores, index) =
            (vec![file(".gitignore", "*.env")], Some(File { name: String::new(), bytes }));
        select(Listing { root: String::new(), paths, ignores, index, gate: None }).unwrap()
    }

    #[test]
    fn an_ignored_file_is_read_if_git_tracks_it_or_may() {
        let tracked = selected("init", "status");
        assert!(tracked.len() == 9 && !tracked.contains(&"local.env".into()), "{tracked:?}");
        for (init, rewrite) in [
            ("init", "update-index --index-version 4"),
            ("init", "update-index --split-index"),
            ("init --object-format=sha256", "status"),
        ] {
            assert_eq!(selected(init, rewrite).len(), 10, "{init}, {rewrite}");
        }
    }

    #[test]
    fn a_mistake_in_the_gate_has_its_place() {
        let error = scope(Some(&file("highwater.toml", "\nrequire = ['no_los']"))).unwrap_err();
        assert!(error.starts_with("highwater.toml:2: ") && error.contains("no_loss"), "{error}");
    }
}
