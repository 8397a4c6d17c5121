//! Java's properties files, and whose settings they hold.

use serde_json::json;

use crate::*;

#[test]
fn follows_javas_syntax() {
    let import = paste(concat!(
        "! a comment does not continue \\\n",
        "acks\t1\n",
        "ling\\u0065r.ms : 1\\\n   5\n",
        "client.id=ends in a backslash\\\\\n",
        "re\\\n  tries=7\n",
        "sasl.jaas.config=module \\\n  batch.size=1\n",
        "enable.idempotence = FALSE\n",
    ));
    assert_reads(
        &import,
        json!({"producer": {"acks": "1", "linger.ms": "15", "retries": "7", "enable.idempotence": "false"}}),
    );
    assert_warns(&import, &[]);
}

#[test]
fn suggests_what_a_wrong_key_should_be() {
    let producer = paste(
        "acks=all\nmax.in.flight.request.per.connection=1\nlinger_ms=5\nrequest.required.acks=1\nkey.serializer=a.B",
    );
    assert_warns(
        &producer,
        &[
            (
                2,
                "max.in.flight.request.per.connection",
                "Did you mean max.in.flight.requests.per.connection?",
            ),
            (3, "linger_ms", "Did you mean linger.ms?"),
            (4, "request.required.acks", "Use acks"),
        ],
    );
    assert_reads(&producer, json!({"producer": {"acks": "all"}}));

    let consumer = paste(
        "group.id=a\nauto.commit.enable=false\nauto.offset.reset=smallest\nzookeeper.connect=zk:2181",
    );
    assert_warns(
        &consumer,
        &[
            (2, "auto.commit.enable", "Use enable.auto.commit"),
            (3, "auto.offset.reset", "read as earliest"),
            (4, "zookeeper.connect", "Use bootstrap.servers"),
        ],
    );

    let broker = paste(
        "node.id=1\nlog.flush.interval.message=1\nretention.ms=5\nreplication.factor=3\nacks=all",
    );
    assert_warns(
        &broker,
        &[
            (2, "log.flush.interval.message", "Did you mean log.flush.interval.messages?"),
            (3, "retention.ms", "Use log.retention.ms"),
            (4, "replication.factor", "default.replication.factor"),
            (5, "acks", "producer setting"),
        ],
    );
    assert_reads(&broker, json!({"broker": {}, "producer": {}}));
}

#[test]
fn a_lone_misspelt_key_is_still_recognised() {
    assert_warns(
        &paste("auto.commit.enable=false"),
        &[(1, "auto.commit.enable", "enable.auto.commit")],
    );
    assert_warns(
        &paste("log.flush.interval.message=1"),
        &[(1, "log.flush.interval.message", "messages")],
    );
}

#[test]
fn a_list_of_everyones_settings_goes_to_each() {
    let import = paste(
        "replication.factor=2\nmin.insync.replicas=2\nacks=all\nretries=3\nenable.auto.commit=false",
    );
    assert_reads(
        &import,
        json!({
            "broker": {"min.insync.replicas": "2"},
            "producer": {"acks": "all", "retries": "3"},
            "consumer": {"enable.auto.commit": "false"},
        }),
    );
    assert_eq!(import.scenario.topics[0].replication_factor, Some(2));
}

#[test]
fn min_isr_in_a_clients_file_earns_nothing() {
    let import = files(&[("producer.properties", "acks=all\nmin.insync.replicas=2")]);
    assert_reads(&import, json!({"broker": {}}));
    assert_warns(&import, &[(2, "min.insync.replicas", "broker or topic")]);
}

#[test]
fn a_byte_order_mark_hides_the_first_key_from_java() {
    let import = paste("\u{feff}enable.auto.commit=false\ngroup.id=a");
    assert_reads(&import, json!({"consumer": {"group.id": "a"}}));
    assert_warns(&import, &[(1, "enable.auto.commit", "byte-order mark")]);
}

#[test]
fn warns_where_idempotence_goes_off_silently() {
    assert_warns(&paste("acks=1"), &[(1, "acks", "silently switches idempotence off")]);
    assert_warns(&paste("acks=1\nenable.idempotence=false"), &[]);
    let old = try_files(&[("p", b"acks=1")], &[("kafka", "2.8")]).unwrap();
    assert_warns(&old, &[]);
}

#[test]
fn reads_prefixed_settings() {
    let connect = paste(
        "bootstrap.servers=a:1\nproducer.acks=0\nconsumer.request.timeout.ms=9000\nadmin.retries=1",
    );
    assert_reads(
        &connect,
        json!({"producer": {"acks": "0"}, "consumer": {"request.timeout.ms": "9000"}}),
    );
    let quarkus = paste(
        "quarkus.http.port=80\nmp.messaging.outgoing.prices.acks=1\nkafka.max.poll.records=5",
    );
    assert_reads(
        &quarkus,
        json!({"producer": {"acks": "1"}, "consumer": {"max.poll.records": "5", "enable.auto.commit": "false"}}),
    );
}

#[test]
fn an_unresolved_value_is_not_set() {
    let import =
        paste("acks={{ acks }}\nlinger.ms=${LINGER}\nretries=2\nbatch.size=1\nclient.id=a");
    assert_reads(&import, json!({"producer": {"retries": "2", "batch.size": "1"}}));
    assert_warns(&import, &[(1, "acks", "variable"), (2, "linger.ms", "variable")]);
}

#[test]
fn a_terminal_session_holds_several_files() {
    let import = paste(
        "$ cat server.properties\nnode.id=1\nrequest.timeout.ms=1\nmin.insync.replicas=2\n$ cat producer.properties\nacks=all\nrequest.timeout.ms=20000\n",
    );
    assert_reads(
        &import,
        json!({"broker": {"min.insync.replicas": "2"}, "producer": {"acks": "all", "request.timeout.ms": "20000"}}),
    );
    assert!(import.toml.contains("producer: acks=all (pasted:6)"));
}

#[test]
fn min_isr_beside_acks_alone_is_taken_with_a_warning() {
    let import = paste("acks=all\nmin.insync.replicas=2");
    assert_reads(&import, json!({"broker": {"min.insync.replicas": "2"}}));
    assert_warns(&import, &[(2, "min.insync.replicas", "read as the brokers' setting")]);
}

#[test]
fn a_topics_settings_need_no_name() {
    let config = json!({"min.insync.replicas": "2", "retention.ms": "1000"});
    let import = paste("min.insync.replicas=2\nretention.ms=1000");
    assert_eq!(import.json["topics"]["events"]["config"], config);
    assert_eq!(import.scenario.topics[0].config.get("retention.ms"), Some("1000"));
}
