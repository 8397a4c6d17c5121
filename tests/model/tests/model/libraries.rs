//! The same faults in each client library. Every case sets a library beside one that differs.

use highwater_audit::Cause;
use highwater_scenario::Client;

use crate::case::Case;

fn producer(client: &str, config: &str) -> Case {
    let fields = format!("client = '{client}';count = 600;keys = 4");
    Case::new().topic("min.insync.replicas = 2").producer(&fields, config)
}

fn leader_crash(client: &str, config: &str) -> Case {
    producer(client, config).at("10s", "crash leader:orders/0")
}

fn lost_replies(client: &str, config: &str) -> Case {
    producer(client, config)
        .at("10s", "drop_replies leader:orders/0;peers = ['producer:p'];for = '32s'")
}

/// Each record takes 8 s, so that any timer of 5 s fires while the handler has one.
fn crash_in_mid_record(client: &str, config: &str) -> Case {
    Case::new()
        .lasting("240s")
        .producer("count = 6", "")
        .consumer(&format!("client = '{client}';processing = '8s'"), config)
        .at("26s", "crash consumer:c1;for = '2s'")
}

#[test]
fn every_library_delivers_everything_on_a_healthy_cluster() {
    for client in Client::ALL {
        for version in client.versions() {
            let fields = format!("client = '{client}';client_version = '{version}'");
            Case::new()
                .partitions(3)
                .producer(&format!("{fields};count = 300"), "")
                .consumer(&fields, "")
                .consumer(&format!("{fields};start = '15s'"), "")
                .expect(
                    "acked = 300;lost = 0;duplicated = 0;groups.g.skipped = 0;groups.g.lag = 0",
                );
        }
    }
}

#[test]
fn a_few_quick_retries_do_not_outlast_a_failover() {
    for client in ["sarama", "kafka-go"] {
        leader_crash(client, "acks = 'all'").expect("failed = '> 0';lost = 0");
    }
    leader_crash("sarama", "acks = 'all';'Producer.Retry.Max' = 300").expect("failed = 0");
    leader_crash("kafka-go", "acks = 'all';MaxAttempts = 40").expect("failed = 0");
    leader_crash("kafkajs", "'retry.retries' = 2").expect("failed = '> 0'");
    for client in ["java", "librdkafka", "franz-go", "kafka-python", "aiokafka"] {
        leader_crash(client, "acks = 'all'").expect("acked = 600");
    }
}

#[test]
fn only_the_libraries_that_are_idempotent_by_default_survive_a_lost_reply() {
    for client in ["java", "franz-go", "kafka-python"] {
        lost_replies(client, "").expect("duplicated = 0;acked = 600");
    }
    for client in ["kafkajs", "sarama", "kafka-go"] {
        lost_replies(client, "acks = 'all'").expect("duplicated = '> 0'");
    }
    let idempotent = "'Producer.Idempotent' = true;acks = 'all';'Net.MaxOpenRequests' = 1";
    lost_replies("sarama", idempotent).expect("duplicated = 0");
    lost_replies("aiokafka", "enable_idempotence = true").expect("duplicated = 0;acked = 600");
}

#[test]
fn kafka_python_waits_for_the_followers_only_from_version_3() {
    let cut_off = |version: &str| {
        producer("kafka-python", "")
            .with("count = 600", &format!("count = 600;client_version = '{version}'"))
            .at("10s", "cut broker:1;peers = ['broker:2', 'broker:3']")
            .at("13s", "crash broker:1")
    };
    cut_off("2.0.2").expect("lost = '> 0'");
    cut_off("3.0").expect("lost = 0");
}

#[test]
fn kafka_go_ignores_keys_unless_it_is_given_a_hash() {
    let case = |config| producer("kafka-go", config).partitions(3).consumer("", "");
    case("").expect("groups.g.out_of_order = '> 0'");
    case("Balancer = 'Hash'").expect("groups.g.out_of_order = 0");
}

#[test]
fn kafka_go_closes_a_batch_at_a_count_of_records() {
    let latency = |config| producer("kafka-go", config).expect("acked = 600").price.ack_median;
    assert!(latency("BatchSize = 1").0 * 10 < latency("").0);
}

#[test]
fn idempotent_kafkajs_gives_a_failed_writes_number_to_another_record() {
    let report = lost_replies("kafkajs", "idempotent = true").expect("lost = '> 0'");
    assert!(report.causes.iter().any(|it| it.0 == Cause::SequenceReused));
}

#[test]
fn a_gap_in_sequences_stops_librdkafka_and_not_java() {
    let unclean = |client| {
        producer(client, "enable.idempotence = true")
            .with("min.insync.replicas = 2", "unclean.leader.election.enable = true")
            .brokers("replica.lag.time.max.ms = 2000")
            .at("5s", "cut broker:1;peers = ['broker:2', 'broker:3']")
            .at("15s", "crash broker:1")
    };
    unclean("java").expect("lost = '> 0';acked = 600");
    let report = unclean("librdkafka").expect("lost = '> 0';sent = '< 400'");
    assert!(report.causes.iter().any(|it| it.0 == Cause::SequenceGap));
}

#[test]
fn auto_commit_skips_in_some_libraries_and_repeats_in_the_others() {
    for client in ["librdkafka", "aiokafka", "kafka-go"] {
        crash_in_mid_record(client, "").expect("groups.g.skipped = 1");
    }
    for client in ["java", "kafkajs", "sarama", "franz-go", "kafka-python"] {
        crash_in_mid_record(client, "").expect("groups.g.skipped = 0;groups.g.lag = 0");
    }
    crash_in_mid_record("franz-go", "GreedyAutoCommit = true").expect("groups.g.skipped = '> 0'");
    crash_in_mid_record("kafka-go", "")
        .with("processing", "commit = 'each';processing")
        .expect("groups.g.skipped = 0;groups.g.reprocessed = 0");
}

#[test]
fn a_slow_handler_costs_its_place_where_there_is_a_limit_on_it() {
    let slow = |client: &str, config: &str| {
        let fields = format!("client = '{client}';processing = '15s'");
        let config = format!("session.timeout.ms = 10000;{config}");
        Case::new().producer("count = 3", "").consumer(&fields, &config)
    };
    // A broker that leads none of its partitions leaves KafkaJS free to send heartbeats.
    slow("kafkajs", "").expect("groups.g.rebalances = 1;groups.g.lag = 0");
    let report =
        slow("kafkajs", "").partitions(3).expect("groups.g.reprocessed = '> 0';groups.g.lag = 3");
    assert!(report.causes.iter().any(|it| it.0 == Cause::SilentHandler));
    slow("java", "max.poll.interval.ms = 10000").expect("groups.g.rebalances = '> 1'");
    slow("java", "").expect("groups.g.rebalances = 1;groups.g.lag = 0");
    slow("sarama", "'Consumer.Group.Rebalance.Timeout' = 10000")
        .expect("groups.g.rebalances = 1;groups.g.lag = 0");
}

#[test]
fn a_consumer_that_checks_no_epochs_misses_what_replaces_a_truncated_tail() {
    let case = |client: &str| {
        Case::new()
            .topic("unclean.leader.election.enable = true")
            .brokers("replica.lag.time.max.ms = 2000")
            .producer("count = 900", "")
            .consumer(&format!("client = '{client}'"), "")
            .at("10s", "cut broker:1;peers = ['broker:2', 'broker:3'];for = '15s'")
            .at("20s", "crash broker:1;for = '15s'")
            .at("20s", "pause consumer:c1;for = '25s'")
    };
    case("java").expect("groups.g.skipped = 0");
    case("kafka-go").expect("groups.g.skipped = '> 0'");
}
