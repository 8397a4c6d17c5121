//! Paths inside a repository, as text with `/` between the parts.

/// The folder that holds a file or a folder. It is empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The folders above a path, the nearest first and the top last.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |it| (!it.is_empty()).then(|| parent(it)))
}

/// What is left of the path below the folder, if it lies there.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// How many parts two paths start with in common.
pub fn shared(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|it| it.0 == it.1 && !it.0.is_empty()).count()
}

/// Those with the highest score.
pub fn best<T, S: Ord>(all: impl IntoIterator<Item = T>, score: impl Fn(&T) -> S) -> Vec<T> {
    let mut all: Vec<T> = all.into_iter().collect();
    let highest = all.iter().map(&score).max();
    all.retain(|it| Some(score(it)) == highest);
    all
}
