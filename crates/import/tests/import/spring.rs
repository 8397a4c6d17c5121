//! Spring Boot's binding, profiles and placeholders.

use highwater_import::CaveatKind::*;
use highwater_scenario::Commit;
use serde_json::json;

use crate::flows::*;
use crate::*;

#[test]
fn converts_springs_units() {
    let import = paste(
        "spring.kafka:\n  producer: {batchSize: 32KB, buffer_memory: 1MB}\n  consumer:\n    auto-commit-interval: PT1M0.5S\n    fetch-max-wait: 250\n    max-poll-interval: 2m\n    enable-auto-commit: off\n    isolation-level: read-committed\n",
    );
    assert_reads(
        &import,
        json!({
            "producer": {"batch.size": "32768", "buffer.memory": "1048576"},
            "consumer": {
                "auto.commit.interval.ms": "60500", "fetch.max.wait.ms": "250", "max.poll.interval.ms": "120000",
                "enable.auto.commit": "false", "isolation.level": "read_committed",
            },
        }),
    );
}

#[test]
fn a_clients_properties_beat_its_typed_ones_which_beat_the_shared_ones() {
    let import = paste(
        "spring:\n  kafka:\n    producer:\n      properties:\n        '[retries]': 3\n        linger: {ms: 9}\n      retries: 2\n      acks: all\n    properties:\n      acks: 1\n      request.timeout.ms: 7000\n    listener.type: single\n",
    );
    assert_reads(
        &import,
        json!({
            "producer": {"acks": "all", "retries": "3", "linger.ms": "9", "request.timeout.ms": "7000"},
            "consumer": {"request.timeout.ms": "7000", "enable.auto.commit": "false"},
        }),
    );
}

#[test]
fn evaluates_profile_groups_and_expressions() {
    let text = "spring.profiles.active=${PROFILE:live}\nspring.profiles.group.live=prod,eu\nspring.kafka.producer.retries=1\n#---\nspring.config.activate.on-profile=prod & !(us | dev)\nspring.kafka.producer.retries=2\n#---\nspring.profiles=dev\nspring.kafka.producer.retries=3\n";
    assert_reads(&paste(text), json!({"producer": {"retries": "2"}}));
    let dev = try_files(&[("pasted", text.as_bytes())], &[("profile", "dev")]).unwrap();
    assert_reads(&dev, json!({"producer": {"retries": "3"}}));
}

#[test]
fn variables_beat_a_profiles_file_which_beats_the_base() {
    let import = files(&[
        (
            ".env",
            "SPRING_PROFILES_ACTIVE=prod\nSPRING_KAFKA_PRODUCER_RETRIES=9\nLINGER=40\nSPRING_KAFKA_CONSUMER_AUTO_OFFSET_RESET=earliest",
        ),
        ("application-prod.yml", "spring.kafka.producer:\n  acks: ${app.acks}\n  retries: 2\n"),
        ("application-dev.yml", "spring.kafka.producer.acks: 0\n"),
        (
            "application.yml",
            "app:\n  acks: all\n  version: @project.version@\nspring.kafka.producer:\n  acks: 1\n  properties.linger.ms: ${LINGER:1}\n",
        ),
    ]);
    assert_reads(
        &import,
        json!({"producer": {"acks": "all", "retries": "9", "linger.ms": "40"}, "consumer": {"auto.offset.reset": "earliest", "enable.auto.commit": "false"}}),
    );
    assert_warns(&import, &[]);
}

#[test]
fn says_where_an_ignored_property_belongs() {
    let import = paste(
        "spring.kafka.consumer.session-timeout=9s\nspring.kafka.consumer.ack-mode=record\nspring.kafka.acks=1\nspring.kafka.producer.retires=1\nspring.kafka.producer.acks=${ACKS}\nspring.kafka.producer.properties.linger-ms=1\nspring.kafka.topic.name=mine",
    );
    assert_reads(&import, json!({"producer": {}, "consumer": {"enable.auto.commit": "false"}}));
    assert_warns(
        &import,
        &[
            (
                1,
                "spring.kafka.consumer.session-timeout",
                "spring.kafka.consumer.properties.session.timeout.ms",
            ),
            (2, "spring.kafka.consumer.ack-mode", "spring.kafka.listener.ack-mode"),
            (3, "spring.kafka.acks", "spring.kafka.producer.acks"),
            (4, "spring.kafka.producer.retires", "spring.kafka.producer.retries"),
            (5, "spring.kafka.producer.acks", "variable"),
            (6, "spring.kafka.producer.properties.linger-ms", "linger.ms"),
        ],
    );
}

#[test]
fn spring_commits_for_itself_unless_auto_commit_is_asked_for() {
    let commit = |line: &str| {
        let import = paste(&format!("spring.kafka.consumer.group-id=a\nspring.kafka.{line}"));
        let plan = import.scenario.plan().unwrap();
        (import.scenario.consumers[0].commit, plan.consumers[0].driver.commit_first_position)
    };
    assert_eq!(commit("client-id=a"), (Some(Commit::Sync), true));
    assert_eq!(commit("listener.ack-mode=RECORD"), (Some(Commit::Each), true));
    assert_eq!(commit("listener.ackMode=manual-immediate"), (Some(Commit::Each), true));
    assert_eq!(commit("consumer.enable-auto-commit=true"), (None, false));
}

#[test]
fn reads_spring_cloud_streams_binder() {
    let import = paste(
        "spring:\n  cloud:\n    stream:\n      kafka:\n        binder:\n          required-acks: 1\n          consumer-properties:\n            max.poll.records: 7\n",
    );
    assert_reads(
        &import,
        json!({"producer": {"acks": "1"}, "consumer": {"auto.offset.reset": "latest", "max.poll.records": "7", "enable.auto.commit": "false"}}),
    );
}

#[test]
fn an_active_profile_with_no_settings_may_be_a_missing_file() {
    for active in ["prod", "${PROFILE}", "@profile@"] {
        let text = format!("spring.profiles.active={active}\nspring.kafka.producer.acks=all");
        assert_warns(&paste(&text), &[(1, "", "assume profile=")]);
        assert_eq!(doubts(&pasted(&text)[0]), [(Unread, 1)]);
        let answered = try_estate(&[("pasted", text.as_bytes())], &[("profile", "default")]);
        assert_eq!(doubts(&answered.unwrap().flows()[0]), []);
    }
}

#[test]
fn a_profile_that_a_variable_names_is_tried_each_way() {
    let flows = of(&[
        ("application.yml", "spring.profiles.active: ${PROFILE}\nspring.kafka.producer.acks: 1"),
        ("application-prod.yml", "spring.kafka.producer.acks: all"),
    ]);
    assert_eq!(tries(&flows[0]), ["profile: default prod"]);
}

#[test]
fn a_document_for_a_cloud_platform_applies_only_there() {
    let file = (
        "application.yml",
        "spring.kafka.producer.acks: 1\n---\nspring.config.activate.on-cloud-platform: kubernetes\nspring.kafka.producer.acks: all",
    );
    let flows = of(&[file]);
    assert_eq!(written(&flows, "acks"), ["events=1"]);
    assert_eq!(tries(&flows[0]), ["cloud-platform: none kubernetes"]);

    let pod = "kind: Pod\nmetadata: {name: app}\nspec:\n  containers:\n  - env: [{name: SPRING_MAIN_BANNER_MODE, value: 'off'}]";
    let flows = of(&[file, ("pod.yaml", pod)]);
    assert_eq!((written(&flows, "acks"), tries(&flows[0])), (vec!["events=all".into()], vec![]));
}

#[test]
fn an_imported_file_overrides_the_one_that_imports_it() {
    let base = (
        "application.yml",
        "spring.config.import: optional:classpath:kafka.yml\nspring.kafka.producer.acks: all",
    );
    let flows = of(&[("kafka.yml", "spring.kafka.producer.acks: 1"), base]);
    assert_eq!((written(&flows, "acks"), doubts(&flows[0])), (vec!["events=1".into()], vec![]));
    assert_eq!(doubts(&of(&[base])[0]), [(Unread, 1)]);

    let in_dev = "spring.profiles.active: default\nspring.kafka.producer.acks: 1\n---\nspring.config.activate.on-profile: dev\nspring.config.import: kafka.yml";
    let flows = of(&[(base.0, in_dev), ("kafka.yml", "spring.kafka.producer.acks: all")]);
    assert_eq!(written(&flows, "acks"), ["events=1"]);
}

#[test]
fn the_shared_properties_cannot_set_the_isolation_level() {
    let import = paste("spring.kafka.properties.isolation.level=read_committed");
    assert_eq!(read(&import.flows(), "isolation.level"), ["events=default"]);
    assert_warns(&import, &[(1, "spring.kafka.properties.isolation.level", "overrides")]);
}

#[test]
fn the_template_writes_to_its_default_topic() {
    let flows =
        pasted("spring.kafka.template.default-topic=invoices\nspring.kafka.producer.acks=1");
    assert_eq!(written(&flows, "acks"), ["invoices=1"]);
}

#[test]
fn what_spring_refuses_or_we_do_not_model_is_a_caveat() {
    for (lines, kind) in [
        ("consumer.enable-auto-commit: true\n  listener.ack-mode: manual", CannotStart),
        ("listener.type: batch\n  listener.ack-mode: record", CannotStart),
        ("client-id: a\n  listener.ack-mode: sometimes", CannotStart),
        ("client-id: a\n  listener.concurrency: 0", CannotStart),
        ("producer: {acks: all}\n  producer: {retries: 1}", CannotStart),
        ("listener.ack-count: 9\n  listener.ack-mode: count", Consumer),
        ("listener.ack-mode: manual\n  listener.async-acks: true", Consumer),
        ("consumer.group-id: a\n  retry.topic.enabled: true", Order),
        ("client-id: a\n  consumer.group-id: a-${random.uuid}", Skips),
    ] {
        assert_eq!(
            doubts(&pasted(&format!("spring.kafka:\n  {lines}"))[0]),
            [(kind, 3)],
            "{lines}"
        );
    }
    let nested = "spring.kafka.client-id: a\n---\nspring.config.activate.on-profile: a\nspring.profiles.active: b";
    assert_eq!(doubts(&pasted(nested)[0]), [(CannotStart, 4)]);
}

#[test]
fn a_tab_of_unknown_width_is_not_guessed_at() {
    assert!(
        refusal("spring:\n  profiles:\n\tactive: a\n  kafka:\n    client-id: a\n").contains("tabs")
    );
    let import = paste("spring:\n  kafka:\n\tproducer:\n\t  acks: all\n");
    assert_reads(&import, json!({"producer": {"acks": "all"}}));
}

#[test]
fn an_applications_own_keys_count_beside_springs() {
    let import = paste(
        "spring.kafka.consumer.group-id=a\napp.kafka.producer.acks=1\napp.mail.producer.retries=2",
    );
    assert_reads(&import, json!({"producer": {"acks": "1"}}));
}

#[test]
fn arguments_beat_json_which_beats_system_properties_which_beat_variables() {
    let lines = [
        "    environment:\n      SPRING_KAFKA_PRODUCER_RETRIES: 1\n",
        "      JAVA_TOOL_OPTIONS: -Xmx1g -Dspring.kafka.producer.retries=2\n",
        "      SPRING_APPLICATION_JSON: '{\"spring\": {\"kafka.producer\": {\"retries\": 3}}}'\n",
        "    command: [--spring.kafka.producer.retries=4]\n",
    ];
    for count in 1..=lines.len() {
        let import = paste(&format!("services:\n  app:\n{}", lines[..count].concat()));
        assert_reads(&import, json!({"producer": {"retries": count.to_string()}}));
    }
}
