//! Adds files to those that the page has, without ever replacing one.

use std::rc::Rc;

use highwater_messages::File;

/// A browser gives only a file's name, and files in one folder are one application's. So files that
/// arrive together, of which a name is taken, go to a numbered folder. The result says what was
/// done, unless they were simply added.
pub fn add(files: &mut Vec<Rc<File>>, arrivals: Vec<File>) -> Option<String> {
    if arrivals.iter().all(|new| files.iter().any(|old| is_copy(old, new))) {
        return arrivals.first().map(|it| format!("{} is already here, unchanged.", it.name));
    }
    let is_free = |files: &[Rc<File>], folder, name: &str| {
        let path = path(folder, name);
        files.iter().all(|old| old.name != path)
    };
    let fits_all = |folder: &usize| arrivals.iter().all(|new| is_free(files, *folder, &new.name));
    let first = (1..).find(fits_all)?;
    let mut notice = None;
    for File { name, bytes } in arrivals {
        let folder = (first..).find(|folder| is_free(files, *folder, &name))?;
        let path = path(folder, &name);
        if !is_free(files, 1, &name) {
            notice.get_or_insert(format!(
                "There is already a file called {name}, so the new one is {path}, in a folder of \
                 its own. If it was meant to replace the first, remove that one."
            ));
        }
        files.push(Rc::new(File { name: path, bytes }));
    }
    notice
}

fn is_copy(old: &File, new: &File) -> bool {
    old.name.rsplit('/').next() == Some(&new.name) && old.bytes == new.bytes
}

fn path(folder: usize, name: &str) -> String {
    if folder == 1 { name.into() } else { format!("{folder}/{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_after(drops: &[&[(&str, &str)]]) -> Vec<String> {
        let mut files = Vec::new();
        for drop in drops {
            let file = |it: &(&str, &str)| File { name: it.0.into(), bytes: it.1.into() };
            add(&mut files, drop.iter().map(file).collect());
        }
        files.iter().map(|file| file.name.clone()).collect()
    }

    #[test]
    fn files_that_arrive_together_stay_together() {
        let drops: [&[_]; 3] = [&[("a", "1")], &[("b", "2"), ("a", "2")], &[("c", "3")]];
        assert_eq!(names_after(&drops), ["a", "2/b", "2/a", "c"]);
    }

    #[test]
    fn namesakes_in_one_drop_are_parted() {
        assert_eq!(names_after(&[&[("a", "1"), ("a", "2"), ("a", "3")]]), ["a", "2/a", "3/a"]);
    }

    #[test]
    fn the_same_file_is_not_added_twice() {
        assert_eq!(names_after(&[&[("a", "1")], &[("a", "2")], &[("a", "2")]]), ["a", "2/a"]);
    }
}
