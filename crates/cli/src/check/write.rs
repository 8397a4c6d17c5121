//! Writes to the user's files: all of a remedy's edits or none, and never half a file.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use highwater_check::Edit;
use tempfile::NamedTempFile;

use crate::exit::BadInput;

/// `named` are the files and folders that the user gave. A link may not lead an edit out of them.
pub fn apply(edits: &[Edit], named: &[PathBuf]) -> Result<(), BadInput> {
    let named: Vec<PathBuf> = named.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let mut drafts: BTreeMap<PathBuf, (&Edit, NamedTempFile)> = BTreeMap::new();
    let refuse =
        |edit: &Edit, why: &str| BadInput(format!("{}: {why} No file was changed.", edit.file));
    for edit in edits {
        let failed =
            |error: io::Error| refuse(edit, &format!("{error}. Make it and its folder writable."));
        let path = Path::new(&edit.file).canonicalize().map_err(failed)?;
        if !named.iter().any(|it| path.starts_with(it)) {
            return Err(refuse(
                edit,
                "this is a link to a file outside what was checked. Apply --diff by hand.",
            ));
        }
        // A rename would replace even a file that the user may not write to.
        fs::OpenOptions::new().write(true).open(&path).map_err(failed)?;
        let draft = draft(&path, &edit.after).map_err(failed)?;
        if drafts.insert(path, (edit, draft)).is_some_and(|it| it.0.after != edit.after) {
            return Err(refuse(
                edit,
                "this file has two names, which need different edits. Apply --diff by hand.",
            ));
        }
    }
    // Last of all, so that as little time as possible lies between this look and the renames.
    if let Some((edit, _)) = drafts
        .iter()
        .find(|(path, it)| fs::read(path).ok().as_ref() != Some(&it.0.before))
        .map(|it| it.1)
    {
        return Err(refuse(
            edit,
            "this file changed while it was being checked. Run the check again.",
        ));
    }
    for (path, (edit, draft)) in drafts {
        draft.persist(path).map_err(|error| {
            BadInput(format!(
                "{}: {}. Other files may have been changed; run the check again.",
                edit.file, error.error
            ))
        })?;
    }
    Ok(())
}

/// The new content beside the file, with its permissions, so that a rename can put it in place.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut draft = NamedTempFile::with_prefix_in(".highwater", folder)?;
    draft.as_file().set_permissions(fs::metadata(path)?.permissions())?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_written_if_any_file_has_changed_since_it_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let edit = |name: &str, now: &str| {
            let path = folder.path().join(name);
            fs::write(&path, now).unwrap();
            Edit { file: path.display().to_string(), before: b"old".into(), after: b"new".into() }
        };
        let edits = [edit("a", "old"), edit("b", "someone's edit")];
        let BadInput(message) = apply(&edits, &[folder.path().into()]).unwrap_err();
        assert!(message.contains("b: this file changed"), "{message}");
        let now = edits.each_ref().map(|it| fs::read_to_string(&it.file).unwrap());
        assert_eq!(now, ["old", "someone's edit"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "no draft is left");

        assert!(apply(&edits[..1], &[folder.path().into()]).is_ok());
        assert_eq!(fs::read_to_string(&edits[0].file).unwrap(), "new");
    }
}
