//! What a cell of `__consumer_offsets` or `__transaction_state` holds.

use highwater_history::Offset;
use highwater_scenario::{GroupId, Partition, Plan};
use highwater_sim::view::{Internal, TransactionStage};

use crate::format::{list, number, plural};
use crate::names::consumer;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    /// About ten characters, to fit a cell.
    pub label: String,
    pub sentence: String,
}

pub fn internal(plan: &Plan, internal: &Internal) -> Contents {
    let name = |group: &GroupId| &plan.groups[group.index()].name;
    let (label, sentence) = match internal {
        Internal::Commit { group, offsets, in_transaction } => {
            let (label, what) = commit(plan, offsets);
            let when =
                if *in_transaction { " It counts once its transaction commits." } else { "" };
            (label, format!("Group {} commits {what}.{when}", name(group)))
        }
        Internal::Members { group, generation, members } => {
            let label = plural(members.len() as u64, "member");
            let who = few(members.iter().map(|&id| consumer(plan, id).to_owned()).collect());
            let has = if who.is_empty() { "no members".into() } else { format!("{label}: {who}") };
            (label, format!("In generation {generation}, group {} has {has}.", name(group)))
        }
        Internal::Expired { group, partitions } => {
            let (group, partitions) = (name(group), partition_names(plan, partitions));
            let sentence = format!(
                "What group {group} committed for {partitions} has expired, and Kafka forgets it."
            );
            ("expired".to_owned(), sentence)
        }
        Internal::Transaction { id, stage } => {
            let (label, what) = transaction(plan, stage);
            let id = &plan.transactional_ids[usize::from(*id)].name;
            (label.to_owned(), format!("Transactional id {id} {what}."))
        }
    };
    Contents { label, sentence }
}

fn commit(plan: &Plan, offsets: &[(Partition, Offset)]) -> (String, String) {
    let each = offsets
        .iter()
        .map(|&(it, offset)| format!("offset {} of {}", offset.0, plan.partition_name(it)));
    let (label, records) = match *offsets {
        [] => return ("commit".to_owned(), "no offsets".to_owned()),
        [(_, Offset(offset @ ..10_000))] => (format!("commit {offset}"), "record"),
        [_] => ("commit".to_owned(), "record"),
        _ => (plural(offsets.len() as u64, "commit"), "records"),
    };
    (label, format!("{}, the next {records} that it will read", few(each.collect())))
}

fn transaction(plan: &Plan, stage: &TransactionStage) -> (&'static str, String) {
    let (label, what) = match *stage {
        TransactionStage::Empty => ("ready", "is taken by a producer, with no transaction open"),
        TransactionStage::Ongoing(ref partitions) => {
            let partitions = partition_names(plan, partitions);
            return ("ongoing", format!("has a transaction open, which writes to {partitions}"));
        }
        TransactionStage::Prepared { commit: true, .. } => {
            ("committing", "commits its transaction. Each of its partitions now gets a marker")
        }
        TransactionStage::Prepared { timed_out: true, .. } => (
            "timed out",
            "left its transaction open too long. Each of its partitions now gets an abort marker",
        ),
        TransactionStage::Prepared { .. } => {
            ("aborting", "has its transaction aborted. Each of its partitions now gets a marker")
        }
        TransactionStage::Complete { commit: true } => {
            ("committed", "has finished its commit: each partition has the marker")
        }
        TransactionStage::Complete { commit: false } => {
            ("aborted", "has finished its abort: each partition has the marker")
        }
    };
    (label, what.to_owned())
}

fn partition_names(plan: &Plan, partitions: &[Partition]) -> String {
    few(partitions.iter().map(|&it| plan.partition_name(it)).collect())
}

/// One entry can name thousands of partitions.
fn few(mut items: Vec<String>) -> String {
    if items.len() > 4 {
        let more = items.split_off(3).len();
        items.push(format!("{} more", number(more as u64)));
    }
    list(&items)
}
