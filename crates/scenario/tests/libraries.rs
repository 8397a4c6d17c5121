//! Each library's names, defaults and refusals.

use highwater_scenario::catalogue::{self, Scope};
use highwater_scenario::{Acks, Client, Error, Owner, ProducerId, Scenario, Setting};

fn producer(client: &str, rest: &str) -> Result<Scenario, Error> {
    Scenario::parse(&format!("[[producers]]\nname = 'p'\ntopic = 't'\nclient = '{client}'\n{rest}"))
}

fn consumer(client: &str, rest: &str) -> Result<Scenario, Error> {
    let group = "config.'group.id' = 'g'";
    Scenario::parse(&format!(
        "[[consumers]]\nname = 'c'\ntopic = 't'\nclient = '{client}'\n{group}\n{rest}"
    ))
}

#[test]
fn producers_start_with_their_own_defaults() {
    let unlimited = i32::MAX as u64;
    for (client, version, acks, is_idempotent, retries) in [
        ("java", "4.3", Acks::All, true, unlimited),
        ("java", "2.8", Acks::One, false, unlimited),
        ("librdkafka", "1.9", Acks::All, false, unlimited),
        ("kafkajs", "2.2.4", Acks::All, false, 5),
        ("sarama", "v1.45.0", Acks::One, false, 3),
        ("franz-go", "1.21", Acks::All, true, unlimited),
        ("kafka-go", "0.4.50", Acks::Zero, false, 9),
        ("kafka-python", "2.0.2", Acks::One, false, 0),
        ("kafka-python", "2.3", Acks::One, false, unlimited),
        ("kafka-python", "3.0", Acks::All, true, unlimited),
        ("aiokafka", "0.14", Acks::One, false, unlimited),
    ] {
        let plan =
            producer(client, &format!("client_version = '{version}'")).unwrap().plan().unwrap();
        let it = plan.config.producer(ProducerId(0));
        let found = (it.acks(), it.flag(Setting::EnableIdempotence), it.number(Setting::Retries));
        assert_eq!(found, (acks, is_idempotent, retries), "{client} {version}");
    }
}

#[test]
fn what_a_library_refuses_is_an_error_in_its_own_names() {
    for (scenario, words) in [
        (producer("sarama", "config = { 'Producer.Idempotent' = true }"), "WaitForAll"),
        (
            producer("sarama", "config = { 'Producer.Idempotent' = true, acks = 'all' }"),
            "Net.MaxOpenRequests",
        ),
        (producer("franz-go", "config = { RequiredAcks = 'LeaderAck' }"), "DisableIdempotentWrite"),
        (producer("kafkajs", "config = { idempotent = true, acks = 1 }"), "set idempotent=false"),
        (producer("kafka-go", "config = { 'enable.idempotence' = true }"), "setting of kafka-go"),
        (producer("kafka-go", "config = { retries = 3 }"), "`MaxAttempts`"),
        (producer("aiokafka", "config = { retries = 3 }"), "setting of aiokafka"),
        (
            producer(
                "kafka-python",
                "client_version = '2.0'\nconfig = { enable_idempotence = true }",
            ),
            "arrived in 2.2",
        ),
        (producer("kafka-python", "client_version = '4.0'"), "newer than any"),
        (producer("sarama", "client_version = 'latest'"), "not a version of Sarama"),
        (consumer("kafka-go", "commit = 'transaction'\noutput = 'u'"), "has no transactions"),
        (consumer("sarama", "framework = 'quarkus'"), "runs on the Java client"),
        (consumer("java", "attempts = 0"), "would never run"),
    ] {
        let error = scenario.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn no_name_means_two_things_and_every_default_reads_back() {
    for &client in Client::ALL {
        for scope in [Scope::Producer, Scope::Consumer] {
            for entry in catalogue::entries(scope, client) {
                assert_eq!(catalogue::find(entry.name, scope, client), Some(entry), "{client}");
                let Some(default) = entry.default else { continue };
                assert_eq!(entry.parse(&entry.format(default), client.newest()), Ok(Some(default)));
            }
        }
    }
}

#[test]
fn switching_library_keeps_what_each_setting_means() {
    let config =
        "config = { acks = 1, 'enable.idempotence' = false, retries = 4, 'max.block.ms' = 9 }";
    let mut scenario = producer("java", config).unwrap();
    let mut switch = |client| {
        let dropped = scenario.switch_client(Owner::Producer(0), client);
        assert_eq!(Scenario::parse(&scenario.to_toml()).as_ref(), Ok(&scenario));
        let pairs =
            scenario.producers[0].config.iter().map(|(name, value)| format!("{name}={value}"));
        (pairs.collect::<Vec<_>>().join(" "), dropped.join(" "))
    };
    assert_eq!(
        switch(Client::FranzGo),
        (
            "RequiredAcks=LeaderAck DisableIdempotentWrite=true RecordRetries=4".into(),
            "max.block.ms".into()
        )
    );
    assert_eq!(
        switch(Client::KafkaGo),
        ("RequiredAcks=RequireOne MaxAttempts=5".into(), "DisableIdempotentWrite".into())
    );
    assert_eq!(switch(Client::Java), ("acks=1 retries=4".into(), String::new()));
}
