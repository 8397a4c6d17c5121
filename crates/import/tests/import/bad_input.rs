//! Refusals, limits, and what must never be repeated.

use crate::*;

#[test]
fn an_unrecognised_file_names_the_forms_that_are_read() {
    for text in [
        "",
        "Dear Ann,\nthe retries went well.",
        "server.port=80\nretries=3\ndb.password=hunter2",
        "services:\n  db:\n    image: postgres\n    healthcheck: {retries: 5}\n",
        "{\"name\": \"app\", \"retries\": 3, \"batch_size\": 8}",
        "def train(batch_size=32, retries=3): pass",
        "\u{0}\u{1}\u{2}\u{0}\u{0}",
    ] {
        let message = refusal(text);
        assert!(message.starts_with("pasted") && message.contains("Strimzi"), "{text}: {message}");
    }
}

#[test]
fn what_kafka_refuses_is_an_error_on_its_line() {
    assert!(refusal("retries=1\nacks=2").starts_with("pasted:2: acks: Kafka refuses this value. "));
    assert!(refusal("linger.ms=-5").contains("-5 is out of range"));
    assert!(
        refusal("enable.idempotence=true\nacks=1")
            .starts_with("pasted:2: acks: Kafka 4.3 refuses this: idempotence needs acks=all.")
    );
    assert!(
        refusal("spring:\n  kafka:\n   a: 1\n  - b")
            .starts_with("pasted:4: This is not valid YAML")
    );
}

#[test]
fn secrets_and_hosts_stay_out_of_warnings_errors_and_ids() {
    for text in [
        "acks=all password=hunter2",
        "linger.ms=5hunter2",
        "acks=all\nclient.id=a\nsasl.jaas.config=module\nhunter2\nbroker.example:9092\nbootstrap.example.com:9092",
        "node.id=1\nlistener.name.hunter2.ssl.key=x\ncontroller.example:9093\nbroker.rack=a.example",
        "group.id=app.example\ngroup.instance.id=hunter2\ntransactional.id=tx.example\npartitioner.class=com.example.Mine",
        "spring.kafka.listener.ack-mode=hunter2",
        "spring:\n  kafka: *hunter2",
        "spring.kafka.producer.acks=1\nspring.kafka.producer.db.example.com=hunter2",
        "spring.kafka.listener.hunter2=1",
        "props.put(\"acks\", \"hunter2\");",
    ] {
        let output = match try_files(&[("pasted", text.as_bytes())], &[]) {
            Ok(import) => format!("{}{}", import.json, import.toml),
            Err(error) => error.to_string(),
        };
        assert!(!output.contains("hunter2") && !output.contains("example"), "{text}: {output}");
    }
}

#[test]
fn a_choice_or_a_file_that_the_release_overrules_is_warned_of() {
    let file: &[(&str, &[u8])] = &[("pasted", b"broker.id=1\nzookeeper.connect=zk:2181")];
    let import = try_files(file, &[("kafka", "4.3"), ("mode", "zookeeper")]).unwrap();
    assert_warns(&import, &[(2, "", "KRaft"), (0, "mode", "does not apply")]);
}

#[test]
fn each_limit_is_named() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let bomb = format!("services:\na0: &a0 [x]\n{}", (1..20).map(level).collect::<String>());
    assert!(refusal(&bomb).contains("aliases expand to more than 4 MiB"));
    assert!(refusal(&"[".repeat(100_000)).contains("more than 64 levels"));
    assert!(refusal(&"acks=1\n".repeat(600_000)).contains("limit of 4194304 bytes"));
    assert!(refusal(&"acks=1\n".repeat(210_000)).contains("more than 200000 keys"));
}

#[test]
fn placeholders_that_refer_to_each_other_are_unresolved() {
    let import = paste("a=${b}${b}\nb=${a}${a}\nspring.kafka.producer.acks=${a}");
    assert_warns(&import, &[(3, "spring.kafka.producer.acks", "variable")]);
}

#[test]
fn warnings_are_capped() {
    let import = paste(&"acks=all\n".repeat(1_000));
    assert_eq!(import.warnings.len(), 201);
    assert!(import.warnings[200].message.contains("first 200"));
}

#[test]
fn a_charts_values_are_read_as_helm_reads_them_or_refused() {
    let values = "image:\n  repository: bitnami/kafka\n  tag: 3.9.0\nprovisioning:\n  enabled: True\n  topics:\n    - {name: a, config: {min.insync.replicas: 2}}\n";
    assert_eq!(files(&[("values.yaml", values)]).scenario.topics[0].name, "a");
    let refusal = |text: &str| try_files(&[("values.yaml", text.as_bytes())], &[]).err().unwrap();
    assert!(refusal(&values.replacen("  ", "\t", 1)).message.contains("not valid YAML"));
    let template = "apiVersion: v1\nspec:\n  {{- if .Values.a }}\n  a: 1\n  {{- end }}\n";
    assert!(refusal(template).message.contains("helm template"));
}
