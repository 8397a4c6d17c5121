//! What is declared or set outside the usual files is either followed or listed.

use super::*;

const BILLING: (&str, &str) = ("billing/src/main/resources/application.yml", SPRING);

fn with(files: &[(&str, &str)]) -> Survey {
    let cluster = strimzi("main", 3);
    found(&[&[("infra/kafka.yaml", &*cluster), BILLING], files].concat())
}

fn unread(survey: &Survey) -> Vec<&str> {
    survey.unread.iter().map(|it| it.at.file.as_str()).collect()
}

/// Whether a check would try several values for the one at this place.
fn is_open(environment: &Environment, at: &str) -> bool {
    json(environment)["assumptions"].as_array().unwrap().iter().any(|it| {
        it["source"].as_str().unwrap().contains(at) && it["tries"].as_array().unwrap().len() > 1
    })
}

#[test]
fn a_topic_in_a_form_that_is_not_read_is_listed_and_doubted() {
    #[rustfmt::skip]
    let files = [
        ("infra/orders.yaml.tpl", &*topic("orders", "main", 3)),
        ("infra/orders.jsonnet", "{kind: 'KafkaTopic', metadata: {name: 'orders'}, spec: {replicas: 1}}"),
        ("infra/index.ts", "import * as kafka from '@pulumi/kafka'\nnew kafka.Topic('orders', { replicationFactor: 1 })\n"),
        ("infra/orders.yaml", "apiVersion: topic.kafka.crossplane.io/v1alpha1\nkind: Topic\nmetadata:\n  name: orders\nspec:\n  forProvider: {replicationFactor: 1}\n"),
    ];
    for file in files {
        let survey = with(&[file]);
        assert_eq!(unread(&survey), [file.0]);
        assert!(is_doubted(&survey.environments[0], "billing", file.0), "{}", file.0);
    }
}

#[test]
fn a_mention_of_a_topic_or_a_variable_is_not_listed() {
    #[rustfmt::skip]
    let survey = with(&[
        ("infra/argo.yaml", "apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  ignoreDifferences:\n    - {kind: KafkaTopic, jsonPointers: [/spec/replicas]}\n"),
        ("infra/lag.libsonnet", "{title: 'Kafka', expr: 'kafka_topic_partitions'}"),
        ("infra/show.sh", "echo ${SPRING_KAFKA_PRODUCER_ACKS:-unset}\n"),
        ("infra/ecs.tf", "resource \"aws_ecs_task_definition\" \"billing\" {\n  environment = [{ name = \"SPRING_KAFKA_BOOTSTRAP_SERVERS\", value = \"k:9092\" }]\n}\n"),
    ]);
    assert_eq!(survey.unread, []);
}

#[test]
fn a_releases_values_reach_its_application() {
    let flux = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: billing}\nspec:\n  values:\n    env: {SPRING_KAFKA_PRODUCER_ACKS: '0'}\n";
    let argo = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: billing}\nspec:\n  source:\n    helm:\n      values: |\n        env:\n          SPRING_KAFKA_PRODUCER_ACKS: '0'\n";
    for release in [flux, argo] {
        let survey = with(&[("gitops/release.yaml", release)]);
        assert_eq!((&*acks(&survey.environments[0], "billing"), survey.unread.len()), ("0", 0));
    }
    let survey = with(&[("gitops/release.yaml", &flux.replace("env:", "settings:"))]);
    assert!(is_doubted(&survey.environments[0], "billing", "gitops/release.yaml"));
}

#[test]
fn a_tasks_variable_casts_doubt_on_its_application_and_invents_none() {
    for variable in ["SPRING_KAFKA_PRODUCER_ACKS", "ACKS"] {
        let task = format!(
            "resource \"aws_ecs_task_definition\" \"main\" {{\n  container_definitions = jsonencode([{{\n    image = \"shop/billing:1\"\n    environment = [{{ name = \"{variable}\", value = \"0\" }}]\n  }}])\n}}\n"
        );
        let survey = with(&[("infra/ecs.tf", &task), ("till/app.py", PRODUCER)]);
        let main = &survey.environments[0];
        assert_eq!(unread(&survey), ["infra/ecs.tf"]);
        assert_eq!(applications(main), ["billing", "till"]);
        assert!(is_doubted(main, "billing", "infra/ecs.tf"));
        assert!(!is_doubted(main, "till", "infra/ecs.tf"));
    }
}

#[test]
fn a_list_of_variables_is_no_file_of_springs() {
    let survey = with(&[("billing/fly.toml", "[env]\nSPRING_KAFKA_PRODUCER_ACKS = \"0\"\n")]);
    assert_eq!(applications(&survey.environments[0]), ["billing"]);
    assert!(is_doubted(&survey.environments[0], "billing", "billing/fly.toml"));
}

#[test]
fn each_stage_has_its_own_terraform_values() {
    let module = (
        "infra/main.tf",
        "variable \"copies\" { default = 3 }\nresource \"kafka_topic\" \"it\" {\n  name = \"orders\"\n  replication_factor = var.copies\n  partitions = 3\n}\n",
    );
    let replicas =
        |it: &Environment| json(it)["topics"]["orders"]["replication_factor"].to_string();
    for path in ["infra/prod.tfvars", "infra/envs/prod/terraform.tfvars"] {
        let staging = ("infra/staging.tfvars", "copies = 2\n");
        let survey = with(&[module, (path, "copies = 1\n"), staging]);
        assert_eq!(names(&survey), ["prod", "staging"]);
        let all: Vec<String> = survey.environments.iter().map(replicas).collect();
        assert_eq!(all, ["1", "2"], "{:#}", json(&survey.environments[0])["topics"]);
    }
    let survey = with(&[module, ("vars/prod.tfvars", "copies = 1\n")]);
    assert!(is_open(&survey.environments[0], "infra/main.tf:4"));
    assert_eq!(names(&with(&[module, ("infra/prod.tfvars", "region = \"eu\"\n")])), ["main"]);
}

#[test]
fn a_file_that_overrides_another_by_its_name_is_read() {
    #[rustfmt::skip]
    let pairs = [
        [("till/config.yaml", "producer:\n  bootstrap.servers: k:9092\n  acks: all\n"), ("till/config.prod.yaml", "producer:\n  acks: 1\n")],
        [("till/default.json", "{\"producer\": {\"bootstrap.servers\": \"k:9092\", \"acks\": \"all\"}}"), ("till/production.json", "{\"producer\": {\"acks\": 1}}")],
    ];
    for [base, own] in pairs {
        let survey = with(&[base, own, ("till/Dockerfile", "FROM scratch\n")]);
        assert_eq!((names(&survey).len(), unread(&survey)), (1, vec![]));
        let json = json(&survey.environments[0]);
        let till = json["applications"].as_array().unwrap().iter().find(|it| it["name"] == "till");
        let producers = till.unwrap()["producers"].as_array().unwrap();
        assert!(producers.iter().any(|it| it["config"]["acks"] == "1"), "{}: {producers:?}", own.0);
    }
    let survey = with(&[
        ("till/Till.csproj", "<Project/>"),
        ("till/appsettings.json", r#"{"Bus": {"BootstrapServers": "k:9092", "Acks": "All"}}"#),
        ("till/appsettings.Production.json", r#"{"Bus": {"Acks": "${ACKS}"}}"#),
    ]);
    assert!(is_open(&survey.environments[0], "value at till/appsettings.Production.json:1"));
}

#[test]
fn a_tool_that_is_not_read_is_listed_if_it_creates_a_topic() {
    for (command, count) in [("create topic audit -r 1", 1), ("get topics", 0)] {
        let script = format!("kafkactl {command}\n");
        let survey = found(&[("till/app.py", PRODUCER), ("topics.sh", &script)]);
        assert_eq!(survey.unread.len(), count, "{command}");
    }
}

#[test]
fn other_ways_to_create_a_topic_or_change_a_deciding_setting_are_listed() {
    let brokers =
        "kafka-configs.sh --alter --entity-type brokers --entity-default \\\n --add-config";
    for (path, text, count) in [
        ("t.ps1", "kafka-topics.bat --create `\n --topic a --replication-factor 1", 1),
        ("t.bat", "kafka-topics.bat --create ^\r\n --topic a --replication-factor 1", 1),
        ("t.bat", "kafka-topics.bat --list", 0),
        ("t.sh", r#"curl $KAFKA/v3/clusters/$ID/topics -d '{"topic_name":"a"}'"#, 1),
        ("t.sh", "curl $KAFKA/v3/clusters/$ID/topics", 0),
        ("t.sh", "kafka-configs.sh --alter --topic a --add-config-file a.cfg", 1),
        ("t.sh", &format!("{brokers} min.insync.replicas=1"), 1),
        ("t.sh", &format!("{brokers} log.cleaner.threads=2"), 0),
        ("t.sh", &format!("{brokers} \"$CONF\""), 1),
        ("t.sh", &format!("CONF=log.cleaner.threads=2\n{brokers} $CONF"), 0),
        ("t.sh", "kafka-configs.sh --alter --topic a --add-config \\\n ${CONF}", 1),
        ("t.sh", "kafka-configs.sh --alter --topic a --add-config retention.ms=$KEEP", 0),
        ("t.sh", "kafka-configs.sh --alter --topic a --add-config retention.ms=1,$MORE", 1),
    ] {
        assert_eq!(with(&[(path, text)]).unread.len(), count, "{text}");
    }
}

#[test]
fn a_script_that_only_runs_rpk_declares_its_topic() {
    let survey =
        found(&[("till/app.py", PRODUCER), ("topics.sh", "rpk topic create audit -r 1\n")]);
    assert!(survey.environments[0].estate.topic_names().any(|it| it == "audit"));
}

#[test]
fn a_script_needs_no_extension_and_may_run_on_a_broker() {
    let create = "kafka-topics.sh --bootstrap-server localhost:9092 --create --topic audit";
    let has_topic = |path, text: &str| {
        let survey = with(&[("till/app.py", PRODUCER), (path, text)]);
        let real = survey.environments.iter().filter(|it| !it.is_development);
        real.flat_map(|it| it.estate.topic_names()).any(|it| it == "audit")
    };
    let script = format!("#!/bin/sh\nkubectl exec kafka-0 -- {create}\n");
    assert!(has_topic("scripts/setup", &script) && has_topic("bin/create-topics", &script));
    assert!(!has_topic("scripts/setup", &format!("#!/bin/sh\n{create}\n")));
    assert!(!has_topic("scripts/notes", &script[10..]));
}
