//! The folders that the page has or is reading. None is replaced unless the user says so.

use std::rc::Rc;

use highwater_explain::plural;
use highwater_messages::Folder;

use super::disk::DiskFolder;

#[derive(Clone, Default, PartialEq)]
pub struct Folders {
    pub held: Vec<Rc<Folder>>,
    /// The first is being read.
    pub incoming: Vec<Rc<DiskFolder>>,
    /// How far that has got.
    pub progress: String,
    /// Those that have the name of a held one. The user is asked about the first.
    pub namesakes: Vec<Rc<Folder>>,
}

#[derive(Clone)]
pub enum Action {
    Give(Rc<DiskFolder>),
    Progress(String),
    Read(Rc<DiskFolder>, Result<Folder, String>),
    Cancel,
    Remove(usize),
    Replace,
    KeepBoth,
}

impl Folders {
    pub fn is_reading(&self) -> bool {
        !self.incoming.is_empty()
    }

    /// Whether those that are held have changed, or else what to tell the user.
    pub fn obey(&mut self, action: Action) -> Result<bool, String> {
        match action {
            Action::Give(disk) => self.incoming.push(disk),
            Action::Progress(progress) => self.progress = progress,
            Action::Read(disk, folder) if self.incoming.first() == Some(&disk) => {
                self.incoming.remove(0);
                self.progress.clear();
                let refused = |why| format!("The folder {} was not added. {why}", disk.name);
                return self.add(folder.map_err(refused)?);
            }
            Action::Read(..) => {}
            Action::Cancel => (self.incoming, self.progress) = Default::default(),
            Action::Remove(index) => {
                let removed = self.held.remove(index);
                // A namesake that was waiting has nothing left to wait for.
                if let Some(at) = self.namesakes.iter().position(|it| it.name == removed.name) {
                    self.held.push(self.namesakes.remove(at));
                }
                return Ok(true);
            }
            Action::Replace | Action::KeepBoth if self.namesakes.is_empty() => {}
            Action::Replace => {
                let new = self.namesakes.remove(0);
                self.held.retain(|it| it.name != new.name);
                self.held.push(new);
                return Ok(true);
            }
            Action::KeepBoth => {
                let mut new = Rc::unwrap_or_clone(self.namesakes.remove(0));
                let mut names = (2..).map(|count| format!("{count}/{}", new.name));
                new.name = names.find(|name| !self.has(name)).unwrap_or_default();
                self.held.push(new.into());
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has(&self, name: &str) -> bool {
        self.held.iter().any(|it| it.name == name)
    }

    fn add(&mut self, folder: Folder) -> Result<bool, String> {
        if folder.files.is_empty() {
            return Err(nothing_in(&folder));
        }
        if self.held.iter().any(|it| **it == folder) {
            return Err(format!("The folder {} is already here, unchanged.", folder.name));
        }
        let is_new = !self.has(&folder.name);
        if is_new { &mut self.held } else { &mut self.namesakes }.push(folder.into());
        Ok(is_new)
    }
}

fn nothing_in(Folder { name, looked_at, unreadable, .. }: &Folder) -> String {
    let unreadable = unreadable.first().map(|first| {
        format!(" The browser would not read {} of them, such as {first}.", unreadable.len())
    });
    format!(
        "Nothing about Kafka was found in the folder {name}, which has {} of source or \
         configuration.{} Dependencies, build output, tests and what git ignores are left out.",
        plural(*looked_at as u64, "file"),
        unreadable.unwrap_or_default(),
    )
}

#[cfg(test)]
mod tests {
    use highwater_messages::File;

    use super::*;

    fn shop(text: &str) -> Folder {
        let files = vec![File { name: "producer.properties".into(), bytes: text.into() }];
        Folder { name: "shop".into(), files, ..Folder::default() }
    }

    fn held_after(answer: Action) -> Vec<String> {
        let mut folders = Folders::default();
        assert_eq!(folders.add(shop("old")), Ok(true));
        assert!(folders.add(shop("old")).unwrap_err().contains("unchanged"));
        assert_eq!(folders.add(shop("new")), Ok(false));
        folders.obey(answer).unwrap();
        let text = |it: &Folder| String::from_utf8_lossy(&it.files[0].bytes).into_owned();
        folders.held.iter().map(|it| format!("{} {}", it.name, text(it))).collect()
    }

    #[test]
    fn a_folder_is_replaced_only_if_the_user_says_so() {
        assert_eq!(held_after(Action::Cancel), ["shop old"]);
        assert_eq!(held_after(Action::Replace), ["shop new"]);
        assert_eq!(held_after(Action::Remove(0)), ["shop new"]);
        assert_eq!(held_after(Action::KeepBoth), ["shop old", "2/shop new"]);
    }
}
