//! Where the model differs from a recording of a library other than Java's.

use super::Difference;

const RECORDS: &str = "in range; differs in records";
const LATE_HANDLER: &str = "The real consumer got its first record up to 0.2 s later than the \
    simulated one. So it was one record behind when it crashed.";
const OTHER_POLLS: &str = "The real consumer got its first record up to 0.2 s later, and its \
    backlog was split into fetches differently. Its commits follow the fetches, so a few \
    different records are reprocessed.";

pub const DIFFERENCES: &[Difference] = &[
    Difference {
        scenario: "libraries/aiokafka-consumer-crash",
        verdict: RECORDS,
        why: LATE_HANDLER,
    },
    Difference {
        scenario: "libraries/aiokafka-long-failover",
        verdict: RECORDS,
        why: "Two batches failed on both sides. A batch closes at its first attempt, and the real \
            attempts came at other moments, so those two held 16 records and the model's 18.",
    },
    Difference {
        scenario: "libraries/franz-go-consumer-crash",
        verdict: RECORDS,
        why: OTHER_POLLS,
    },
    Difference {
        scenario: "libraries/franz-go-greedy-commit",
        verdict: "1 of 1 out of range",
        why: "The real backlog was split into fetches differently. The last poll came just after \
            the last commit before the crash, so nothing unprocessed was committed. In the model \
            that poll comes before the commit on every seed. In \
            `franz-go-greedy-crash-in-handler` both skip a record.",
    },
    Difference {
        scenario: "libraries/kafka-go-consumer-crash",
        verdict: RECORDS,
        why: "Both skip the record that is being processed. Each real commit took about 25 ms, \
            which is longer than the model's, so the real consumer was three records behind.",
    },
    Difference {
        scenario: "libraries/kafka-go-leader-crash",
        verdict: "1 of 1 out of range",
        why: "Without acknowledgements the real writer never reads its connection, so it wrote one \
            more batch to the dead leader and called that a success. The model's writer learns at \
            once that the connection has closed, and so loses one batch too few.",
    },
    Difference {
        scenario: "libraries/kafka-python-consumer-crash",
        verdict: RECORDS,
        why: OTHER_POLLS,
    },
    Difference { scenario: "libraries/kafkajs-consumer-crash", verdict: RECORDS, why: OTHER_POLLS },
    Difference {
        scenario: "libraries/librdkafka-consumer-crash",
        verdict: RECORDS,
        why: LATE_HANDLER,
    },
    Difference {
        scenario: "libraries/librdkafka-no-retries",
        verdict: "1 of 1 out of range",
        why: "No write failed on either side. The real cluster could not keep up with 200 \
            requests a second, so it was still writing at the end. The records that count as lost \
            or stranded were acknowledged after the harness last read the logs and high \
            watermarks. `librdkafka-no-retries-unhurried` is the same fault at a tenth of the \
            rate.",
    },
    Difference { scenario: "libraries/sarama-consumer-crash", verdict: RECORDS, why: LATE_HANDLER },
];
