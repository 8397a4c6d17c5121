//! A repository's files, sorted into environments that [`import`](crate::import) can each take.
//!
//! The files are read once to learn what each is about. What is then decided of a file travels with
//! it as its [`Role`], so that an environment can be imported again after an edit.

mod clusters;
mod contents;
mod environments;
mod files;
mod libraries;
mod missed;
mod plan;
mod projects;
mod role;
mod signs;
mod stage;
mod unread;
mod users;

pub use projects::Project;
pub use role::Role;
pub(crate) use role::{Reading, read};
pub use signs::{concerns_kafka, is_script, is_values, only_logs};
pub use stage::{Venue, are_for_one_stage, has_stage};
pub use users::Run;

use crate::{Choices, Error, Estate, Input, Place, Warning, choices};

pub struct Survey {
    /// There is at least one. Those for development come last.
    pub environments: Vec<Environment>,
    /// The files that look like Kafka's configuration and cannot be read.
    pub unread: Vec<Warning>,
}

/// A cluster, with the topics, the deployments and the applications that belong to it.
pub struct Environment {
    /// Such as `prod` or `docker-compose.yml`. No two are alike.
    pub name: String,
    /// Where its cluster is defined. Unset if the cluster is assumed.
    pub at: Option<Place>,
    /// It seems to be for development.
    pub is_development: bool,
    pub inputs: Vec<Input>,
    pub choices: Choices,
    /// What `import` makes of those two.
    pub estate: Estate,
}

pub fn survey(inputs: Vec<Input>, choices: &Choices) -> Result<Survey, Error> {
    choices.check_names()?;
    if choices.find(&crate::Subject::Cluster, choices::CLUSTER.0).is_some() {
        let message = "In a repository each cluster is an environment. Choose one by the environment's name, and leave out the assumption `cluster`.";
        return Err(Error::general(message.into()));
    }
    let mut unread = unread::Unread::default();
    let files = files::examine(inputs, &mut unread);
    let drafts = plan::plan(&files)?;
    let mut environments = Vec::new();
    for (draft, name) in drafts.iter().zip(environments::names(&drafts)) {
        let is_development = draft.is_development;
        let mut choices = choices.clone().in_repository();
        choices.venue = Some(Venue { stage: draft.stage.clone(), is_development });
        let mut inputs = draft.inputs(&files);
        let estate = unread.import(&mut inputs, &choices)?;
        let at = draft.cluster.as_ref().filter(|it| it.is_defined).map(|it| it.at.clone());
        environments.push(Environment { name, at, is_development, inputs, choices, estate });
    }
    let unread = unread.finish();
    if environments.is_empty() {
        return Err(match unread.into_iter().next() {
            Some(first) => Error::at(&first.at, first.message),
            None => Error::general(
                "No Kafka cluster, topic or client was found in these files. Dependencies, build output and tests are left out; to check a file in one of those, name it.".into(),
            ),
        });
    }
    Ok(Survey { environments, unread })
}

/// The folder that holds a file or a folder. It is empty at the top.
fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The folders above a path, the nearest first and the top last.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |it| (!it.is_empty()).then(|| parent(it)))
}

/// What is left of the path below the folder, if it lies there.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// How many parts two paths start with in common.
fn shared(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|it| it.0 == it.1 && !it.0.is_empty()).count()
}

/// Those with the highest score.
fn best<T, S: Ord>(all: impl IntoIterator<Item = T>, score: impl Fn(&T) -> S) -> Vec<T> {
    let mut all: Vec<T> = all.into_iter().collect();
    let highest = all.iter().map(&score).max();
    all.retain(|it| Some(score(it)) == highest);
    all
}
