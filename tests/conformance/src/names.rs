//! The short names that scripts and timelines use: `ctl`, `v1`, `b1`, `p0`, `c0` and `p0#12`.

use anyhow::{Context, Result, bail, ensure};
use highwater_history::{RecordId, RecordSource};
use highwater_scenario::{Node, Partition, Plan, TopicId};

const MOST_OUTPUTS: u32 = 1_000_000;

pub fn node(node: Node) -> String {
    match node {
        Node::Controller => "ctl".into(),
        Node::Voter(id) => format!("v{}", id.0),
        Node::Broker(id) => format!("b{}", id.0),
        Node::Producer(id) => format!("p{}", id.0),
        Node::Consumer(id) => format!("c{}", id.0),
    }
}

pub fn record(record: RecordId) -> String {
    let source = match record.source {
        RecordSource::Producer(id) => Node::Producer(id),
        RecordSource::Consumer(id) => Node::Consumer(id),
    };
    format!("{}#{}", node(source), record.index)
}

pub fn parse_node(plan: &Plan, name: &str) -> Result<Node> {
    plan.nodes().find(|&it| node(it) == name).with_context(|| format!("there is no node `{name}`"))
}

pub fn source(node: Node) -> Result<RecordSource> {
    match node {
        Node::Producer(id) => Ok(RecordSource::Producer(id)),
        Node::Consumer(id) => Ok(RecordSource::Consumer(id)),
        _ => bail!("only clients send records"),
    }
}

pub fn parse_record(plan: &Plan, name: &str) -> Result<RecordId> {
    let (node, index) = name.split_once('#').with_context(|| format!("`{name}` is no record"))?;
    record_of(plan, source(parse_node(plan, node)?)?, index)
}

/// The audit keeps dense tables, so an index that no run reaches must not get that far.
pub fn record_of(plan: &Plan, source: RecordSource, index: &str) -> Result<RecordId> {
    let count = match source {
        RecordSource::Producer(id) => plan.producers[id.index()].records(),
        RecordSource::Consumer(_) => MOST_OUTPUTS,
    };
    let index = index.parse()?;
    ensure!(index < count, "there is no record {index}");
    Ok(RecordId { source, index })
}

pub fn parse_partition(plan: &Plan, name: &str) -> Result<Partition> {
    let find = || {
        let (topic, index) = name.split_once('/')?;
        let (id, topic) = (0..).zip(plan.topics.iter()).find(|(_, it)| it.name == topic)?;
        let index = index.parse().ok().filter(|&it| usize::from(it) < topic.assignment.len())?;
        Some(Partition { topic: TopicId(id), index })
    };
    find().with_context(|| format!("there is no partition `{name}`"))
}
