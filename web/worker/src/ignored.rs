//! What a folder's `.gitignore` files leave out.

use std::collections::BTreeMap;

use highwater_messages::File;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Each file's rules, by the path of its folder, which is empty or ends with `/`.
pub struct Ignored(BTreeMap<String, Gitignore>);

impl Ignored {
    pub fn new(files: &[File]) -> Self {
        let read = |file: &File| {
            let mut rules = GitignoreBuilder::new(".");
            for line in String::from_utf8_lossy(&file.bytes).trim_start_matches('\u{feff}').lines()
            {
                // Git passes over a pattern that it cannot read.
                _ = rules.add_line(None, line);
            }
            let folder = file.name.rfind('/').map_or("", |at| &file.name[..=at]);
            Some((folder.to_owned(), rules.build().ok()?))
        };
        Self(files.iter().filter_map(read).collect())
    }

    /// A folder's path ends with `/`. No rule can bring back what lies in an ignored folder, but
    /// `root` was asked for by name, and so is never one.
    pub fn has(&self, path: &str, root: &str) -> bool {
        let mut folders = path.match_indices('/').filter(|it| it.0 > root.len());
        folders.any(|(at, _)| self.names(&path[..at], true))
            || !path.ends_with('/') && self.names(path, false)
    }

    /// The nearest file that speaks of the path decides.
    fn names(&self, path: &str, is_folder: bool) -> bool {
        let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        let rules = starts.filter_map(|at| Some((self.0.get(&path[..at])?, &path[at..])));
        let mut matches = rules.map(|(rules, rest)| rules.matched(rest, is_folder));
        matches.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_hold_from_their_own_folder_down_and_the_nearest_wins() {
        let files = [
            (".gitignore", "\u{feff}*.env\r\n/local.yml\n[z-a]\nscratch/\n!scratch/keep.yml\n"),
            ("till/.gitignore", "!prod.env\n/old.yml\n"),
        ];
        let file = |(name, text): (&str, &str)| File { name: name.into(), bytes: text.into() };
        let ignored = Ignored::new(&files.map(file));
        for path in
            ["a.env", "till/a.env", "local.yml", "till/old.yml", "scratch/keep.yml", "a/scratch/"]
        {
            assert!(ignored.has(path, ""), "{path}");
        }
        for path in
            ["till/prod.env", "till/local.yml", "old.yml", "till/a/old.yml", "scratch", "till/"]
        {
            assert!(!ignored.has(path, ""), "{path}");
        }
    }
}
