//! Finds the files of a repository that may say something of Kafka.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use highwater_check::Gate;
use highwater_explain::plural;
use highwater_import::{Input, Place, Warning, concerns_kafka};
use highwater_paths as paths;
use highwater_scenario::limits::Limit;
use ignore::WalkBuilder;

use crate::input::{BadInput, Source};
use crate::output::Progress;

pub struct Walk<'a> {
    gate: &'a Gate,
    /// Where the gate's paths start, with its links resolved.
    top: PathBuf,
    seen: BTreeSet<PathBuf>,
    bytes: u64,
    progress: Progress,
    pub inputs: Vec<Input>,
    /// What the system would not let us read.
    pub unread: Vec<Warning>,
}

/// Without the `./` that a walk of the current folder puts before every name.
pub fn tidy(path: &Path) -> &Path {
    path.strip_prefix(".").ok().filter(|it| *it != Path::new("")).unwrap_or(path)
}

fn text(path: &Path) -> String {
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
        let (seen, bytes, inputs, unread) = Default::default();
        let (top, progress) = (resolve(home)?, Progress::new());
        let mut walk = Self { gate, top, seen, bytes, progress, inputs, unread };
        for path in named {
            match resolve(path)? == walk.top && !gate.paths.is_empty() {
                true => gate.paths.iter().try_for_each(|it| walk.take(&path.join(it)))?,
                false => walk.take(path)?,
            }
        }
        Ok(walk)
    }

    /// What is named is read, whatever it is called.
    fn take(&mut self, root: &Path) -> Result<(), BadInput> {
        let resolved = resolve(root)?;
        if !root.is_dir() {
            let Source { bytes, .. } = Source::read(root)?;
            self.inputs.extend(
                self.seen
                    .insert(resolved.clone())
                    .then(|| input(&self.top, root, &resolved, bytes)),
            );
            return Ok(());
        }
        let (gate, top, start, real) =
            (self.gate.clone(), self.top.clone(), root.to_owned(), resolved.clone());
        let is_wanted = move |entry: &ignore::DirEntry| {
            let inner = entry.path().strip_prefix(&start).unwrap_or(entry.path());
            let is_folder = entry.file_type().is_some_and(|it| it.is_dir());
            let in_gate = real.join(inner).strip_prefix(&top).map(text);
            !in_gate.is_ok_and(|it| gate.excludes(&it, is_folder))
                && if is_folder { paths::enters(&text(inner)) } else { paths::wants(&text(inner)) }
        };
        // A .gitignore above a folder that is in no repository is some other project's.
        let in_git = resolved.ancestors().any(|it| it.join(".git").exists());
        let mut builder = WalkBuilder::new(root);
        builder.hidden(false).ignore(false).require_git(in_git).parents(in_git);
        for entry in builder.sort_by_file_name(Ord::cmp).filter_entry(is_wanted).build() {
            match entry {
                // A link to a file is read. One to a folder is not followed, so it cannot loop.
                Ok(entry) if entry.path().is_file() => {
                    let inner = entry.path().strip_prefix(root).unwrap_or(entry.path());
                    self.file(entry.path(), &resolved.join(inner))?;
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
        self.unread.push(Warning {
            at: Place { file: text(tidy(path)), line: 0 },
            key: String::new(),
            message: format!("This cannot be opened ({cause}), and may hold Kafka's settings. Make it readable, or exclude it."),
        });
    }
}

/// Its `path` starts with the top folder's own name, which an application may go by.
fn input(top: &Path, path: &Path, absolute: &Path, bytes: Vec<u8>) -> Input {
    let inner = top.parent().and_then(|it| absolute.strip_prefix(it).ok()).unwrap_or(absolute);
    Input { path: text(inner), ..Input::new(&text(tidy(path)), bytes) }
}
