//! A report's flows as a table that stays short however many topics there are.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use highwater_explain::{list, plural};
use highwater_search::Guarantee;

use crate::{FlowReport, Report, rank};

/// One application's topics that fare alike, in one environment.
pub struct Row<'a> {
    /// There is at least one.
    pub flows: Vec<&'a FlowReport>,
}

impl Row<'_> {
    /// Such as "orders and refunds", or "orders and 39 other topics".
    pub fn topics(&self) -> String {
        let mut names: Vec<String> = self.flows.iter().map(|it| it.topic.clone()).collect();
        if names.len() > 2 {
            let others = names.split_off(1).len() as u64;
            names.push(plural(others, "other topic"));
        }
        list(&names)
    }
}

impl Report {
    /// The required guarantees, and the four that are about what a topic holds and who reads it.
    pub fn columns(&self) -> Vec<Guarantee> {
        let usual = Guarantee::ALL.into_iter().filter(|it| *it <= Guarantee::InOrder);
        usual.chain(self.required.iter().copied()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The flows of a row have the same outcomes and waivers for `guarantees`. Within an
    /// environment, the rows that fail the gate come first.
    pub fn rows(&self, guarantees: &[Guarantee]) -> Vec<Row<'_>> {
        let mut rows: BTreeMap<_, Vec<&FlowReport>> = BTreeMap::new();
        for flow in &self.flows {
            let cell = |it: &Guarantee| {
                (flow.verdict(*it).map(|it| rank(&it.outcome)), flow.waivers.contains_key(it))
            };
            let key = (
                self.environments.iter().position(|it| *it == *flow.environment),
                Reverse(flow.failures().map(|it| rank(&it.outcome)).max()),
                (flow.application.is_none(), &flow.application, &flow.library),
                guarantees.iter().map(cell).collect::<Vec<_>>(),
            );
            rows.entry(key).or_default().push(flow);
        }
        rows.into_values().map(|flows| Row { flows }).collect()
    }
}
