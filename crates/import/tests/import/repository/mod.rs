//! Whole repositories: what a survey finds in them, and what it keeps apart.

mod applications;
mod clients;
mod environments;
mod missed;
mod overlays;
mod size;
mod unrelated;

use std::collections::BTreeSet;
use std::path::Path;

use highwater_import::{
    Choices, Environment, Error, Input, Survey, concerns_kafka, import, survey,
};
use serde_json::Value;

const PRODUCER: &str = "from confluent_kafka import Producer\n\
    producer = Producer({'bootstrap.servers': 'kafka:9092', 'acks': '1'})\n\
    producer.produce('orders', b'')\n";
/// Its `acks` is 1 unless the variable `ACKS` says otherwise.
const SPRING: &str = "spring:\n  kafka:\n    template:\n      default-topic: orders\n    producer:\n      acks: ${ACKS:1}\n";
const COMPOSE: &str = "services:\n  kafka:\n    image: apache/kafka:4.1.0\n";

fn strimzi(name: &str, brokers: u32) -> String {
    format!(
        "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nmetadata:\n  name: {name}\nspec:\n  kafka:\n    replicas: {brokers}\n    config:\n      default.replication.factor: 1\n      min.insync.replicas: 1\n"
    )
}

fn topic(name: &str, cluster: &str, partitions: u32) -> String {
    format!(
        "apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata:\n  name: {name}\n  labels:\n    strimzi.io/cluster: {cluster}\nspec:\n  partitions: {partitions}\n  replicas: 1\n"
    )
}

fn deployment(name: &str, image: &str, acks: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\nspec:\n  template:\n    spec:\n      containers:\n        - name: main\n          image: {image}\n          env:\n            - {{name: ACKS, value: '{acks}'}}\n"
    )
}

/// As a walker gives them. The folder's own name must not be taken for a stage's.
fn inputs(files: &[(&str, &str)]) -> Vec<Input> {
    let is_walked = |it: &&(&str, &str)| {
        highwater_paths::enters(it.0.rsplit_once('/').map_or("", |it| it.0))
            && highwater_paths::wants(it.0)
    };
    let input = |(name, text): &(&str, &str)| Input {
        path: format!("dev/{name}"),
        ..Input::new(name, text.as_bytes().into())
    };
    files.iter().filter(is_walked).map(input).filter(concerns_kafka).collect()
}

fn try_found(files: &[(&str, &str)]) -> Result<Survey, Error> {
    survey(inputs(files), &Choices::default())
}

#[track_caller]
fn found(files: &[(&str, &str)]) -> Survey {
    try_found(files).unwrap()
}

fn shop() -> Vec<(String, String)> {
    fn walk(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) {
        for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.path().is_dir() {
                true => walk(&entry.path(), &format!("{name}/"), files),
                false => files.push((name, std::fs::read_to_string(entry.path()).unwrap())),
            }
        }
    }
    let mut files = Vec::new();
    walk(Path::new("../../tests/config-samples/shop"), "", &mut files);
    files
}

fn borrowed(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files.iter().map(|it| (it.0.as_str(), it.1.as_str())).collect()
}

fn names(survey: &Survey) -> Vec<&str> {
    survey.environments.iter().map(|it| it.name.as_str()).collect()
}

fn applications(environment: &Environment) -> Vec<String> {
    let names: BTreeSet<String> =
        environment.estate.flows().into_iter().filter_map(|it| it.application).collect();
    names.into_iter().collect()
}

/// What `highwater import --json` shows, of a second import of the environment's inputs.
fn json(environment: &Environment) -> Value {
    let estate = import(&environment.inputs, &environment.choices).unwrap();
    estate.to_json(&estate.overview().unwrap())
}

/// That of the application's first producer.
#[track_caller]
fn acks(environment: &Environment, application: &str) -> String {
    let json = json(environment);
    let found =
        json["applications"].as_array().unwrap().iter().find(|it| it["name"] == application);
    let acks = &found.unwrap_or_else(|| panic!("{json:#}"))["producers"][0]["config"]["acks"];
    acks.to_string().replace('"', "")
}

/// Whether each of the application's flows has a caveat from that file.
fn is_doubted(environment: &Environment, application: &str, file: &str) -> bool {
    let mut flows = environment.estate.flows();
    flows.retain(|it| it.application.as_deref() == Some(application));
    !flows.is_empty() && flows.iter().all(|it| it.caveats.iter().any(|it| it.at.file == file))
}

#[test]
fn the_shop_has_one_cluster_and_five_applications() {
    let survey = found(&borrowed(&shop()));
    assert_eq!((names(&survey), survey.unread.len()), (vec!["prod"], 0));
    let prod = &survey.environments[0];
    assert_eq!(applications(prod), ["billing", "fraud", "inventory", "notify", "orders"]);
    assert_eq!((prod.estate.brokers(), prod.is_development), (6, false));
    assert_eq!(prod.at.as_ref().unwrap().file, "infra/kafka/cluster.yaml");
}

#[test]
fn an_edited_file_is_read_again() {
    let mut prod = found(&[("till/app.py", PRODUCER)]).environments.remove(0);
    assert_eq!(acks(&prod, "till"), "1");
    prod.inputs[0].bytes = PRODUCER.replace("'1'", "'0'").into_bytes();
    assert_eq!(acks(&prod, "till"), "0");
}
