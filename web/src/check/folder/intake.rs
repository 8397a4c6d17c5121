//! Reads a folder, with the worker to say which files to read and which to keep.

use std::collections::BTreeSet;

use futures::future::join_all;
use gloo::file::futures::read_as_bytes;
use highwater_explain::{number, plural};
use highwater_messages::{File, Folder, GATE_FILE, IGNORE_FILE, INDEX_FILES, Job, Listing, Scope};
use highwater_paths::{BYTES, FILE_BYTES, FILES, Limit};
use serde::de::DeserializeOwned;
use yew::Callback;

use super::disk::{DiskFolder, is_ignore_file};
use crate::check::worker::FAILED;
use crate::host::Host;
use crate::thread::Thread;

/// Files are read and sifted this many at a time, so that a large repository is never in memory.
const BATCH: usize = 32;
/// The page and each of its workers hold a copy, in a memory of 4 GiB at most.
const KEPT_BYTES: Limit = Limit::new(
    256 << 20,
    "bytes that bear on Kafka, in the page",
    "Check a folder further down, or use the highwater command.",
);

/// The error is for the user, as is what `tell` is given on the way.
pub async fn read(
    disk: &DiskFolder,
    host: &Host,
    tell: Callback<String>,
) -> Result<Folder, String> {
    let mut folder = Folder { name: disk.name.clone(), ..Folder::default() };
    folder.gate = gate(disk).await?;
    let thread = Thread::spawn(host).ok_or(FAILED)?;
    let scope: Result<_, String> = ask(&thread, Job::Scope(folder.gate.clone())).await?;
    let Scope { roots, baseline } = scope?;
    if let Some(path) = baseline {
        folder.baseline = Some(load(disk, &path).await.ok_or_else(|| missing(&path))?);
    }
    let mut paths = BTreeSet::new();
    for root in roots {
        let listing = list(disk, root, folder.gate.clone(), &tell).await?;
        paths.extend(ask::<Result<Vec<String>, String>>(&thread, Job::Select(listing)).await??);
    }
    let paths = Vec::from_iter(paths);
    FILES.check(paths.len() as u64).map_err(|it| it.to_string())?;

    let (mut read, mut kept) = (0, 0);
    for batch in paths.chunks(BATCH) {
        let done = number(folder.looked_at as u64);
        tell.emit(format!("{done} of {} read", plural(paths.len() as u64, "file")));
        let mut files = load_all(disk, batch, &mut folder.unreadable).await;
        read += size(&files);
        BYTES.check(read).map_err(|it| it.to_string())?;
        let job = Job::Sift { folder: disk.name.clone(), files: files.clone() };
        let mut keeps = ask::<Vec<bool>>(&thread, job).await?.into_iter();
        files.retain(|_| keeps.next() == Some(true));
        kept += size(&files);
        KEPT_BYTES.check(kept).map_err(|it| it.to_string())?;
        folder.files.append(&mut files);
        folder.looked_at += batch.len();
    }
    Ok(folder)
}

/// A gate that is there must be followed, or the answer would not be the command's.
async fn gate(disk: &DiskFolder) -> Result<Option<File>, String> {
    if disk.open(GATE_FILE).await.is_none() {
        return Ok(None);
    }
    load(disk, GATE_FILE).await.map(Some).ok_or_else(|| format!("{GATE_FILE} could not be read."))
}

fn missing(path: &str) -> String {
    format!("{GATE_FILE} names {path}, which is not in the folder or could not be read.")
}

async fn list(
    disk: &DiskFolder,
    root: String,
    gate: Option<File>,
    tell: &Callback<String>,
) -> Result<Listing, String> {
    let progress = |count: usize| tell.emit(format!("{} listed", plural(count as u64, "file")));
    let Some(paths) = disk.list(&root, progress).await? else {
        if root.is_empty() {
            return Err("The browser would not list it. Try “Choose a folder”.".into());
        }
        disk.open(&root).await.ok_or_else(|| missing(&root))?;
        return Ok(Listing {
            paths: vec![root.clone()],
            root,
            ignores: Vec::new(),
            index: None,
            gate: None,
        });
    };
    let (mut ignores, paths): (Vec<_>, _) = paths.into_iter().partition(|it| is_ignore_file(it));
    let above = root.match_indices('/').map(|it| it.0 + 1).chain((!root.is_empty()).then_some(0));
    ignores.extend(above.map(|end| format!("{}{IGNORE_FILE}", &root[..end])));
    // Like git, it goes on without one that cannot be read, and so leaves less out.
    let ignores = load_all(disk, &ignores, &mut Vec::new()).await;
    let index = load_all(disk, &INDEX_FILES.map(String::from), &mut Vec::new()).await;
    Ok(Listing { root, paths, ignores, index: index.into_iter().next(), gate })
}

fn size(files: &[File]) -> u64 {
    files.iter().map(|it| it.bytes.len() as u64).sum()
}

async fn load_all(disk: &DiskFolder, paths: &[String], unreadable: &mut Vec<String>) -> Vec<File> {
    let files = join_all(paths.iter().map(|it| load(disk, it))).await;
    unreadable.extend(paths.iter().zip(&files).filter(|it| it.1.is_none()).map(|it| it.0.clone()));
    files.into_iter().flatten().collect()
}

/// `None` if the browser would not read it. Of a file that is over the limit it reads just enough
/// to show that, and the check refuses it by name if it looks like Kafka's.
async fn load(disk: &DiskFolder, path: &str) -> Option<File> {
    let mut file = disk.open(path).await?;
    if file.size() > FILE_BYTES.most {
        file = file.slice(0, FILE_BYTES.most + 1);
    }
    Some(File { name: path.into(), bytes: read_as_bytes(&file).await.ok()? })
}

async fn ask<R: DeserializeOwned + 'static>(thread: &Thread, job: Job) -> Result<R, String> {
    thread.ask(&job).await.ok_or_else(|| FAILED.into())
}
