//! The system under test: one testbed for each workload, and for each placement that a drill tries.

use highwater_replay::Candidate;
use highwater_scenario::{Error, GroupId, Plan, Scenario};

use crate::layout;
use crate::testbed::Testbed;
use crate::workload::{SLOW_HANDLER, Workload};

#[derive(Clone)]
pub(crate) struct System {
    /// One for each of [`Workload::ALL`].
    plain: Vec<Testbed>,
    /// The real layout, with the worst partitions for every exposure.
    layout: Testbed,
    /// One for each exposure.
    placed: Vec<Testbed>,
}

impl System {
    /// Takes the two scenarios of a [`Scaled`](crate::Scaled).
    pub fn new(plain: &Scenario, placed: &Scenario) -> Result<Self, Error> {
        let plan = plain.plan()?;
        let steady = Workload::Steady.apply(&mut plain.clone(), &plan);
        let testbed = |scenario: &Scenario, workload: Workload| {
            let mut loaded = scenario.clone();
            let interval = workload.apply(&mut loaded, &plan);
            Testbed::new(loaded, interval, steady)
        };
        let plain = Workload::ALL.into_iter().map(|it| testbed(plain, it));
        Self::of(plain.collect::<Result<_, _>>()?, testbed(placed, Workload::Steady)?)
    }

    fn of(plain: Vec<Testbed>, layout: Testbed) -> Result<Self, Error> {
        let sites = layout::sites(&layout.idle_scenario())?;
        let placed = sites.into_iter().map(|site| layout.with_topics(site.topics)).collect();
        Ok(Self { plain, layout, placed })
    }

    /// The workloads stay as they were, and the timers follow the change. An error means that
    /// Kafka would refuse the result.
    pub fn changed(&self, changes: &[Candidate]) -> Result<Self, Error> {
        let changed = |testbed: &Testbed| {
            let mut scenario = testbed.idle_scenario();
            changes.iter().for_each(|change| change.apply(&mut scenario));
            Testbed::new(scenario, testbed.interval, self.testbed(Workload::Steady).interval)
        };
        Self::of(self.plain.iter().map(changed).collect::<Result<_, _>>()?, changed(&self.layout)?)
    }

    pub fn with_stuck_group(&self, stuck_group: Option<GroupId>) -> Self {
        let mut system = self.clone();
        system.plain.iter_mut().for_each(|it| it.stuck_group = stuck_group);
        system
    }

    pub fn testbed(&self, workload: Workload) -> &Testbed {
        match Workload::ALL.iter().position(|&it| it == workload) {
            Some(place) => &self.plain[place],
            None => &self.placed[workload.site()],
        }
    }

    /// With the handlers as the user has them.
    pub fn plan(&self) -> Plan {
        self.testbed(Workload::OwnPace).plan()
    }

    pub fn scenario(&self) -> Scenario {
        self.testbed(Workload::OwnPace).idle_scenario()
    }

    pub fn has_slow_handler(&self) -> bool {
        self.testbed(Workload::OwnPace).consumers.iter().any(|it| it.processing > SLOW_HANDLER)
    }
}
