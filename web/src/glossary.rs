//! Kafka's terms, each defined once. The page shows a definition wherever it uses the term.

use highwater_audit::Count;
use highwater_scenario::Client;
use highwater_scenario::Setting;
use highwater_scenario::catalogue::Entry;

pub struct Term {
    pub name: &'static str,
    /// Other ways in which sentences spell it, apart from a plural in `s`.
    spellings: &'static [&'static str],
    pub definition: &'static str,
}

const fn term(
    name: &'static str,
    spellings: &'static [&'static str],
    definition: &'static str,
) -> Term {
    Term { name, spellings, definition }
}

/// In an order that uses no term before it is defined. Sentences are matched by spelling alone, so
/// a word with two meanings gives both.
#[rustfmt::skip]
pub const TERMS: &[Term] = &[
    term("record", &[], "A record is one message. In the picture, each is a box with its number."),
    term("log", &[], "A log is a list of records that only grows at its end."),
    term("offset", &[], "An offset is a record's place in a log, counted from 0."),
    term("topic", &[], "A topic is a named stream of records, such as orders."),
    term("partition", &[],
        "A partition is one of the logs that a topic is split into. orders/0 is the first partition of orders."),
    term("key", &[],
        "A key is a label on a record. Records with the same key go to the same partition, which keeps them in order. Adding partitions moves some keys."),
    term("broker", &[], "A broker is a Kafka server. It stores logs and answers clients."),
    term("cluster", &[], "A cluster is a set of brokers that work together."),
    term("rack", &[],
        "A rack is a zone or region that can fail as a whole. Kafka spreads copies over racks."),
    term("replica", &[], "A replica is one broker's copy of a partition."),
    term("leader", &["leads", "leading"],
        "The leader is the one replica that takes a partition's writes and serves its reads."),
    term("fetch", &["fetches", "fetched"],
        "A fetch asks the leader for records from an offset on. The leader never pushes records."),
    term("follower", &[], "A follower is a replica that copies the leader's log by fetching from it."),
    term("ISR", &["in sync", "in-sync", "out of sync"],
        "The in-sync replicas (ISR) are the leader and the followers that have kept up with it lately. They may still lack its newest records."),
    term("high watermark", &[],
        "Every in-sync replica has the records before the high watermark. Consumers can read only those."),
    term("producer", &[], "A producer is an application that writes records to a topic."),
    term("acknowledged", &["acknowledgement", "acknowledge", "ack"],
        "A record is acknowledged when its producer reports success. The setting acks decides how many replicas must have it first; with acks=0, none need to."),
    term("in flight", &[], "A request is in flight when it has been sent and has not been answered."),
    term("buffered", &[], "Buffered records wait in the producer's memory to be sent."),
    term("idempotence", &["idempotent"],
        "With idempotence, the producer numbers its writes, so that the leader can drop a retry of one that it already has."),
    term("consumer", &[], "A consumer is an application that fetches records and processes them."),
    term("poll", &["polling"],
        "A poll is the consumer's call that takes the next fetched records to process."),
    term("handler", &[], "The handler is the consumer's own code, which processes one record."),
    term("group", &["member"],
        "A consumer group shares a topic's partitions among its members, so that each partition has one reader."),
    term("committed offset", &[],
        "The committed offset is the next record that a group will read after a restart. A consumer commits to move it on."),
    term("lag", &[],
        "A group's lag is the number of records between its committed offset and the high watermark."),
    term("coordinator", &[],
        "A coordinator is the broker that keeps a group's members and offsets, or a producer's transactions."),
    term("__consumer_offsets", &[],
        "Coordinators store committed offsets as records in this internal topic. billing: orders/0 → 26 says that the group billing reads offset 26 of orders/0 next."),
    term("rebalance", &["rebalancing"],
        "In a rebalance, a group shares out its partitions again because a member came or went."),
    term("controller", &[], "The controller watches the brokers, and chooses each partition's leader."),
    term("quorum", &["majority"],
        "The controllers of a quorum vote for one of them to be active, which takes a majority. With none active, leaders go on serving, but none is replaced."),
    term("heartbeat", &[],
        "A heartbeat is a regular message that tells the controller or a coordinator that its sender is alive."),
    term("session", &[],
        "A session lasts while heartbeats keep coming. When it runs out, its owner is taken for dead."),
    term("fenced", &["fences"],
        "A fenced node is shut out. A broker is fenced when the controller gives it up, and a client when a newer instance takes its id."),
    term("evicted", &[],
        "A consumer is evicted when its group has given it up. Its partitions go to other members."),
    term("election", &["elected", "elects"],
        "In an election, the controller makes another replica the leader. An unclean one picks a replica from outside the ISR."),
    term("deposed", &[], "A deposed leader has been replaced, and has not heard of that yet."),
    term("epoch", &["leader epoch"],
        "The leader epoch is a number that rises when a partition's leader changes. Each record keeps the epoch that it was written in."),
    term("truncates", &["truncated", "truncation"],
        "A follower truncates its log when it drops the records that the new leader does not have."),
    term("ELR", &[],
        "Eligible leader replicas (ELR) have left the ISR but hold every record before the high watermark, so they may be elected."),
    term("metadata", &[], "Metadata tells clients and brokers which broker leads each partition."),
    term("page cache", &[],
        "The page cache is memory in which a write waits to reach the disk. It survives a crash, but not a loss of power."),
    term("segment", &[],
        "A segment is one file of a log. Only the newest is written to, until it rolls and another begins."),
    term("retention", &[], "Retention deletes old records, a whole segment at a time."),
    term("log start", &[], "The log start is the offset of the oldest record that retention has left."),
    term("compaction", &["compacted", "compacts"],
        "Compaction removes a record once a later one has the same key. It leaves gaps in the offsets, and never touches the newest segment."),
    term("tombstone", &[],
        "A tombstone is a record with a key and no value, which deletes that key. Compaction removes it too, after delete.retention.ms."),
    term("rolling restart", &[],
        "A rolling restart stops and starts the brokers one at a time, and waits for each to be ready."),
    term("reassignment", &["reassigned"],
        "A reassignment moves a partition to other brokers. The old replicas go only once the new ones are in sync."),
    term("transaction", &["txn"],
        "A transaction is a set of writes that succeed or are aborted together. Only a read_committed consumer leaves out the aborted ones."),
    term("commit", &["committed", "committing"],
        "A consumer commits an offset, to mark where its group will resume. A producer commits a transaction, to make its writes final."),
    term("last stable offset", &[],
        "The last stable offset is where the oldest open transaction begins. A read_committed consumer stops there."),
];

/// These need no marking in a sentence: they are in most, and are defined on the picture itself.
const PLAIN: [&str; 4] = ["record", "broker", "log", "key"];

/// Of a term, by its name.
pub fn definition(name: &str) -> &'static str {
    TERMS
        .iter()
        .find(|term| term.name.eq_ignore_ascii_case(name))
        .map_or("", |term| term.definition)
}

/// Cuts a sentence into pieces. The first use of each term or setting is a piece of its own, with
/// its definition.
pub fn annotate(text: &str) -> Vec<(&str, Option<&'static str>)> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_-/".contains(c);
    let (mut pieces, mut plain_from, mut previous) = (Vec::new(), 0, ' ');
    for (at, character) in text.char_indices() {
        let starts_word = !is_in_word(std::mem::replace(&mut previous, character));
        let rest = &text[at..];
        let found = (starts_word && at >= plain_from).then(|| defined_at(rest, is_in_word));
        let Some((length, definition)) = found.flatten() else { continue };
        let is_new = pieces.iter().all(|piece: &(_, _)| piece.1 != Some(definition));
        pieces.push((&text[plain_from..at], None));
        pieces.push((&rest[..length], is_new.then_some(definition)));
        plain_from = at + length;
    }
    pieces.push((&text[plain_from..], None));
    pieces.retain(|piece| !piece.0.is_empty());
    pieces
}

/// The length and the definition of the longest term or setting that `text` starts with.
fn defined_at(text: &str, is_in_word: fn(char) -> bool) -> Option<(usize, &'static str)> {
    let dotted = text.split(|c| c != '.' && !is_in_word(c)).next()?.trim_end_matches('.');
    if dotted.contains('.') || dotted == "acks" {
        return setting(dotted).map(|entry| (dotted.len(), entry.help));
    }
    let length = |spelling: &str| {
        text.get(..spelling.len()).filter(|start| start.eq_ignore_ascii_case(spelling))?;
        let rest = &text[spelling.len()..];
        let after = rest.strip_prefix('s').unwrap_or(rest);
        (!after.starts_with(is_in_word)).then_some(text.len() - after.len())
    };
    let terms = TERMS.iter().filter(|term| !PLAIN.contains(&term.name));
    let matches = terms.filter_map(|term| {
        let spellings = term.spellings.iter().chain([&term.name]);
        Some((spellings.filter_map(|spelling| length(spelling)).max()?, term.definition))
    });
    matches.max()
}

fn setting(name: &str) -> Option<&'static Entry> {
    let of = |&client| Setting::all().filter_map(move |setting| setting.own_entry(client));
    Client::ALL.iter().flat_map(of).find(|entry| entry.is_called(name))
}

pub fn count(count: Count) -> &'static str {
    match count {
        Count::Sent => "Records that an application handed to its producer.",
        Count::Acked => {
            "Records for which the application was told of success. With acks=0 it is told as soon as they are sent."
        }
        Count::Failed => "Records that the application was told could not be stored.",
        Count::Unsettled => {
            "Records that are sent, and of which the application has heard nothing yet."
        }
        Count::Lost => "Records that were acknowledged, and are not in the leader's log.",
        Count::Stranded => "Acknowledged records that are stored but cannot be read yet.",
        Count::Expired => "Records that retention has deleted.",
        Count::Compacted => {
            "Records that compaction has removed: those with a later one of the same key, and old tombstones."
        }
        Count::FailedButWritten => "Records that were reported as failed, yet are in the log.",
        Count::Duplicated => "Extra copies of records in the log.",
        Count::Reordered => "Records that are stored behind one that was sent later.",
        Count::Processed => "Records that a consumer's handler has finished.",
        Count::Reprocessed => "Extra times that a handler has finished a record.",
        Count::Skipped => "Records that a group moved past and never finished.",
        Count::BeforeStart => "Records that were written before a group began to read.",
        Count::Phantom => "Records that were processed, and later lost or aborted.",
        Count::OutOfOrder => "Records that were processed after a later one with the same key.",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn defined(text: &str) -> Vec<&str> {
        let pieces = annotate(text);
        assert_eq!(pieces.iter().map(|piece| piece.0).collect::<String>(), text);
        pieces.into_iter().filter(|piece| piece.1.is_some()).map(|piece| piece.0).collect()
    }

    #[test]
    fn the_manuals_glossary_has_the_same_definitions() {
        let manual = include_str!("../../docs/glossary.md").replace('`', "").replace('\n', " ");
        for term in TERMS {
            assert!(manual.contains(&term.definition.replace('`', "")), "{}", term.definition);
        }
    }

    #[test]
    fn the_first_use_of_each_term_and_setting_is_defined() {
        let text = "Followers fetch until the ISR is below min.insync.replicas. A follower's leader epoch…";
        assert_eq!(
            defined(text),
            ["Followers", "fetch", "ISR", "min.insync.replicas", "leader epoch"]
        );
        assert_eq!(defined("With acks=1 the last stable offset"), ["acks", "last stable offset"]);
    }

    #[test]
    fn a_word_with_two_meanings_is_defined_for_the_sentence_that_it_is_in() {
        for (sentence, word, meaning) in [
            ("The transaction commits.", "commits", "commits a transaction"),
            ("The member has committed.", "committed", "commits an offset"),
            ("Its committed offset is 3.", "committed offset", "will read after a restart"),
            ("Its producer was fenced.", "fenced", "a newer instance"),
        ] {
            let piece = annotate(sentence).into_iter().find(|piece| piece.0 == word).unwrap();
            assert!(piece.1.unwrap().contains(meaning), "{sentence}");
        }
    }

    #[test]
    fn names_and_parts_of_words_are_left_alone() {
        assert!(defined("leader-7 écrit producer_2, a blog and topic-1/0 in lagos").is_empty());
    }
}
