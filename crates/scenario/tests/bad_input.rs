//! Bad input is refused with its line, its cause and a remedy.

use highwater_scenario::{Error, Scenario, limits};

/// Twelve lines, so that what a case adds starts on line 13.
const BASE: &str = r#"[[topics]]
name = "orders"
replication_factor = 3

[[consumers]]
name = "billing-1"
topic = "orders"
config = { "group.id" = "billing" }

[[producers]]
name = "checkout"
topic = "orders"
"#;

#[track_caller]
fn refused(text: &str, line: u32, words: &str) {
    let error = Scenario::parse(text).unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(error.line, Some(line), "{error}");
    assert!(error.remedy.ends_with(['.', '?']), "{error}");
}

#[track_caller]
fn added(text: &str, line: u32, words: &str) {
    refused(&format!("{BASE}{text}"), line, words);
}

#[track_caller]
fn event(fields: &str, words: &str) {
    refused(&format!("events = [{{ at = '1s', {fields} }}]\n{BASE}"), 1, words);
}

#[test]
fn malformed_files() {
    refused("", 1, "empty");
    refused("seed = 1\nduration = 60s", 2, "need quotes");
    refused("seed = 1\nduration = 60", 2, "duration: `60` is not a length of time");
    refused("version = 2\nfuture = 1", 1, "newer Highwater");
    refused("```toml\nseed = 1\n```", 1, "code fence");
    refused("// A note\n{}", 1, "no comment");
    refused("seed = 1\ntitle\u{A0}= 'a'", 2, "no-break space");
    refused("title = “a”", 1, "curly quotes");
    refused("kafka = '2.6'", 1, "from \"2.7\"");
    refused("[topics]\nname = 'a'", 1, "[[topics]]");
    refused("{\n\"seed\": 1,\n}", 3, "double quotes");
    refused("{\"seed\": 1,\n\"seed\": 2}", 2, "duplicate");
    refused("{\"cluster\": {\n\"brokers\":\n0}}", 3, "cluster.brokers");
    assert_eq!(Scenario::from_bytes(b"seed = 1\ntitle = '\0'").unwrap_err().line, Some(2));
}

#[test]
fn unknown_names_get_a_suggestion() {
    added("rtae = 5", 13, "producers[0].rtae: unknown field `rtae`. Did you mean `rate`?");
    added("acks = 1", 13, "go in `config`");
    added("[producers.config]\nacks = 1\nlinger.sm = 1", 15, "Did you mean `linger.ms`?");
    added("config.'min.insync.replicas' = 2", 13, "Move it to the");
    added("config.'socket.timeout.ms' = 100", 13, "The librdkafka client");
    added("config.acks = 2", 13, "0, 1, all");
    added("[cluster.config]\n'retention.ms' = 1", 14, "`log.retention.ms`");
    added("[cluster.config]\n'log.flush.interval.message' = 1", 14, "interval.messages`?");
    event("do = 'crahs'", "Did you mean `crash`?");
    event("do = 'crash', target = 'producer:chekout'", "Did you mean `checkout`?");
}

#[test]
fn what_kafka_refuses() {
    added("[cluster]\nbrokers = 2", 3, "replication factor of 3 is not possible with 2");
    added("config.retries = -1", 13, "out of range");
    added("config.'delivery.timeout.ms' = 1000", 13, "(30005)");
    added("config = { 'transactional.id' = 'a', 'transaction.timeout.ms' = 900001 }", 13, "max");
    added("[cluster.config]\n'replica.lag.time.max.ms' = 100", 14, "replica.fetch.wait.max.ms");
    added("[cluster.config]\n'log.retention.hours' = 0", 14, "retention of 0");
    added("[cluster]\nzookeeper = true", 14, "removed ZooKeeper");
    added("[[topics]]\nname = 'a b'", 14, "topic name");
    added("[[topics]]\nname = 'orders'", 14, "used twice");
    added("[[topics]]\nname = 'a'\nassignment = [\n[1, 2],\n[2, 2]]", 17, "different brokers");
    for (config, words) in [
        ("'heartbeat.interval.ms' = 45000", "must be below session.timeout.ms"),
        ("'session.timeout.ms' = 5999", "group.min.session.timeout.ms (6000)"),
        ("'group.protocol' = 'consumer', 'session.timeout.ms' = 9000", "takes its place"),
        ("'group.protocol' = 'consumer'", "in the same group"),
        ("'partition.assignment.strategy' = 'StickyAssignor'", "in the same group"),
    ] {
        let member = "[[consumers]]\nname = 'b'\ntopic = 'orders'";
        added(&format!("{member}\nconfig = {{ 'group.id' = 'billing', {config} }}"), 16, words);
    }
    added("[[consumers]]\nname = 'b'\ntopic = 'orders'", 13, "group.id");
}

#[test]
fn events_that_make_no_sense() {
    event("do = 'crash'", "needs a `target`");
    event("do = 'crash', target = 'broker:4'", "no broker 4");
    event("do = 'crash', target = 'broker:0'", "no broker 0");
    event("do = 'crash', target = 'topic:orders'", "does not apply");
    event("do = 'crash', target = 'leader:orders/1'", "no partition 1");
    event("do = 'crash', target = 'rack:a'", "has no rack");
    event("do = 'crash', target = 'broker:1', peers = ['controller']", "no other side");
    event("do = 'crash', target = 'broker:1', by = '1s'", "only `slow`");
    event("do = 'poison', target = 'producer:checkout'", "Name a consumer");
    event("do = 'heal', for = '1s'", "cannot be undone");
    event("do = 'set', config = { 'replica.lag.time.max.ms' = 9000 }", "cannot change it");
    event("do = 'set', target = 'consumer:billing-1', config.'group.id' = 'b'", "cannot change it");
    event("do = 'set', target = 'broker:1', config.'min.insync.replicas' = 2", "eligible");
    event("do = 'set', target = 'producer:checkout', config.'delivery.timeout.ms' = 1", "at least");
}

#[test]
fn sends_that_make_no_sense() {
    let send = |fields: &str, words| {
        event(&format!("do = 'send', target = 'producer:checkout', {fields}"), words);
    };
    event("do = 'send'", "needs a `target`. Name a producer");
    event("do = 'send', target = 'consumer:billing-1'", "Name a producer");
    event("do = 'send', target = 'topic:orders'", "Name a producer");
    event("do = 'send', target = 'producer:chekout'", "Did you mean `checkout`?");
    event("do = 'crash', target = 'broker:1', count = 2", "events[0].count: only `send`");
    event("do = 'crash', target = 'broker:1', key = 'a'", "events[0].key: only `send`");
    send("count = 0", "events[0].count: `send` sends nothing");
    send("count = -1", "events[0].count");
    send("count = 1.5", "events[0].count");
    send("count = 1999401", "events[0].count: 2000001 is over the limit of 2000000 records");
    send("count = 4294967295", "Lower this `count`");
    send("key = ['a']", "events[0].key: expected a single value");
    send(&format!("key = '{}'", "k".repeat(2_001)), "events[0].key: 2001 is over the limit");
    send("for = '1s'", "cannot be undone");
    send("peers = ['broker:1']", "no other side");
}

#[test]
fn records_sent_by_hand_count_as_work() {
    let mut text = "duration = '1s'\ncluster.brokers = 64\n".to_owned();
    text += "events = [{ at = '0s', do = 'send', target = 'producer:p', count = 2000000 }]\n";
    text += "topics = [{ name = 'a', replication_factor = 64 }]\n";
    text += "producers = [{ name = 'p', topic = 'a', count = 0 }]\n";
    for n in 0..200 {
        text += &format!("[[consumers]]\nname = 'c{n}'\ntopic = 'a'\nconfig.'group.id' = 'g{n}'\n");
    }
    refused(&text, 1, "steps of work");
    Scenario::parse(&text.replace("2000000", "1000000")).unwrap();
}

#[test]
fn limits_are_named() {
    added("rate = 1000000", 13, "limit of 2000000 records");
    added("[cluster]\nbrokers = 65", 14, "limit of 64 brokers");
    added("[[topics]]\nname = 'a'\npartitions = 20000", 15, "partitions");
    refused("duration = '61d'", 1, "simulated days");
    refused(
        "duration = '30d'\n[[topics]]\nname = 'a'\npartitions = 99\nreplication_factor = 3",
        1,
        "work",
    );
    for depth in [40, 100_000] {
        refused(&format!("a = {}{}", "[".repeat(depth), "]".repeat(depth)), 1, "nesting");
        refused(&format!("a{} = 1", ".a".repeat(depth)), 1, "nesting");
        refused(&"{\"a\":".repeat(depth), 1, "nesting");
    }
    refused(&format!("a = [{}]", "1,".repeat(100_001)), 1, "values");
    let error: Error = Scenario::parse(&"#".repeat(5 << 20)).unwrap_err();
    assert!(error.cause.contains(limits::INPUT_BYTES.unit));
}

#[test]
fn too_many_partitions_are_blamed_on_something_that_the_file_says() {
    let topic = "[[topics]]\nname = 'a'\n";
    let cause = "is over the limit of 10000 partitions, with the";
    refused(
        &format!("{topic}partitions = 10000"),
        3,
        &format!("[0].partitions: 10100 {cause} 100"),
    );
    Scenario::parse(&format!("duration = '1s'\n{topic}partitions = 9900")).unwrap();
    let by_default = "cluster.config.'num.partitions' = 9950\n";
    refused(&format!("{by_default}{topic}"), 2, "topics[0]: 10050");
    refused(&format!("{by_default}[[producers]]\nname = 'p'\ntopic = 'a'"), 4, "topic: 10050");
    for name in ["offsets.topic.num.partitions", "transaction.state.log.num.partitions"] {
        refused(&format!("{topic}[cluster.config]\n'{name}' = 9999"), 4, &format!("{name}: 10049"));
    }
}

#[test]
fn what_people_really_bring_is_within_the_limits() {
    Scenario::parse(&format!("duration = '30d'\n{BASE}count = 1000000")).unwrap();
    let mut wide = "duration = '10m'\ncluster.brokers = 32\n".to_owned();
    wide += "[[topics]]\nname = 'a'\npartitions = 2000\nreplication_factor = 3\n";
    for n in 0..64 {
        wide += &format!("[[consumers]]\nname = 'c{n}'\ntopic = 'a'\nconfig.'group.id' = 'g'\n");
    }
    wide += &"[[events]]\nat = '1s'\ndo = 'set'\nconfig.'log.retention.ms' = 5\n".repeat(1_000);
    Scenario::parse(&wide).unwrap();
}
