//! Where the model is known to differ from a written scenario's recording. A test keeps this exact.

mod difference;
mod libraries;

pub use self::difference::Difference;
use crate::case::Case;
use crate::compare::{Comparison, verdict};

const LATE_CONSUMER: &str = "The real consumer got its first records later than any simulated \
    one, on a machine that was busy with other work. So it had processed fewer records when the \
    fault hit it.";
const SLOW_RESTART: &str = "A real broker took longer to start than the measured range allows, on a \
    machine that was busy with other work.";
const SLOW_ROLL: &str = "Real brokers took 5 to 10 s to start, on a machine that was busy with \
    other work.";

const WITH_JAVA: &[Difference] = &[
    Difference {
        scenario: "added-partitions-latest",
        verdict: "1 of 2 out of range",
        why: "In one run the real consumer took its first position later than any simulated one, \
            on a machine that was busy with other work.",
    },
    Difference {
        scenario: "auto-commit-crash",
        verdict: "1 of 2 out of range",
        why: LATE_CONSUMER,
    },
    Difference {
        scenario: "commit-async",
        verdict: "in range; differs in records",
        why: LATE_CONSUMER,
    },
    Difference {
        scenario: "core/commit-after",
        verdict: "1 of 4 out of range",
        why: LATE_CONSUMER,
    },
    Difference {
        scenario: "core/commit-before",
        verdict: "1 of 1 out of range",
        why: LATE_CONSUMER,
    },
    Difference {
        scenario: "core/min-isr-refuses",
        verdict: "in range; differs in kinds of harm",
        why: "One write was on its way when the ISR shrank, in the model and in some real runs. \
            In the others it was answered in time.",
    },
    Difference {
        scenario: "disk-full-everywhere",
        verdict: "1 of 1 out of range",
        why: "With every broker down, a 4.x Java producer drops its metadata and bootstraps again \
            (`metadata.recovery.strategy`), so `send()` blocks. The model's producer goes on \
            taking records, which then time out.",
    },
    Difference {
        scenario: "disk-full-everywhere-kafka-3",
        verdict: "1 of 1 out of range",
        why: "Real brokers took 6 s to start, on a machine that was busy with other work. So \
            writes went on failing for 5 s longer.",
    },
    Difference {
        scenario: "exactly-once-pipeline",
        verdict: "3 of 3 out of range",
        why: "The real consumer began 0.4 s later and its first transaction took 0.25 s to commit, \
            so three fewer records were in the one that the crash aborted. No output is \
            duplicated on either side.",
    },
    Difference {
        scenario: "last-known-leader",
        verdict: "in range; differs in failover times",
        why: SLOW_RESTART,
    },
    Difference {
        scenario: "pause-then-cut",
        verdict: "in range; differs in records",
        why: "The resumed broker still believes that it is the coordinator, ends the members' \
            sessions and refuses their commits, so the rest of a poll is processed twice. The \
            model does that on some seeds. In one real run that poll had one record more, and one \
            fewer was committed.",
    },
    Difference {
        scenario: "power-loss-everywhere",
        verdict: "in range; differs in failover times",
        why: SLOW_RESTART,
    },
    Difference {
        scenario: "power-loss-flushed",
        verdict: "in range; differs in failover times",
        why: SLOW_RESTART,
    },
    Difference {
        scenario: "quorum-lost-follower-blocks",
        verdict: "in range; differs in kinds of harm, records",
        why: "The real leader stored a request from the producer's new connection before two \
            requests from connections that the producer had abandoned. Those records failed in \
            both the real and the simulated runs.",
    },
    Difference {
        scenario: "reassign-shrinks-then-crash-kafka-3",
        verdict: "in range; differs in failover times",
        why: SLOW_RESTART,
    },
    Difference {
        scenario: "roll-in-sync",
        verdict: "in range; differs in failover times",
        why: SLOW_ROLL,
    },
    Difference {
        scenario: "roll-started",
        verdict: "in range; differs in failover times",
        why: SLOW_ROLL,
    },
    Difference {
        scenario: "roll-wipes-in-sync",
        verdict: "in range; differs in failover times",
        why: SLOW_ROLL,
    },
    Difference {
        scenario: "roll-wipes-only-copy",
        verdict: "1 of 1 out of range",
        why: "In one real run the first wiped broker was unfenced before the controller had taken \
            note of its new log directory. Its partition was never given a leader, so the roll \
            stalled there. The model has no directory ids, and so lacks this race.",
    },
];

pub fn all() -> impl Iterator<Item = &'static Difference> {
    WITH_JAVA.iter().chain(libraries::DIFFERENCES)
}

pub fn difference(scenario: &str) -> Option<&'static Difference> {
    all().find(|it| it.scenario == scenario)
}

/// The other sets are samples. Their misses are the measurement, and the table pins each.
pub fn is_surprise(case: &Case, comparison: &Comparison) -> bool {
    let known = difference(&case.name).map_or("agrees", |it| it.verdict);
    case.set().is_written() && verdict(comparison) != known
}
