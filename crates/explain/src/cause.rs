//! Each cause in a sentence. `@` stands for the broker or consumer that it speaks of.

use highwater_audit::{Cause, Count, Harm};
use highwater_scenario::Plan;

use crate::names::{broker, node_name};

/// The cause in general.
pub fn cause(cause: Cause) -> String {
    fill(cause, template(cause).1)
}

/// The cause of one harm, naming who was involved.
pub(crate) fn cause_of(plan: &Plan, harm: &Harm) -> String {
    // A failed write names the broker that it went to, which need not be the one that halted.
    let is_bystander = harm.cause == Cause::DiskFull && harm.count != Count::Lost;
    let Some(name) = harm.node.filter(|_| !is_bystander).map(|node| node_name(plan, node)) else {
        return cause(harm.cause);
    };
    match harm.heir.map(broker) {
        Some(heir) => {
            format!("{name} died, and a replica without its last writes, {heir}, was elected.")
        }
        None => fill(harm.cause, &name),
    }
}

fn fill(cause: Cause, name: &str) -> String {
    template(cause).0.replace('@', name)
}

/// The sentence, and what stands for `@` when nobody is named.
fn template(cause: Cause) -> (&'static str, &'static str) {
    use Cause::*;
    let leader = |text| (text, "The leader");
    let consumer = |text| (text, "A consumer");
    let plain = |text| (text, "");
    match cause {
        NeverStored => plain(
            "With acks=0 the producer reports success on sending, and no broker took the write.",
        ),
        SequenceReused => plain(
            "The producer gave this record the sequence number of a write that it took for failed. The broker had that write, and dropped this one as a repeat.",
        ),
        LeaderDied => leader("@ died, and no replica that had its last writes took over."),
        DeposedLeader => leader(
            "@ kept taking writes while it was out of touch, and the new leader never got them.",
        ),
        LeaderHandover => {
            leader("@ shut down cleanly, but a handover does not wait for the followers.")
        }
        PreferredElection => {
            leader("@ gave way to the preferred leader, which lacked its last writes.")
        }
        UncleanElection => (
            "@ was elected from outside the ISR, and its shorter log became the truth.",
            "A replica",
        ),
        LastReplicaStanding => (
            "@ was the last replica in sync. It came back with data missing and was elected anyway.",
            "A broker",
        ),
        PowerLoss => (
            "@ lost power with the last copy in its page cache; no other replica had kept one.",
            "A broker",
        ),
        DiskLoss => ("@ lost its disk; no other replica had kept a copy.", "A broker"),
        CommitUndone => {
            plain("The transaction was aborted after the application was told that it committed.")
        }
        WipedInRoll => (
            "@ came back from a rolling restart with an empty disk, and no replica that could lead had a copy.",
            "A broker",
        ),
        ReplicasMoved => leader(
            "@ lost its replica to a reassignment, and its successor lacked its last writes.",
        ),
        DeletedKeyReturned => plain(
            "A replica was away while a tombstone came and went. It now leads, and still has the deleted key.",
        ),
        CompactedWithoutKey => {
            plain("The topic became compacted, and the cleaner drops records that have no key.")
        }
        DiskFull => ("@ halted, because its disk was full.", "A broker"),
        RollingRestart => {
            plain("A rolling restart had taken down a replica that the partition needed.")
        }
        NoQuorum => plain(
            "No controller was active, so no leader could be elected and no ISR could change.",
        ),
        CutOff => plain("A network fault lies between the client and the leader."),
        LeaderChange => {
            plain("Leadership had moved, and the news had not yet reached every replica.")
        }
        InvalidRecord => plain("A compacted topic refuses a record that has no key."),
        TimestampRefused => {
            plain("The record's timestamp is older than message.timestamp.before.max.ms allows.")
        }
        OldTimestamps => plain(
            "Retention goes by a record's timestamp, and these were already old when they were sent.",
        ),
        TombstoneExpired => plain(
            "Compaction removed a tombstone before the group read it, so the group keeps a deleted key.",
        ),
        NoLeader => plain("The partition has no working leader."),
        BelowMinIsr => plain(
            "The ISR is smaller than min.insync.replicas, so the high watermark stands still.",
        ),
        AwaitingReplication => plain("Not every replica in the ISR has caught up yet."),
        TooFewInSync => {
            plain("The ISR was smaller than min.insync.replicas, so the leader refused the write.")
        }
        TooLarge => plain("The record is larger than the producer or the broker allows."),
        BufferFull => plain("The producer's buffer was full, and no room came in time."),
        BatchAboveBuffer => {
            plain("batch.size is above buffer.memory, so the Java producer can allocate no batch.")
        }
        MissingTopic => plain("The topic does not exist, and was not created."),
        TransactionFailed => plain("The transaction was aborted, or its producer was fenced."),
        SequenceGap => plain(
            "The broker found a gap in the producer's sequence numbers, and the producer did not recover from it.",
        ),
        TimedOut => plain(
            "No acknowledgement or metadata came within the producer's limit, such as delivery.timeout.ms.",
        ),
        RetriesExhausted => plain("An attempt failed, and the producer could not retry it."),
        SenderExited => {
            plain("The sending process ended before the write, or its transaction, was confirmed.")
        }
        UnansweredWrite => plain("A broker stored the write, but it was not confirmed in time."),
        ErrorAfterAppend => plain("An error came back after a broker had stored the write."),
        ProducerRetry => {
            plain("The producer retried a write that had succeeded, and the broker could not tell.")
        }
        ApplicationResend => {
            plain("The application sent again, which idempotence takes for a new record.")
        }
        ReprocessedInput => consumer("@ processed an input again and wrote its output again."),
        RetryOvertaken => {
            plain("A later batch was stored while an earlier one was being retried or delayed.")
        }
        ResendOvertaken => plain("Later records were stored before the application sent again."),
        AddedPartitions => plain("Adding partitions moved keys, and partitions are read apart."),
        KeyAcrossPartitions => plain("One key went to several partitions, which are read apart."),
        WorkerThreads => consumer("@ hands records to threads, which finish in any order."),
        LateDelivery => consumer("@ finished a record after the group had gone on past it."),
        CommitBeforeProcessing => consumer("@ committed before processing, and never finished."),
        CommitAheadOfThreads => {
            consumer("@ committed records that its worker threads had yet to finish.")
        }
        OffsetStoredEarly => consumer(
            "@ died mid-record, and its client had already committed that record in the background.",
        ),
        SwallowedException => consumer("@ caught its handler's exception and read on."),
        ClosedMidBatch => consumer("@ closed in the middle of a batch, which committed all of it."),
        ResetToLatest => consumer("@ had no usable offset, and auto.offset.reset moved it ahead."),
        LatestOnNewPartition => consumer("@ found a new partition late, and started at its end."),
        Retention => plain("Retention deleted records before the group read them."),
        OffsetsReused => {
            plain("The log was cut back, and new records took offsets that the group had passed.")
        }
        OffsetsExpired => plain("The group's offsets expired, so auto.offset.reset applied."),
        OffsetsLost => plain("__consumer_offsets lost commits that it had accepted."),
        CrashBeforeCommit => plain("A consumer died after processing and before committing."),
        ClosedBeforeCommit => plain("A consumer shut down without committing its last work."),
        Rebalance => plain("A rebalance took a partition away before its work was committed."),
        StaticTakeover => plain(
            "A second consumer with the same group.instance.id took over work that was not yet committed.",
        ),
        PollTimeout => plain(
            "A batch outlasted max.poll.interval.ms or a rebalance's timeout, so the group gave the work out again.",
        ),
        SessionTimeout => {
            plain("A consumer missed its heartbeats, so the group gave its work out again.")
        }
        SilentHandler => plain(
            "One record outlasted the session, so the group gave the work out again. This library sends no heartbeat during a handler if every broker leads one of its partitions.",
        ),
        FailedCommit => plain("A commit failed, so the group went back to an older offset."),
        NeverCommits => consumer("@ never commits, so each assignment starts over."),
        RetriedBatch => consumer("@ went back to the start of a batch after its handler threw."),
        AbortedTransaction => {
            consumer("@ aborted a transaction and went back. Effects outside Kafka repeat.")
        }
        ResetToEarliest => consumer("@ was out of range, and went back to the start of the log."),
        DuplicateInLog => plain("The log holds more than one copy, and each was processed."),
        ReadUncommitted => consumer("@ reads uncommitted data, and the transaction was aborted."),
        ReadThenLost => consumer("@ processed records that the cluster then lost."),
        NoCoordinator => plain(
            "The group's partition of __consumer_offsets takes no writes, so it cannot join or commit.",
        ),
        NoOwner => plain("No live member of the group holds the partition."),
        OpenTransaction => {
            plain("An open transaction holds read_committed consumers at the last stable offset.")
        }
        NoProgress => plain(
            "Records are waiting, and the member that holds the partition finishes no new one.",
        ),
        NotKeepingUp => {
            plain("The member that holds the partition commits more slowly than records arrive.")
        }
        LastCommitFailed => {
            plain("The member that holds the partition has read on, but its last commit failed.")
        }
        NotCommitted => plain(
            "The member that holds the partition has nothing left to process, but has not committed its position.",
        ),
        Unexplained => plain("The history shows no reason. This is a fault in Highwater."),
    }
}
