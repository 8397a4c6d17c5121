//! Which files go with which cluster.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::clusters::{self, MAX_ENVIRONMENTS};
use super::environments::Draft;
use super::file::{File, Kind, Relevance};
use super::path::{ancestors, below, best, parent, shared};
use super::projects;
use crate::stage::{Level, Stage};
use crate::{Error, Place};

struct Planner<'a> {
    files: &'a [File],
    all: Vec<Draft>,
}

/// The environments that have something to check, production first.
pub fn plan(files: &[File]) -> Result<Vec<Draft>, Error> {
    let applications = files
        .iter()
        .filter(|it| it.kind == Kind::Application && it.relevance == Relevance::Telling);
    let with_applications = applications.flat_map(|it| ancestors(&it.path)).collect();
    let all = clusters::find(files)?.into_iter().map(|it| Draft::of(it, &with_applications));
    let mut planner = Planner { files, all: all.collect() };
    planner.add_stages()?;
    planner.place();
    planner.add_what_runs();
    planner.all.sort_by_key(Draft::rank);
    match planner.all.iter().filter_map(|it| it.cluster.as_ref()).next_back() {
        Some(last) if planner.all.len() > MAX_ENVIRONMENTS => Err(clusters::too_many(&last.at)),
        _ => Ok(planner.all),
    }
}

impl Planner<'_> {
    /// Those of the candidates that are for the file's folder, or for all.
    fn serving(&self, file: &File, is_candidate: impl Fn(&Draft) -> bool) -> Vec<usize> {
        let parts: Vec<(&Draft, &str)> =
            self.all.iter().filter_map(|it| Some((it, it.part_with(file)?))).collect();
        let serves = |it: &Draft| match (&it.territory, &it.cluster) {
            // Beside other demos, a cluster with no application is a demo of its own.
            (None, Some(cluster)) => parts.iter().all(|(other, folder)| {
                let is_beside =
                    !parent(folder).is_empty() && below(&cluster.path, parent(folder)).is_some();
                other.is_development != it.is_development && !is_beside
            }),
            (territory, _) => territory.as_ref().is_none_or(|it| below(&file.path, it).is_some()),
        };
        (0..self.all.len())
            .filter(|it| is_candidate(&self.all[*it]) && serves(&self.all[*it]))
            .collect()
    }

    /// Those whose clusters lie nearest to the file.
    fn nearest(&self, file: &File, among: Vec<usize>) -> Vec<usize> {
        best(among, |it| self.all[*it].cluster.as_ref().map(|it| shared(&it.path, &file.path)))
    }

    /// The environments that a file for one stage applies to.
    fn of_stage(&self, file: &File, stage: &Stage) -> Vec<usize> {
        let may_apply = |it: &Draft| match file.kind {
            Kind::Deployed => !it.is_local(),
            Kind::Local => it.is_local() || it.cluster.is_none() || !it.is_development,
            _ => true,
        };
        let named = self.serving(file, |it| {
            may_apply(it) && it.stage.as_ref().is_some_and(|it| stage.covers(it))
        });
        if !named.is_empty() || !stage.is_development() {
            return named;
        }
        self.serving(file, |it| may_apply(it) && it.is_development && it.is_local())
    }

    /// Files for a stage that has no cluster of its own make an environment all the same.
    fn add_stages(&mut self) -> Result<(), Error> {
        let telling = self.files.iter().filter(|it| it.relevance == Relevance::Telling);
        let mut staged: Vec<(&File, &Stage)> =
            telling.filter_map(|it| Some((it, it.stage.as_ref()?))).collect();
        // `prod` applies to `prod-eu`, which must be there first.
        staged.sort_by_key(|it| Reverse(it.1.has_region()));
        let mut replaced = BTreeSet::new();
        for (file, stage) in staged {
            if !self.of_stage(file, stage).is_empty() {
                continue;
            }
            let is_wider = |it: &Draft| it.stage.as_ref().is_some_and(|it| it.covers(stage));
            let mut bases = self.serving(file, |it| is_wider(it) && !it.is_development);
            if bases.is_empty() {
                bases = self.serving(file, |it| it.stage.is_none() && !it.is_development);
            }
            if bases.is_empty() {
                self.all.push(Draft::assumed(Some(stage.clone())));
            }
            for base in self.nearest(file, bases) {
                replaced.extend((stage.level == Level::Production).then_some(base));
                let (is_development, stage) = (stage.is_development(), Some(stage.clone()));
                self.all.push(Draft {
                    stage,
                    is_development,
                    is_derived: true,
                    ..self.all[base].clone()
                });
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
        let serving = self.serving(file, |it| !it.is_development);
        let real = (0..self.all.len()).filter(|it| !self.all[*it].is_development);
        let territories: BTreeSet<_> = real.clone().map(|it| &self.all[it].territory).collect();
        // The only real cluster is everyone's, even if it lies in one service's folder.
        let is_alone = self.all.iter().all(|it| it.part_with(file).is_none());
        if serving.is_empty() && is_alone && territories.len() == 1 {
            real.collect()
        } else {
            serving
        }
    }

    fn place(&mut self) {
        let mut owners: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, draft) in self.all.iter().enumerate() {
            let files = draft.cluster.iter().flat_map(|it| it.files.keys());
            files.for_each(|file| owners.entry(*file).or_default().push(index));
        }
        let mut production = Draft::assumed(None);
        let mut development = Draft::assumed(Some(Stage::development()));
        let mut needs_development = false;
        for (index, file) in
            self.files.iter().enumerate().filter(|it| it.1.relevance > Relevance::Named)
        {
            let homes = match (owners.remove(&index), &file.stage, file.kind) {
                (Some(owners), Some(stage), _) => {
                    // A stage's topics for a shared cluster are that stage's alone.
                    let is_its = |it: &Stage| stage.covers(it) || it.covers(stage);
                    best(owners, |it| self.all[*it].stage.as_ref().is_some_and(is_its))
                }
                (Some(owners), None, _) => owners,
                // Its cluster is checked as the files that change it leave it.
                (None, ..) if file.pieces.iter().any(|it| it.is_whole) => Vec::new(),
                (_, Some(stage), _) => self.of_stage(file, stage),
                (_, _, Kind::Local) if self.all.is_empty() => {
                    production.files.insert(index);
                    Vec::new()
                }
                (_, _, Kind::Local) => {
                    let local = self.serving(file, |it| it.is_development && it.is_local());
                    if local.is_empty() {
                        development.files.insert(index);
                        needs_development |= file.relevance == Relevance::Telling;
                    }
                    self.nearest(file, local)
                }
                (_, _, kind) => {
                    let deployed = self.deployed(file);
                    // Another stage's variables, with no cluster, say nothing of production.
                    let is_known = deployed.iter().map(|it| &self.all[*it]).any(|it| {
                        it.cluster.is_some()
                            || it.stage.as_ref().is_some_and(|it| it.level == Level::Production)
                    });
                    production.files.extend((!is_known).then_some(index));
                    development.files.extend((kind == Kind::Application).then_some(index));
                    let is_its = |it: &Draft| {
                        it.is_development && !(kind == Kind::Deployed && it.is_local())
                    };
                    [deployed, self.serving(file, is_its)].concat()
                }
            };
            for home in homes {
                self.all[home].files.insert(index);
            }
        }
        self.all.push(production);
        self.all.extend(needs_development.then_some(development));
        let files = self.files;
        self.all.retain(|it| it.files.iter().any(|it| files[*it].relevance == Relevance::Telling));
    }

    /// An application belongs wherever a container runs it, and a library wherever its hosts are.
    fn add_what_runs(&mut self) {
        let (mut own, mut shared) =
            (BTreeMap::<&str, Vec<usize>>::new(), BTreeMap::<_, Vec<_>>::new());
        let is_code = |it: &File| {
            it.kind == Kind::Application && it.relevance > Relevance::Named && it.stage.is_none()
        };
        for (index, file) in self.files.iter().enumerate().filter(|it| is_code(it.1)) {
            own.entry(projects::home(&file.input)).or_default().push(index);
            for host in &file.input.role.hosts {
                shared.entry(host.root.as_str()).or_default().push(index);
            }
        }
        for draft in &mut self.all {
            let runs = draft.files.iter().flat_map(|it| self.files[*it].input.role.runs.values());
            let roots: BTreeSet<&str> = runs.map(|it| it.root.as_str()).collect();
            draft.files.extend(roots.into_iter().filter_map(|it| own.get(it)).flatten());
            let roots: BTreeSet<&str> =
                draft.files.iter().map(|it| projects::home(&self.files[*it].input)).collect();
            draft.files.extend(roots.into_iter().filter_map(|it| shared.get(it)).flatten());
        }
    }
}
