//! Finds the files of a repository that may say something of Kafka.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use highwater_check::Gate;
use highwater_explain::plural;
use highwater_import::{Input, Place, Warning, concerns_kafka};
use highwater_paths as paths;
use highwater_scenario::limits::Limit;
use ignore::WalkBuilder;

use crate::exit::BadInput;
use crate::input::InputFile;
use crate::output::Progress;

pub struct Walk<'a> {
    gate: &'a Gate,
    /// Where the gate's paths start, with its links resolved.
    top: PathBuf,
    seen: BTreeSet<PathBuf>,
    /// To folders outside the one that they were found in. They are not followed.
    links: Vec<PathBuf>,
    bytes: u64,
    progress: Progress,
    pub inputs: Vec<Input>,
    /// The names of the inputs that were named one by one, and not found in a folder.
    pub named_files: Vec<String>,
    /// What the system would not let us read.
    pub unread: Vec<Warning>,
}

/// Without the `./` that a walk of the current folder puts before every name.
pub fn tidy(path: &Path) -> &Path {
    path.strip_prefix(".").ok().filter(|it| *it != Path::new("")).unwrap_or(path)
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn resolve(path: &Path) -> Result<PathBuf, BadInput> {
    path.canonicalize().map_err(|error| {
        BadInput(format!("{}: {error}. Name a file or a folder that exists.", tidy(path).display()))
    })
}

impl<'a> Walk<'a> {
    /// `config` is the gate's file. Its `paths` stand in for the folder that it is in.
    pub fn of(named: &[PathBuf], config: Option<&Path>, gate: &'a Gate) -> Result<Self, BadInput> {
        let home = match (config.and_then(Path::parent), named) {
            (Some(folder), _) if folder != Path::new("") => folder,
            (None, [only]) => only,
            _ => Path::new("."),
        };
        let (seen, links, bytes, inputs, named_files, unread) = Default::default();
        let (top, progress) = (resolve(home)?, Progress::new());
        let mut walk =
            Self { gate, top, seen, links, bytes, progress, inputs, named_files, unread };
        for path in named {
            match resolve(path)? == walk.top && !gate.paths.is_empty() {
                true => gate.paths.iter().try_for_each(|it| walk.take(&path.join(it)))?,
                false => walk.take(path)?,
            }
        }
        let roots = named.iter().cloned().chain(gate.paths.iter().map(|it| walk.top.join(it)));
        let roots: Vec<PathBuf> = roots.filter_map(|it| it.canonicalize().ok()).collect();
        let is_read = |link: &Path| {
            link.canonicalize().is_ok_and(|it| roots.iter().any(|root| it.starts_with(root)))
        };
        for link in std::mem::take(&mut walk.links).into_iter().filter(|it| !is_read(it)) {
            walk.list(&link, "This is a link to a folder elsewhere, which is not followed. Name it beside this one, or exclude it.".into());
        }
        Ok(walk)
    }

    /// What is named is read, whatever it is called.
    fn take(&mut self, root: &Path) -> Result<(), BadInput> {
        let resolved = resolve(root)?;
        if !root.is_dir() {
            let InputFile { bytes, .. } = InputFile::read(root)?;
            if self.seen.insert(resolved.clone()) {
                let input = input(&self.top, root, &resolved, bytes);
                self.named_files.push(input.name.clone());
                self.inputs.push(input);
            }
            return Ok(());
        }
        let (gate, top, real) = (self.gate.clone(), self.top.clone(), resolved.clone());
        let is_wanted = move |inner: &Path, is_folder: bool| {
            let in_gate = real.join(inner).strip_prefix(&top).map(with_slashes);
            !in_gate.is_ok_and(|it| gate.excludes(&it, is_folder))
                && if is_folder {
                    paths::enters(&with_slashes(inner))
                } else {
                    paths::wants(&with_slashes(inner))
                }
        };
        // A .gitignore above a folder that is in no repository is some other project's.
        let in_git = resolved.ancestors().any(|it| it.join(".git").exists());
        let mut builder = WalkBuilder::new(root);
        builder.hidden(false).ignore(false).require_git(in_git).parents(in_git);
        for inner in in_git.then(|| tracked_but_ignored(root)).into_iter().flatten() {
            let is_in_reach = inner.parent().is_none_or(|it| paths::enters(&with_slashes(it)));
            if is_in_reach && is_wanted(&inner, false) && root.join(&inner).is_file() {
                self.file(&root.join(&inner), &resolved.join(&inner))?;
            }
        }
        let start = root.to_owned();
        builder.sort_by_file_name(Ord::cmp).filter_entry(move |it| {
            is_wanted(it.path().strip_prefix(&start).unwrap_or(it.path()), it.path().is_dir())
        });
        // What lies in or above the folder is no other place, and following it would loop.
        let leads_away = |link: &Path| {
            link.canonicalize()
                .is_ok_and(|it| !it.starts_with(&resolved) && !resolved.starts_with(it))
        };
        for entry in builder.build() {
            match entry {
                Ok(entry) if entry.path().is_file() => {
                    let inner = entry.path().strip_prefix(root).unwrap_or(entry.path());
                    self.file(entry.path(), &resolved.join(inner))?;
                }
                Ok(entry)
                    if entry.path_is_symlink()
                        && entry.path().is_dir()
                        && leads_away(entry.path()) =>
                {
                    self.links.push(entry.into_path());
                }
                Ok(_) => {}
                Err(ignore::Error::WithPath { path, err }) => self.fail(
                    &path,
                    &err.io_error().map_or(err.to_string(), |it| it.kind().to_string()),
                ),
                Err(error) => self.fail(root, &error.to_string()),
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, absolute: &Path) -> Result<(), BadInput> {
        if !self.seen.insert(absolute.to_owned()) {
            return Ok(());
        }
        let files = self.seen.len() as u64;
        self.progress.show(|| format!("Reading: {}", plural(files, "file")));
        let within = |limit: Limit, count| {
            limit
                .check(count)
                .map_err(|error| BadInput(format!("{}: {error}", tidy(path).display())))
        };
        within(paths::FILES, files)?;
        match crate::input::read_up_to(path, paths::FILE_BYTES.most + 1) {
            Ok(bytes) => {
                self.bytes += bytes.len() as u64;
                within(paths::BYTES, self.bytes)?;
                let input = input(&self.top, path, absolute, bytes);
                self.inputs.extend(concerns_kafka(&input).then_some(input));
            }
            Err(error) => self.fail(path, &error.kind().to_string()),
        }
        Ok(())
    }

    fn fail(&mut self, path: &Path, cause: &str) {
        self.list(path, format!("This cannot be opened ({cause}), and may hold Kafka's settings. Make it readable, or exclude it."));
    }

    fn list(&mut self, path: &Path, message: String) {
        let at = Place { file: with_slashes(tidy(path)), line: 0 };
        self.unread.push(Warning { at, key: String::new(), message });
    }
}

/// Git ignores no file that it tracks, and only git can tell which those are. Without it there are none.
fn tracked_but_ignored(folder: &Path) -> Vec<PathBuf> {
    // A repository's own settings could name a monitor, which is a program that git would run.
    let list = "-c core.fsmonitor=false ls-files -z --cached --ignored --exclude-standard";
    let output = Command::new("git").args(list.split(' ')).current_dir(folder).output();
    let names =
        output.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).unwrap_or_default();
    names.split_terminator('\0').map(PathBuf::from).collect()
}

/// Its `path` starts with the top folder's own name, which an application may go by.
fn input(top: &Path, path: &Path, absolute: &Path, bytes: Vec<u8>) -> Input {
    let inner = top.parent().and_then(|it| absolute.strip_prefix(it).ok()).unwrap_or(absolute);
    Input { path: with_slashes(inner), ..Input::new(&with_slashes(tidy(path)), bytes) }
}
