//! Whether each input of a pipeline has exactly one output that a `read_committed` reader sees.

use std::collections::{BTreeMap, BTreeSet};

use highwater_audit::{Cause, Count, Harm, Judgement, Storage};
use highwater_history::{Fact, RecordId, RecordSource};
use highwater_scenario::{GroupId, Plan};

pub(crate) const NO_PIPELINE: &str = "No consumer was checked as a pipeline, which writes an output \
    for each record that it reads. A send in a consumer's code is not taken for one. Unless it \
    commits its output and its offsets in one transaction, do not count on exactly once. If the \
    code does that, assume commit=transaction to check it as a pipeline. In a scenario, give a \
    consumer an output.";

/// The input of each output.
#[derive(Clone, Default)]
pub(crate) struct Outputs(BTreeMap<RecordId, RecordId>);

impl Outputs {
    pub fn observe(&mut self, fact: &Fact) {
        if let Fact::Sent { record, input: Some(input), .. } = *fact {
            self.0.insert(record, input);
        }
    }

    /// The kinds of harm that leave an acknowledged input with no output or with two, or an
    /// output with no input.
    pub fn unpaired(&self, plan: &Plan, judgement: &Judgement) -> Vec<(Count, Cause)> {
        if plan.consumers.iter().all(|it| it.output.is_none()) {
            return Vec::new();
        }
        let writes = |id| plan.consumers.iter().any(|it| it.group == id && it.output.is_some());
        let origin = |output: RecordId| match output.source {
            RecordSource::Consumer(id) => {
                Some((plan.consumers[id.index()].group, *self.0.get(&output)?))
            }
            RecordSource::Producer(_) => None,
        };
        let is_visible = |output: &RecordId| {
            judgement.fate(*output).is_some_and(|it| {
                it.copies > 0 || matches!(it.storage, Storage::Expired | Storage::Compacted)
            })
        };
        let answered: BTreeSet<_> =
            self.0.keys().copied().filter(is_visible).filter_map(origin).collect();
        // An input that is not yet committed will be read again.
        let is_behind = |(group, input): (GroupId, RecordId)| {
            let committed = &judgement.report.groups[group.index()].committed;
            let place = judgement.fate(input).and_then(|it| it.place);
            place.is_some_and(|(partition, offset)| {
                committed.iter().any(|it| it.0 == partition && it.1 > offset)
            })
        };
        let breaks = |harm: &&Harm| match harm.count {
            Count::Lost => true,
            Count::Skipped | Count::Phantom => harm.group.is_some_and(writes),
            Count::Duplicated => origin(harm.record).is_some(),
            Count::Failed | Count::Unsettled => {
                origin(harm.record).is_some_and(|it| !answered.contains(&it) && is_behind(it))
            }
            _ => false,
        };
        let kinds = judgement.harms.iter().filter(breaks).map(|it| (it.count, it.cause));
        kinds.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// What the count means for a pipeline.
pub(crate) fn consequence(count: Count) -> &'static str {
    match count {
        Count::Duplicated => "An input has more than one output.",
        Count::Lost => "An input or its output is missing.",
        Count::Phantom => "A record that is no input was processed.",
        Count::Skipped => "An input has no output.",
        _ => "An input was committed, and its output was never stored.",
    }
}
