//! The unit of a check: one application on one topic.

use highwater_import::{Assumption, Caveat, Place};
use highwater_scenario::Scenario;
use highwater_search::Guarantee;

pub struct Flow {
    /// Its place in the system's list.
    pub environment: usize,
    pub application: Option<String>,
    pub library: String,
    pub topic: String,
    /// Unset if there is nothing to run, which a caveat then says.
    pub scenario: Option<Scenario>,
    pub role: Role,
    /// It is no pipeline, and the system has one elsewhere that answers for exactly once.
    pub is_beside_pipeline: bool,
    /// The names in the scenario of the application's own producers.
    pub producers: Vec<String>,
    pub caveats: Vec<Caveat>,
    pub assumptions: Vec<Assumption>,
    pub origin: Origin,
}

/// A flow's scenario may have other applications' clients, whose own flows answer for them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Whole,
    OnlyReads,
    OnlyWrites,
}

/// What leads from a fix in the flow's scenario back to the user's system.
pub enum Origin {
    Files(Box<highwater_import::Flow>),
    /// For each topic of the flow's scenario, all those that it stands for.
    Scenario(Vec<Vec<String>>),
}

impl From<highwater_import::Flow> for Flow {
    fn from(mut flow: highwater_import::Flow) -> Self {
        Self {
            environment: 0,
            application: flow.application.clone(),
            library: flow.library.clone(),
            topic: flow.topic.clone(),
            scenario: flow.scenario.take(),
            role: if flow.only_reads { Role::OnlyReads } else { Role::Whole },
            is_beside_pipeline: false,
            producers: flow.own_producers().cloned().collect(),
            caveats: std::mem::take(&mut flow.caveats),
            assumptions: std::mem::take(&mut flow.assumptions),
            origin: Origin::Files(Box::new(flow)),
        }
    }
}

impl Flow {
    pub fn answers_for(&self, guarantee: Guarantee) -> bool {
        use Guarantee::*;
        match self.role {
            _ if guarantee == ExactlyOnce => !self.is_beside_pipeline,
            Role::Whole => true,
            Role::OnlyReads => !matches!(guarantee, NoLoss | NoDuplicates | NoFailedWrites),
            Role::OnlyWrites => !matches!(guarantee, NoSkips | NoReprocessing | NoSkipsOnError),
        }
    }

    /// Its application writes an output for each record. `None` if files leave that open, as they
    /// do for any consumer whose code they do not show.
    pub fn is_pipeline(&self) -> Option<bool> {
        let consumers = &self.scenario.as_ref()?.consumers;
        match self.origin {
            Origin::Scenario(_) => Some(self.role == Role::Whole),
            Origin::Files(_) if consumers.iter().any(|it| it.output.is_some()) => Some(true),
            Origin::Files(_) => {
                (consumers.is_empty() || self.application.is_none()).then_some(false)
            }
        }
    }

    /// The user's numbers for the partitions of its one topic, where they may not be the scenario's.
    pub fn partitions(&self) -> &[u32] {
        match &self.origin {
            Origin::Files(flow) => &flow.partitions,
            Origin::Scenario(_) => &[],
        }
    }

    pub fn place(&self) -> Option<Place> {
        match &self.origin {
            Origin::Files(flow) => flow.at.clone(),
            Origin::Scenario(_) => None,
        }
    }

    /// The assumptions whose values must each be tried.
    pub fn questions(&self) -> impl Iterator<Item = &Assumption> {
        self.assumptions.iter().filter(|it| it.tries.len() > 1)
    }
}
