//! A folder on the user's disk, in the two forms in which a browser gives one.

use std::collections::BTreeMap;

use futures::future::join_all;
use gloo::file::File;
use highwater_messages::IGNORE_FILE;
use highwater_paths::{enters, wants};
use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry, FileSystemFlags};

/// How many folders are listed at once. Each answer is a round trip to the browser's own process.
const AT_ONCE: usize = 32;
/// A browser that follows symbolic links would list a loop of them for ever.
const MOST_FOLDERS: usize = 200_000;

pub struct DiskFolder {
    pub name: String,
    form: Form,
}

enum Form {
    Dropped(FileSystemDirectoryEntry),
    /// The browser has listed every file already.
    Chosen(BTreeMap<String, File>),
}

/// The same folder, given twice, may have changed in between.
impl PartialEq for DiskFolder {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl DiskFolder {
    pub fn dropped(entry: FileSystemEntry) -> Self {
        Self { name: entry.name(), form: Form::Dropped(entry.unchecked_into()) }
    }

    /// `None` if the folder has no files, for then the browser does not even give its name.
    pub fn chosen(files: Vec<File>) -> Option<Self> {
        let name = whole_path(files.first()?).split_once('/')?.0.to_owned();
        let by_path = |file| Some((whole_path(&file).split_once('/')?.1.to_owned(), file));
        Some(Self { name, form: Form::Chosen(files.into_iter().filter_map(by_path).collect()) })
    }

    /// The paths of the files below `root` that are worth reading, and with a final `/` those of
    /// folders that cannot be listed. `None` if `root` is no folder that can be.
    pub async fn list(
        &self,
        root: &str,
        progress: impl Fn(usize),
    ) -> Result<Option<Vec<String>>, String> {
        let prefix = if root.is_empty() { String::new() } else { format!("{root}/") };
        let inner = match &self.form {
            Form::Dropped(top) => match descend(top, root).await {
                Some(folder) => walk(folder, progress).await?,
                None => None,
            },
            Form::Chosen(files) => {
                let mut inner = files.keys().filter_map(|it| it.strip_prefix(&prefix)).peekable();
                let is_folder = inner.peek().is_some();
                let is_reached = |path: &str| path.rsplit_once('/').is_none_or(|it| enters(it.0));
                is_folder.then(|| {
                    inner.filter(|it| is_reached(it) && keeps(it)).map(String::from).collect()
                })
            }
        };
        Ok(inner.map(|paths| paths.iter().map(|it| format!("{prefix}{it}")).collect()))
    }

    pub async fn open(&self, path: &str) -> Option<File> {
        let top = match &self.form {
            Form::Chosen(files) => return files.get(path).cloned(),
            Form::Dropped(top) => top,
        };
        let entry = called_back(|done, failed| {
            let flags = FileSystemFlags::new();
            top.get_file_with_path_and_options_and_callback_and_callback(
                Some(path),
                &flags,
                done,
                failed,
            );
        });
        let entry: FileSystemFileEntry = entry.await?;
        let file = called_back(|done, failed| entry.file_with_callback_and_callback(done, failed));
        file.await.map(|file: web_sys::File| file.into())
    }
}

pub fn is_ignore_file(path: &str) -> bool {
    path.rsplit('/').next() == Some(IGNORE_FILE)
}

fn keeps(path: &str) -> bool {
    wants(path) || is_ignore_file(path)
}

/// It starts with the folder's name. web-sys has no getter for it.
fn whole_path(file: &File) -> String {
    let path = Reflect::get(AsRef::<web_sys::File>::as_ref(file), &"webkitRelativePath".into());
    path.ok().and_then(|it| it.as_string()).unwrap_or_default()
}

async fn descend(top: &FileSystemDirectoryEntry, path: &str) -> Option<FileSystemDirectoryEntry> {
    if path.is_empty() {
        return Some(top.clone());
    }
    let flags = FileSystemFlags::new();
    called_back(|done, failed| {
        top.get_directory_with_path_and_options_and_callback_and_callback(
            Some(path),
            &flags,
            done,
            failed,
        );
    })
    .await
}

async fn walk(
    top: FileSystemDirectoryEntry,
    progress: impl Fn(usize),
) -> Result<Option<Vec<String>>, String> {
    let (mut paths, mut listed) = (Vec::new(), 0);
    let mut waiting = vec![(String::new(), top)];
    while !waiting.is_empty() {
        let folders = waiting.split_off(waiting.len().saturating_sub(AT_ONCE));
        listed += folders.len();
        if listed > MOST_FOLDERS {
            return Err(format!(
                "It is over the limit of {MOST_FOLDERS} folders. Give a folder inside it."
            ));
        }
        let contents = join_all(folders.iter().map(|it| entries(&it.1))).await;
        for ((prefix, _), entries) in folders.into_iter().zip(contents) {
            if entries.is_none() && prefix.is_empty() {
                return Ok(None);
            }
            paths.extend(entries.is_none().then(|| prefix.clone()));
            for entry in entries.into_iter().flatten() {
                let path = format!("{prefix}{}", entry.name());
                if !entry.is_directory() {
                    paths.extend(keeps(&path).then_some(path));
                } else if enters(&path) {
                    waiting.push((path + "/", entry.unchecked_into()));
                }
            }
        }
        progress(paths.len());
    }
    Ok(Some(paths))
}

/// A browser gives them a part at a time, and then an empty part.
async fn entries(folder: &FileSystemDirectoryEntry) -> Option<Vec<FileSystemEntry>> {
    let (reader, mut all) = (folder.create_reader(), Vec::new());
    loop {
        let part = called_back(|done, failed| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(done, failed) {
                _ = failed.call1(&JsValue::NULL, &error);
            }
        });
        let part: Array = part.await?;
        if part.length() == 0 {
            return Some(all);
        }
        all.extend(part.iter().map(JsCast::unchecked_into::<FileSystemEntry>));
    }
}

/// The API of directory entries is older than promises.
async fn called_back<T: JsCast>(start: impl Fn(&Function, &Function)) -> Option<T> {
    let promise = Promise::new(&mut |done, failed| start(&done, &failed));
    JsFuture::from(promise).await.ok().map(JsCast::unchecked_into)
}
