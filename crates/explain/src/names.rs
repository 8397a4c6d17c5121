//! What nodes, records and counts are called in sentences.

use highwater_audit::Count;
use highwater_history::{RecordId, RecordSource};
use highwater_scenario::{BrokerId, ConsumerId, Node, Plan};

pub fn count_label(count: Count) -> &'static str {
    match count {
        Count::Acked => "acknowledged",
        Count::FailedButWritten => "failed but written",
        Count::BeforeStart => "before start",
        Count::OutOfOrder => "out of order",
        Count::Sent
        | Count::Failed
        | Count::Unsettled
        | Count::Lost
        | Count::Stranded
        | Count::Expired
        | Count::Compacted
        | Count::Duplicated
        | Count::Reordered
        | Count::Processed
        | Count::Reprocessed
        | Count::Skipped
        | Count::Phantom => count.field(),
    }
}

/// `Broker 1`, `the controller`, or a client's name.
pub fn node_name(plan: &Plan, node: Node) -> String {
    match node {
        Node::Controller => "the controller".to_owned(),
        Node::Voter(id) => format!("Controller {}", id.0),
        Node::Broker(id) => broker(id),
        Node::Producer(id) => plan.producers[id.index()].name.clone(),
        Node::Consumer(id) => plan.consumers[id.index()].name.clone(),
    }
}

/// As the first words of a sentence. A client's name keeps its case.
pub(crate) fn subject(plan: &Plan, node: Node) -> String {
    match node {
        Node::Controller => "The controller".to_owned(),
        _ => node_name(plan, node),
    }
}

pub(crate) fn broker(id: BrokerId) -> String {
    format!("Broker {}", id.0)
}

pub(crate) fn consumer(plan: &Plan, id: ConsumerId) -> &str {
    &plan.consumers[id.index()].name
}

pub(crate) fn source(plan: &Plan, source: RecordSource) -> &str {
    match source {
        RecordSource::Producer(id) => &plan.producers[id.index()].name,
        RecordSource::Consumer(id) => consumer(plan, id),
    }
}

/// `record 24`, by its index, and with its sender when there are several.
pub fn record_name(plan: &Plan, record: RecordId) -> String {
    let senders = plan.producers.len() + plan.consumers.iter().flat_map(|it| it.output).count();
    match senders {
        0 | 1 => format!("record {}", record.index),
        _ => format!("record {} of {}", record.index, source(plan, record.source)),
    }
}
