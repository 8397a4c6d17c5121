//! Creating partitions, and which records and members go to which.

use highwater_audit::Report;
use highwater_scenario::BrokerId;

use crate::case::Case;

fn sizes(report: &Report) -> Vec<u64> {
    let orders = report.partitions.iter().filter(|it| it.partition.topic.0 == 0);
    orders.map(|it| it.high_watermark.0).collect()
}

#[test]
fn an_auto_created_topic_takes_the_brokers_defaults() {
    let case =
        Case::without_topic().producer("count = 100", "").at("20s", "wipe broker:1;for = '20s'");
    case.expect("acked = 100;lost = 100;errors.UNKNOWN_TOPIC_OR_PARTITION = '> 0'");
    let replicated = case.brokers("default.replication.factor = 3;num.partitions = 2");
    replicated.expect("lost = 0;partitions.'orders/1'.isr = [1, 2, 3]");
    case.brokers("auto.create.topics.enable = false")
        .lasting("121s")
        .expect("acked = 0;failed = 2;errors.TimeoutException = 2");
}

#[test]
fn java_and_librdkafka_send_one_key_to_different_partitions() {
    let case = Case::new().partitions(3).producer("count = 10;keys = 1", "");
    // murmur2("key-0") is 1 modulo 3 once masked, and its CRC-32 is 0.
    assert_eq!(sizes(&case.expect("acked = 10")), [0, 10, 0]);
    assert_eq!(
        sizes(&case.with("keys = 1", "keys = 1;client = 'librdkafka'").expect("acked = 10")),
        [10, 0, 0]
    );
}

#[test]
fn records_without_a_key_stick_to_one_partition_for_a_batch_of_bytes() {
    let case = Case::new().partitions(3).producer("count = 100", "");
    let used =
        |case: &Case| sizes(&case.expect("acked = 100")).iter().filter(|&&size| size > 0).count();
    assert_eq!(used(&case), 1);
    // Before 3.3 every new batch moves on.
    assert_eq!(used(&case.kafka("3.2")), 3);
}

#[test]
fn a_key_does_not_fail_over_and_a_record_without_one_does() {
    let case = Case::new()
        .with("partitions = 1;replication_factor = 3", "assignment = [[1], [2]]")
        .producer("count = 100;start = '20s';keys = 8", "batch.size = 200")
        .at("1s", "stop broker:2");
    case.expect("acked = '1..99'");
    case.with("keys = 8", "").expect("acked = 100");
}

#[test]
fn adding_partitions_moves_keys_and_breaks_their_order() {
    // They are static, so that the slow one has the first partition.
    let case = Case::new()
        .producer("count = 300;keys = 8", "metadata.max.age.ms = 1000")
        .consumer(
            "commit = 'sync';processing = '300ms'",
            "group.instance.id = 'a';metadata.max.age.ms = 1000;max.poll.records = 5",
        )
        .consumer("commit = 'sync'", "group.instance.id = 'b';metadata.max.age.ms = 1000");
    case.expect("groups.g = { processed = 300, out_of_order = 0 }");
    let grown = case.at("15s", "add_partitions topic:orders;to = 2");
    grown.expect("groups.g.processed = 300;causes.added_partitions = '> 0'");
}

#[test]
fn a_group_at_latest_skips_what_a_new_partition_gets_before_it_notices() {
    let case = Case::new()
        .producer("start = '5s';count = 400;keys = 8", "metadata.max.age.ms = 1000")
        .consumer("commit = 'sync'", "metadata.max.age.ms = 30000")
        .at("10s", "add_partitions topic:orders;to = 2");
    case.expect("groups.g = { processed = 400, skipped = 0 }");
    case.with("'earliest'", "'latest'").expect("causes.latest_on_new_partition = '> 30'");
}

#[test]
fn members_beyond_the_partition_count_add_nothing() {
    // Each member does five records a second, from 6 s.
    let member = "commit = 'sync';processing = '200ms'";
    let case = Case::new().lasting("26s").producer("rate = 100;keys = 30", "");
    let case = case.consumer(member, "").consumer(member, "").consumer(member, "");
    case.expect("groups.g.processed = '98..100'");
    case.partitions(3).expect("groups.g.processed = '294..300'");
}

#[test]
fn too_few_partitions_leave_a_broker_without_work() {
    let leaders = |count| {
        let report =
            Case::new().partitions(count).producer("count = 90;keys = 30", "").expect("acked = 90");
        let busy = report.partitions.iter().filter(|it| it.high_watermark.0 > 0);
        busy.filter_map(|it| it.state.leader).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!((leaders(2), leaders(3)), (2, 3));
}

#[test]
fn under_zookeeper_failover_takes_longer_with_more_partitions() {
    // The session ends at 18 s, and 600 elections take 3 s more.
    let case = Case::new()
        .kafka("2.7")
        .brokers("replica.fetch.wait.max.ms = 5000")
        .at("1s", "crash broker:1");
    case.partitions(3).lasting("19s").expect("partitions.'orders/0'.leader = 2");
    case.partitions(1800).lasting("20s").expect("partitions.'orders/0'.leader = 1");
    case.partitions(1800).lasting("22s").expect("partitions.'orders/0'.leader = 2");
    case.partitions(1800)
        .with("'2.7'", "'4.3'")
        .lasting("11s")
        .expect("partitions.'orders/0'.leader = 2");
}

#[test]
fn new_partitions_avoid_a_broker_that_is_down() {
    let created =
        Case::without_topic().producer("start = '20s';count = 10", "").at("1s", "stop broker:1");
    created.expect("acked = 10;partitions.'orders/0' = { leader = 2, isr = [2] }");
    let case = Case::new().with("replication_factor = 3", "replication_factor = 2");
    let case =
        case.at("1s", "stop broker:2;for = '20s'").at("10s", "add_partitions topic:orders;to = 2");
    case.expect("partitions.'orders/1' = { leader = 3, isr = [1, 3] }");
    // With too few left, KRaft uses it all the same.
    case.with("replication_factor = 2", "replication_factor = 3")
        .expect("partitions.'orders/1' = { leader = 3, isr = [1, 2, 3] }");
}

#[test]
fn round_robin_spreads_a_key_and_breaks_its_order() {
    // The backlog is read a partition at a time: all the even records, or all the odd ones, first.
    let case = Case::new()
        .partitions(2)
        .producer("count = 100;keys = 1", "#partitioner")
        .consumer("start = '15s';commit = 'sync'", "");
    case.expect("groups.g = { processed = 100, out_of_order = 0 }");
    let round_robin =
        "partitioner.class = 'org.apache.kafka.clients.producer.RoundRobinPartitioner'";
    case.with("#partitioner", round_robin)
        .expect("reordered = 0;groups.g.processed = 100;causes.key_across_partitions = '49..50'");
}

#[test]
fn partitioners_that_ignore_keys_break_a_keys_order() {
    for (client, ignoring) in [
        ("librdkafka", "partitioner = 'random'"),
        ("java", "partitioner.ignore.keys = true"),
        ("java", "partitioner.class = 'UniformStickyPartitioner'"),
    ] {
        let case = Case::new()
            .partitions(2)
            .producer(
                &format!("client = '{client}';count = 100;keys = 1;record_bytes = 5000"),
                "#partitioner",
            )
            .consumer("start = '15s';commit = 'sync'", "");
        case.expect("groups.g = { processed = 100, out_of_order = 0 }");
        case.with("#partitioner", ignoring)
            .expect("groups.g.processed = 100;causes.key_across_partitions = '>0'");
    }
}

#[test]
fn a_subscription_creates_its_topic_only_if_the_consumer_allows_it() {
    let creates = |fields, config| {
        let report = Case::without_topic().consumer(fields, config).expect("sent = 0");
        !sizes(&report).is_empty()
    };
    assert!(creates("", ""));
    assert!(!creates("", "allow.auto.create.topics = false"));
    assert!(!creates("client = 'librdkafka'", ""));
    assert!(creates("client = 'librdkafka'", "allow.auto.create.topics = true"));
}

#[test]
fn replicas_cycle_over_racks_and_over_the_brokers_of_each() {
    let placed = |racks: &str, partitions| {
        let brokers =
            format!("brokers = {};racks = {:?}", racks.len(), racks.chars().collect::<Vec<_>>());
        let case = Case::new().with("brokers = 3", &brokers).partitions(partitions);
        let plan = case.scenario().plan().unwrap();
        let digits =
            |replicas: &Vec<BrokerId>| replicas.iter().map(|it| it.0.to_string()).collect();
        plan.topics[0].assignment.iter().map(digits).collect::<Vec<String>>()
    };
    assert_eq!(placed("aabb", 2), ["132", "241"]);
    assert_eq!(placed("aabbcc", 6), ["135", "246", "352", "461", "524", "613"]);
    assert_eq!(placed("abcabc", 3), ["123", "234", "345"]);
    assert_eq!(placed("aaaa", 3), ["123", "234", "341"]);
    assert_eq!(placed("abbb", 2), ["123", "213"]);
}
