//! The report under its public names: the one shape behind both its JSON and `[expect]`.

use std::fmt;

use highwater_scenario::{BrokerId, Instant, Plan};

use crate::{
    Cause, Count, Downtime, GroupReport, Operation, PartitionReport, Price, Report, Task, Violation,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Null,
    Number(u64),
    Text(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

impl Value {
    /// The value at a path such as `["groups", "billing", "lag"]`.
    pub fn find(&self, path: &[String]) -> Option<&Value> {
        path.iter().try_fold(self, |value, key| match value {
            Self::Table(fields) => fields.iter().find(|(name, _)| name == key).map(|(_, it)| it),
            _ => None,
        })
    }

    pub(crate) fn brokers(brokers: &[BrokerId]) -> Self {
        Self::List(brokers.iter().map(|broker| Self::Number(broker.0.into())).collect())
    }
}

/// As `[expect]` would spell it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => f.write_str("none"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Self::Table(_) => f.write_str("a table"),
        }
    }
}

fn field(name: &str, value: Value) -> (String, Value) {
    (name.to_owned(), value)
}

fn number(name: &str, number: u64) -> (String, Value) {
    field(name, Value::Number(number))
}

fn text(name: &str, text: Option<&str>) -> (String, Value) {
    field(name, text.map_or(Value::Null, |text| Value::Text(text.to_owned())))
}

fn interval(since: Instant, until: Option<Instant>) -> [(String, Value); 2] {
    let until = until.map_or(Value::Null, |at| Value::Number(at.0));
    [number("from_us", since.0), field("until_us", until)]
}

fn by_cause(counts: &[(Cause, u64)]) -> Value {
    Value::Table(counts.iter().map(|&(cause, records)| number(cause.id(), records)).collect())
}

impl Report {
    pub fn tree(&self, plan: &Plan) -> Value {
        let mut fields = vec![
            number("version", Self::VERSION),
            field("digest", Value::Text(format!("{:016x}", self.digest))),
            number("events", self.events),
        ];
        let counts = Count::ALL.into_iter().filter(|count| !count.is_per_group());
        fields.extend(counts.map(|count| number(count.field(), self.count(count))));
        let errors = self.errors.iter().map(|&(error, times)| number(error.name(), times));
        let groups = plan.groups.iter().zip(&self.groups);
        let groups = groups.map(|(spec, group)| field(&spec.name, group.tree(plan)));
        let partitions =
            self.partitions.iter().map(|it| (plan.partition_name(it.partition), it.tree()));
        let violations = self.violations.iter().map(|violation| violation.tree(plan));
        let unfinished = self.operations.iter().filter(|operation| operation.until.is_none());
        fields.extend([
            number("unfinished", unfinished.count() as u64),
            field("errors", Value::Table(errors.collect())),
            field("causes", by_cause(&self.causes)),
            field("groups", Value::Table(groups.collect())),
            field("partitions", Value::Table(partitions.collect())),
            field("outages", Value::List(self.outages.iter().map(|it| it.tree(plan)).collect())),
            field(
                "operations",
                Value::List(self.operations.iter().map(|it| it.tree(plan)).collect()),
            ),
            field("price", self.price.tree()),
            field("violations", Value::List(violations.collect())),
        ]);
        Value::Table(fields)
    }
}

impl GroupReport {
    fn tree(&self, plan: &Plan) -> Value {
        let counts = Count::ALL.into_iter().filter(|count| count.is_per_group());
        let mut fields: Vec<_> = counts.map(|it| number(it.field(), self.count(it))).collect();
        let committed = self.committed.iter();
        let committed = committed.map(|&(it, offset)| number(&plan.partition_name(it), offset.0));
        fields.extend([
            number("stale_keys", self.stale_keys),
            number("dead_lettered", self.dead_lettered),
            number("unavailable_us", self.unavailable.0),
            number("lag", self.lag),
            field("behind", by_cause(&self.behind)),
            number("rebalances", self.rebalances),
            field("committed", Value::Table(committed.collect())),
        ]);
        Value::Table(fields)
    }
}

impl PartitionReport {
    fn tree(&self) -> Value {
        let leader = self.state.leader.map_or(Value::Null, |id| Value::Number(id.0.into()));
        let ends = self.log_end.iter().map(|(broker, end)| number(&broker.0.to_string(), end.0));
        let mut replicas: Vec<_> = self.log_end.iter().map(|&(broker, _)| broker).collect();
        replicas.sort();
        Value::Table(vec![
            field("leader", leader),
            number("leader_epoch", self.state.leader_epoch.0.into()),
            field("isr", Value::brokers(&self.state.isr)),
            field("elr", Value::brokers(&self.state.elr)),
            field("replicas", Value::brokers(&replicas)),
            field("adding", Value::brokers(&self.adding)),
            field("removing", Value::brokers(&self.removing)),
            number("high_watermark", self.high_watermark.0),
            number("log_start", self.log_start.0),
            field("log_end", Value::Table(ends.collect())),
        ])
    }
}

impl Downtime {
    fn tree(&self, plan: &Plan) -> Value {
        let mut fields = vec![
            text("of", Some(if self.group.is_some() { "consumption" } else { "writes" })),
            text("partition", Some(&plan.partition_name(self.partition))),
            text("group", self.group.map(|group| plan.groups[group.index()].name.as_str())),
            text("cause", Some(self.cause.id())),
        ];
        fields.extend(interval(self.since, self.until));
        Value::Table(fields)
    }
}

impl Operation {
    fn tree(&self, plan: &Plan) -> Value {
        let (name, partition) = match self.task {
            Task::Roll(_) => ("roll", None),
            Task::Move(partition) => ("reassign", Some(plan.partition_name(partition))),
        };
        let mut fields = vec![text("do", Some(name)), text("partition", partition.as_deref())];
        fields.extend(interval(self.since, self.until));
        fields.push(field("waits_for", Value::brokers(&self.waits_for)));
        Value::Table(fields)
    }
}

impl Price {
    pub fn tree(&self) -> Value {
        Value::Table(vec![
            number("ack_median_us", self.ack_median.0),
            number("ack_p99_us", self.ack_p99.0),
            number("ack_max_us", self.ack_max.0),
            number("failed_writes", self.failed_writes),
            number("unavailable_us", self.unavailable.0),
        ])
    }
}

impl Violation {
    fn tree(&self, plan: &Plan) -> Value {
        let partition = self.partition.map(|partition| plan.partition_name(partition));
        Value::Table(vec![
            field("rule", Value::Text(self.invariant.rule().to_owned())),
            number("at_us", self.at.0),
            field("partition", partition.map_or(Value::Null, Value::Text)),
        ])
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Number(number) => serializer.serialize_u64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(fields) => serializer.collect_map(fields.iter().map(|(k, v)| (k, v))),
        }
    }
}
