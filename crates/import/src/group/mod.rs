//! Sorts all the files' facts by whom they are about: the brokers, a topic or an application.

mod applications;
mod frameworks;
mod processes;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use applications::Applications;
pub use applications::{ApplicationFacts, root, root_of, without_plain_folders};
use frameworks::Layered;
pub use frameworks::own_name;
use highwater_scenario::catalogue::Scope;
use highwater_scenario::{Client, Setting};
pub use processes::{KAFKA_KEYS, decides, is_address, references};
pub use variables::runs;

use crate::choices::AssumptionLog;
use crate::facts::dependencies::{self, Dependency};
use crate::facts::uses::Configuration;
use crate::facts::{Audience, ClusterFacts, Entry, Facts, Layer, Precedence, Program, Section};
use crate::names::letters;
use crate::syntax::Syntax;
use crate::warnings::Warnings;
use crate::{Assumption, Caveat, CaveatKind, Error, Subject, Warning, audience, quarkus, spring};

#[derive(Default)]
pub struct Groups {
    pub cluster: ClusterFacts,
    pub brokers: Vec<Section>,
    /// Those under the empty name are for any topic.
    pub topics: BTreeMap<String, Vec<Section>>,
    pub applications: Vec<ApplicationFacts>,
    pub configurations: Vec<Configuration>,
    pub dependencies: Vec<Dependency>,
    pub assumptions: Vec<Assumption>,
    pub not_modelled: BTreeSet<String>,
    pub warnings: Warnings,
    pub clientless_uses: Vec<Warning>,
}

pub fn group(files: &[Facts], assumptions: &mut AssumptionLog) -> Result<Groups, Error> {
    let files = &variables::fill_in(files);
    let mut applications = Applications::default();
    let mut bound = Vec::new();
    // For each process of such an application: which that is, and the variables that its files read.
    let mut processes: BTreeMap<Program, (usize, Rc<BTreeSet<String>>)> = BTreeMap::new();
    for Layered { name, layers } in frameworks::applications(files) {
        let (index, name) = applications.add(&name);
        applications.settle_in(index, &layers[0].program);
        let entries = layers.iter().flat_map(|layer| &layer.entries);
        let read: Rc<BTreeSet<String>> = Rc::new(entries.flat_map(references).collect());
        let own = layers.iter().filter(|layer| !layer.is_file());
        processes.extend(own.map(|layer| (layer.program.clone(), (index, read.clone()))));
        assumptions.subject = Subject::Application(name);
        bound.push((index, bind(layers, assumptions)?));
    }
    assumptions.subject = Subject::Cluster;

    let mut groups = Groups::default();
    let mut unplaced = Vec::new();
    for mut sections in files.iter().flat_map(|facts| groups.add(facts.clone())) {
        match processes.get(&sections[0].program).filter(|_| sections[0].connect.is_none()) {
            // A variable that fills in a placeholder is no client's setting by its own name.
            Some((index, read)) => {
                sections.retain_mut(|section| {
                    let is_read = |it: &mut Entry| {
                        it.spelt.starts_with("SPRING_") || read.contains(&letters(&it.spelt))
                    };
                    section.entries.extract_if(.., is_read).count() == 0
                        || !section.entries.is_empty()
                });
                applications.give(*index, sections);
            }
            None => unplaced.push(sections),
        }
    }
    for (index, facts) in bound {
        groups.add(facts).into_iter().for_each(|sections| applications.give(index, sections));
    }
    applications.place(unplaced);
    if assumptions.environment_kind().is_some() {
        applications.add_unseen(files.iter().flat_map(|it| &it.uses), &groups.configurations);
    }
    applications.doubt(files.iter().flat_map(|it| it.unread.clone()).collect());
    dependencies::sort(&mut groups.dependencies);
    groups.applications = applications.finish();
    Ok(groups)
}

/// The clients that an application's framework makes of its layers.
fn bind(layers: Vec<Layer>, assumptions: &mut AssumptionLog) -> Result<Facts, Error> {
    let mut facts = Facts { program: layers[0].program.clone(), ..Facts::default() };
    let first = layers.iter().find_map(|it| Some((it.syntax, it.entries.first()?.at.clone())));
    // A survey keeps files with no Kafka settings only where their project's code has clients.
    let is_alone =
        assumptions.environment_kind().is_none() || layers.iter().any(|it| it.has(KAFKA_KEYS));
    match quarkus::reads(&layers) {
        true => quarkus::bind(layers, assumptions, &mut facts)?,
        false => spring::bind(layers, assumptions, &mut facts)?,
    }
    if let Some((syntax, at)) = first.filter(|_| facts.sections.is_empty() && is_alone) {
        let message = "No Kafka setting was read from this application's files. Add the file that has its Kafka settings, or leave it out.";
        let section = Section::new(Audience::Clients, Precedence::Shared, syntax, Vec::new());
        let section = section.of_client(Some(Client::Java));
        facts.declare(section, &at).caveats.push(Caveat::new(CaveatKind::Unknown, &at, message));
    }
    Ok(facts)
}

impl Groups {
    /// Takes what is about the cluster and the topics. Returns the rest, program by program.
    fn add(&mut self, facts: Facts) -> Vec<Vec<Section>> {
        self.cluster.absorb(facts.cluster);
        self.configurations.extend(facts.configuration);
        self.dependencies.extend(facts.dependencies);
        self.assumptions.extend(facts.assumptions);
        self.not_modelled.extend(facts.not_modelled);
        self.warnings.append(facts.warnings);
        let mut programs: Vec<Vec<Section>> = Vec::new();
        let mut places: BTreeMap<Program, usize> = BTreeMap::new();
        for section in facts.sections.into_iter().filter_map(|section| self.route(section)) {
            let index = *places.entry(section.program.clone()).or_insert(programs.len());
            programs.resize_with(places.len(), Vec::new);
            programs[index].push(section);
        }
        programs
    }

    /// Gives the section back if it is an application's.
    fn route(&mut self, mut section: Section) -> Option<Section> {
        let scopes = audience::scopes(&section);
        if let Some(entry) = audience::doubtful_min_isr(&section, &scopes) {
            let message = "This is read as the brokers' setting. If it is in a client's file it has no effect; remove it here to see that.";
            self.warnings.add(&entry.at, &entry.spelt, message);
        }
        if let Some(entry) = audience::take_replication_factor(&mut section) {
            let any = Section::new(
                Audience::Topic(String::new()),
                section.precedence,
                section.syntax,
                Vec::new(),
            );
            let any = Section { at: entry.at.clone(), replicas: Some(entry), ..any };
            self.topics.entry(String::new()).or_default().push(any);
        }
        section.scopes = Some(scopes.clone());
        if scopes.contains(&Scope::Broker) {
            let file = audience::is_nodes_file(&section).then(|| section.program.path.clone());
            self.brokers
                .push(Section { member: section.member.clone().or(file), ..section.clone() });
        }
        match &section.audience {
            Audience::Topic(name) if name.starts_with("__") => self.internal_topic(name, &section),
            Audience::Topic(name) => self.topics.entry(name.clone()).or_default().push(section),
            Audience::CreatedTopics => return Some(section),
            _ => {
                if scopes.contains(&Scope::Topic) {
                    self.topics.entry(String::new()).or_default().push(section.clone());
                }
                if scopes.iter().any(|scope| matches!(scope, Scope::Producer | Scope::Consumer)) {
                    return Some(section);
                }
            }
        }
        None
    }

    /// The replication factors that the internal topics really have outrank the brokers' settings.
    fn internal_topic(&mut self, name: &str, section: &Section) {
        let setting = match name {
            "__consumer_offsets" => Setting::OffsetsTopicReplicationFactor,
            "__transaction_state" => Setting::TransactionStateLogReplicationFactor,
            _ => {
                self.not_modelled.insert("internal topics whose names start with __".into());
                return;
            }
        };
        if let Some(Entry { value, at, .. }) = &section.replicas {
            let entries = vec![Entry::new(setting.name(), value, at.clone())];
            self.brokers.push(Section::new(
                Audience::Broker,
                Precedence::Live,
                Syntax::Commands,
                entries,
            ));
        }
    }
}
