//! A repository's files, sorted into environments that [`import`](crate::import) can each take.
//!
//! The files are read once to learn what each is about. What is then decided of a file travels with
//! it as its [`FileRole`], so that an environment can be imported again after an edit.

mod clusters;
mod contents;
mod environments;
mod examine;
mod file;
mod kafka_projects;
mod missed;
mod path;
mod plan;
mod projects;
mod role;
mod shared_code;
mod signs;
mod unread;
mod variables;

pub(crate) use role::read;
pub use signs::{concerns_kafka, is_script, is_values, only_logs};

use crate::input::Reading;
use crate::stage::EnvironmentKind;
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

impl Environment {
    /// Where a file that cannot be read, or a part of one, seems to be about the cluster.
    pub fn unread_clusters(&self) -> impl Iterator<Item = &Place> {
        self.inputs.iter().filter_map(|it| match (&it.role.reading, &it.role.missed) {
            (Reading::Unread(at, scope), _) if scope.cluster => Some(at),
            (_, Some(missed)) if missed.cluster => Some(&missed.at),
            _ => None,
        })
    }
}

pub fn survey(inputs: Vec<Input>, choices: &Choices) -> Result<Survey, Error> {
    choices.check_names()?;
    if choices.find(&crate::Subject::Cluster, choices::CLUSTER.0).is_some() {
        let message = "In a repository each cluster is an environment. Choose one by the environment's name, and leave out the assumption `cluster`.";
        return Err(Error::general(message.into()));
    }
    let mut unread = unread::Unread::default();
    let files = examine::examine(inputs, &mut unread);
    let drafts = plan::plan(&files)?;
    let mut environments = Vec::new();
    for (draft, name) in drafts.iter().zip(environments::names(&drafts)) {
        let is_development = draft.is_development;
        let mut choices = choices.clone().in_repository();
        choices.environment_kind =
            Some(EnvironmentKind { stage: draft.stage.clone(), is_development });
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
