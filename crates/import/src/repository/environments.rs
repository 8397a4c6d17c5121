//! Which files go with which cluster.

use std::collections::{BTreeMap, BTreeSet};

use super::clusters::{self, Cluster, MAX_ENVIRONMENTS};
use super::files::{File, Kind};
use super::projects::INFRASTRUCTURE;
use super::role::Reading;
use super::stage::{Level, Stage};
use super::{ancestors, below, best, parent, shared};
use crate::{Error, Input, Place, branches};

/// The environment that stands for production where no file defines its cluster.
const ASSUMED: &str = "assumed-production";

pub struct Plan {
    pub name: String,
    pub at: Option<Place>,
    pub is_development: bool,
    pub inputs: Vec<Input>,
}

struct Environment {
    cluster: Option<Cluster>,
    stage: Option<Stage>,
    is_development: bool,
    /// The folder that it serves. Unset, it may serve any.
    territory: Option<String>,
    files: BTreeSet<usize>,
    /// It has its cluster from an environment with no stage.
    is_derived: bool,
}

impl Environment {
    fn assumed(stage: Option<Stage>) -> Self {
        let is_development = stage.as_ref().is_some_and(Stage::is_development);
        Self {
            cluster: None,
            stage,
            is_development,
            territory: None,
            files: BTreeSet::new(),
            is_derived: false,
        }
    }

    fn is_local(&self) -> bool {
        self.cluster.as_ref().is_some_and(|it| it.kind == Kind::Local)
    }

    /// How near it is to a file. Unset if it serves another folder.
    fn nearness(&self, file: &File) -> Option<usize> {
        match &self.territory {
            Some(folder) => below(&file.path, folder).map(|_| shared(folder, &file.path)),
            None => Some(0),
        }
    }
}

/// The folder of the applications that a cluster at `path` is for, if they are not all.
fn territory(path: &str, with_applications: &BTreeSet<&str>) -> Option<String> {
    let is_own = |name: &&str| {
        !INFRASTRUCTURE.contains(name)
            && !["conf", "config", "kafka", "src"].contains(name)
            && Stage::of_name(name).is_none()
    };
    let folder = parent(path).split('/').take_while(is_own).collect::<Vec<_>>().join("/");
    (!folder.is_empty() && with_applications.contains(folder.as_str())).then_some(folder)
}

struct Planner<'a> {
    files: &'a [File],
    all: Vec<Environment>,
}

pub fn plan(files: &[File]) -> Result<Vec<Plan>, Error> {
    let applications = files.iter().filter(|it| it.kind == Kind::Application && it.tells);
    let with_applications = applications.flat_map(|it| ancestors(&it.path)).collect();
    let of_cluster = |cluster: Cluster| Environment {
        stage: cluster.stage.clone(),
        is_development: cluster
            .stage
            .as_ref()
            .map_or(cluster.kind == Kind::Local, Stage::is_development),
        territory: territory(&cluster.path, &with_applications),
        files: BTreeSet::new(),
        cluster: Some(cluster),
        is_derived: false,
    };
    let all: Vec<Environment> = clusters::find(files)?.into_iter().map(of_cluster).collect();
    let mut planner = Planner { files, all };
    planner.add_stages()?;
    planner.place();
    Ok(planner.finish())
}

impl Planner<'_> {
    /// Those of the candidates that are nearest to the file.
    fn nearest(&self, file: &File, is_candidate: impl Fn(&Environment) -> bool) -> Vec<usize> {
        let candidates = || (0..self.all.len()).filter(|it| is_candidate(&self.all[*it]));
        let serving = candidates().filter(|it| self.all[*it].nearness(file).is_some());
        best(serving, |it| self.all[*it].nearness(file))
    }

    /// The environments that a file for one stage applies to.
    fn of_stage(&self, file: &File, stage: &Stage) -> Vec<usize> {
        let may_apply = |it: &Environment| match file.kind {
            Kind::Deployed => !it.is_local(),
            Kind::Local => it.is_local() || it.cluster.is_none() || !it.is_development,
            _ => true,
        };
        let named = self.nearest(file, |it| {
            may_apply(it) && it.stage.as_ref().is_some_and(|it| stage.covers(it))
        });
        if !named.is_empty() || !stage.is_development() {
            return named;
        }
        self.nearest(file, |it| may_apply(it) && it.is_development && it.stage.is_none())
    }

    /// Files for a stage that has no cluster of its own make an environment all the same.
    fn add_stages(&mut self) -> Result<(), Error> {
        let mut replaced = BTreeSet::new();
        let mut staged: Vec<(&File, &Stage)> = self
            .files
            .iter()
            .filter(|it| it.tells && !it.is_named)
            .filter_map(|it| Some((it, it.stage.as_ref()?)))
            .collect();
        // `prod` applies to `prod-eu`, which must be there first.
        staged.sort_by_key(|it| std::cmp::Reverse(it.1.name().len()));
        for (file, stage) in staged {
            if !self.of_stage(file, stage).is_empty() {
                continue;
            }
            let wider = self.nearest(file, |it| {
                !it.is_derived
                    && !it.is_local()
                    && it.cluster.is_some()
                    && it.stage.as_ref().is_some_and(|it| it.covers(stage))
            });
            let open = self.nearest(file, |it| it.stage.is_none() && !it.is_development);
            let bases = best(if wider.is_empty() { open } else { wider }, |it| {
                self.all[*it].cluster.as_ref().map(|it| shared(&it.path, &file.path))
            });
            for &base in &bases {
                let Environment { cluster, territory, .. } = &self.all[base];
                let (cluster, territory) = (cluster.clone(), territory.clone());
                let is_base =
                    cluster.as_ref().is_some_and(|it| it.path.split('/').any(|it| it == "base"));
                replaced.extend((is_base || stage.level == Level::Production).then_some(base));
                self.all.push(Environment {
                    cluster,
                    territory,
                    is_derived: true,
                    ..Environment::assumed(Some(stage.clone()))
                });
            }
            if bases.is_empty() {
                self.all.push(Environment::assumed(Some(stage.clone())));
            }
            if self.all.len() > MAX_ENVIRONMENTS {
                return Err(clusters::too_many(&Place { file: file.input.name.clone(), line: 0 }));
            }
        }
        let mut order = 0..;
        self.all.retain(|_| order.next().is_some_and(|it| !replaced.contains(&it)));
        Ok(())
    }

    /// The environments other than for development that a file with no stage applies to.
    fn deployed(&self, file: &File) -> Vec<usize> {
        let is_real =
            |it: &Environment| !it.is_development && (it.cluster.is_some() || it.stage.is_some());
        let nearest = self.nearest(file, is_real);
        let is_served =
            self.all.iter().any(|it| it.territory.is_some() && it.nearness(file).is_some());
        let territories: BTreeSet<_> =
            self.all.iter().filter(|it| is_real(it)).map(|it| &it.territory).collect();
        match nearest.is_empty() && !is_served && territories.len() == 1 {
            true => (0..self.all.len()).filter(|it| is_real(&self.all[*it])).collect(),
            false => nearest,
        }
    }

    fn place(&mut self) {
        let has_clusters = !self.all.is_empty();
        let assumed = self.all.len();
        self.all.push(Environment::assumed(None));
        self.all.push(Environment::assumed(Some(Stage::development())));
        let mut owners: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, cluster) in
            self.all.iter().enumerate().filter_map(|it| Some((it.0, it.1.cluster.as_ref()?)))
        {
            cluster.files.keys().for_each(|file| owners.entry(*file).or_default().push(index));
        }
        for (index, file) in self.files.iter().enumerate().filter(|it| !it.1.is_named) {
            let is_real =
                |it: &Environment| it.cluster.is_some() || it.stage != Some(Stage::development());
            let for_development = |is_wanted: &dyn Fn(&Environment) -> bool| {
                self.nearest(file, |it| it.is_development && is_real(it) && is_wanted(it))
            };
            let or = |found: Vec<usize>, fallback: usize| {
                if found.is_empty() { vec![fallback] } else { found }
            };
            let homes = match (owners.remove(&index), &file.stage, file.kind) {
                (Some(mut owners), stage, _) => {
                    // A stage's topics for a shared cluster are that stage's alone.
                    let is_its = |it: &usize| match (stage, &self.all[*it].stage) {
                        (Some(own), Some(theirs)) => own.covers(theirs) || theirs.covers(own),
                        (own, _) => own.is_none(),
                    };
                    if owners.iter().any(is_its) {
                        owners.retain(is_its);
                    }
                    owners
                }
                (_, Some(stage), _) => self.of_stage(file, stage),
                (_, _, Kind::Local) => {
                    let beside = |it: &usize| {
                        self.all[*it].cluster.as_ref().map(|it| shared(&it.path, &file.path))
                    };
                    let local = best(for_development(&Environment::is_local), beside);
                    or(local, assumed + usize::from(has_clusters))
                }
                (_, _, Kind::Deployed) => {
                    [or(self.deployed(file), assumed), for_development(&|it| !it.is_local())]
                        .concat()
                }
                _ => [or(self.deployed(file), assumed), for_development(&|_| true)].concat(),
            };
            for home in homes {
                self.all[home].files.insert(index);
            }
        }
        // A deployment's variables are of no use without the application that reads them.
        let is_shown = |it: &Environment| it.files.iter().any(|it| self.files[*it].tells);
        if is_shown(&self.all[assumed + 1]) {
            let applications = (0..self.files.len()).filter(|it| {
                self.files[*it].kind == Kind::Application
                    && self.files[*it].stage.is_none()
                    && !self.files[*it].is_named
            });
            self.all[assumed + 1].files.extend(applications);
        }
        let files = self.files;
        self.all.retain(|it| it.files.iter().any(|it| files[*it].tells));
    }

    fn finish(mut self) -> Vec<Plan> {
        self.all.sort_by_key(|it| {
            (
                it.is_development,
                it.stage.as_ref().map_or(Level::Production, |it| it.level),
                it.cluster.is_none(),
            )
        });
        let names = names(&self.all);
        let plan = |(environment, name): (&Environment, String)| {
            let cluster = environment.cluster.as_ref();
            Plan {
                name,
                at: cluster.filter(|it| it.is_defined).map(|it| it.at.clone()),
                is_development: environment.is_development,
                inputs: self.inputs(environment),
            }
        };
        self.all.iter().zip(names).map(plan).collect()
    }

    fn inputs(&self, environment: &Environment) -> Vec<Input> {
        let needed = environment.files.iter().flat_map(|it| &self.files[*it].needs);
        let all: BTreeSet<usize> = environment.files.iter().chain(needed).copied().collect();
        let input = |index: usize| {
            let file = &self.files[index];
            let mut input = file.input.clone();
            if !environment.files.contains(&index) && input.role.reading == Reading::Whole {
                input.role.reading = Reading::Context;
            }
            let own = environment.cluster.as_ref().and_then(|it| it.files.get(&index));
            let own: BTreeSet<&usize> = own.into_iter().flatten().collect();
            input.role.elsewhere = (0..file.pieces.len()).filter(|it| !own.contains(it)).collect();
            input
        };
        all.into_iter().map(input).collect()
    }
}

/// Each one's stage, else its cluster's name, else where that is; whichever first tells it apart.
fn names(all: &[Environment]) -> Vec<String> {
    let candidates = |it: &Environment| -> Vec<String> {
        let stage = it.stage.as_ref().map(Stage::name);
        let Some(cluster) = &it.cluster else {
            return vec![stage.map_or(ASSUMED.into(), |it| format!("assumed-{it}"))];
        };
        let own = [cluster.name.clone(), branches::plain(&cluster.path)];
        let own = own.map(|name| {
            stage
                .iter()
                .filter(|_| it.is_derived)
                .fold(name, |name, stage| format!("{stage}-{name}"))
        });
        stage.filter(|_| !it.is_local()).into_iter().chain(own).collect()
    };
    let candidates: Vec<Vec<String>> = all.iter().map(candidates).collect();
    let mut names: Vec<String> = Vec::new();
    for own in &candidates {
        let is_unique =
            |name: &&String| candidates.iter().filter(|it| it.contains(name)).count() == 1;
        let wanted = own.iter().find(is_unique).or(own.last()).cloned().unwrap_or_default();
        let numbered = (2..).map(|count| format!("{wanted}-{count}"));
        names.extend([wanted.clone()].into_iter().chain(numbered).find(|it| !names.contains(it)));
    }
    names
}
