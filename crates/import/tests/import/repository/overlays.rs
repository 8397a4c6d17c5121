//! Kustomize's overlays, and a chart's values for each environment.

use highwater_import::Purpose;
use highwater_scenario::Owner;

use super::*;

/// The brokers' `min.insync.replicas`, and where it is written.
fn min_isr(environment: &Environment) -> String {
    let json = json(environment);
    let is_it = |it: &&Value| it["key"] == "min.insync.replicas" && it["owner"] == "broker";
    let value = json["values"].as_array().unwrap().iter().find(is_it).unwrap();
    format!("{} {}", value["value"], value["source"]).replace('"', "")
}

fn with_overlay(overlay: &str, more: &[(&str, &str)]) -> Survey {
    let (cluster, orders, pod) =
        (strimzi("main", 1), topic("orders", "main", 1), deployment("billing", "billing", "0"));
    let overlay = format!("resources: [../../base]\n{overlay}");
    let files = [
        ("billing/src/main/resources/application.yml", SPRING),
        ("k8s/base/Kustomization", "resources: [kafka.yaml, topics.yaml, billing.yaml]\n"),
        ("k8s/base/kafka.yaml", &cluster),
        ("k8s/base/topics.yaml", &orders),
        ("k8s/base/billing.yaml", &pod),
        ("k8s/overlays/dev/kustomization.yaml", "resources: [../../base]\n"),
        ("k8s/overlays/prod/kustomization.yaml", &overlay),
    ];
    found(&[&files, more].concat())
}

#[test]
fn an_overlays_patches_are_laid_over_its_base() {
    let patch = "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nmetadata: {name: main}\nspec:\n  kafka:\n    replicas: 5\n    config:\n      min.insync.replicas: 2\n";
    let overlay = "patches:\n  - path: kafka.yaml\n  - path: pod.yaml\n  - target: {kind: KafkaTopic}\n    patch: |\n      - {op: replace, path: /spec/replicas, value: 3}\n";
    let pod = deployment("billing", "billing", "all");
    let survey = with_overlay(
        overlay,
        &[("k8s/overlays/prod/kafka.yaml", patch), ("k8s/overlays/prod/pod.yaml", &pod)],
    );
    assert_eq!(names(&survey), ["prod", "dev"]);
    let read = |it: &Environment| {
        let replicas = &json(it)["topics"]["orders"]["replication_factor"];
        format!("{} {replicas} {} {}", it.estate.brokers(), acks(it, "billing"), min_isr(it))
    };
    let read: Vec<String> = survey.environments.iter().map(read).collect();
    assert_eq!(
        read,
        ["5 3 all 2 k8s/overlays/prod/kafka.yaml:8", "1 1 0 1 k8s/base/kafka.yaml:10"]
    );
}

#[test]
fn a_generated_config_map_reaches_its_container() {
    let overlay = "configMapGenerator:\n  - name: tuning\n    literals: [ACKS=all]\npatches:\n  - target: {kind: Deployment, name: billing}\n    patch: |\n      - {op: remove, path: /spec/template/spec/containers/0/env}\n      - op: add\n        path: /spec/template/spec/containers/0/envFrom\n        value: [{configMapRef: {name: tuning}}]\n";
    assert_eq!(acks(&with_overlay(overlay, &[]).environments[0], "billing"), "all");
}

#[test]
fn a_patch_that_is_not_applied_casts_doubt_on_its_environment() {
    let overlay = "patches:\n  - target: {kind: KafkaTopic, labelSelector: tier=gold}\n    patch: |\n      - {op: replace, path: /spec/replicas, value: 3}\n";
    let survey = with_overlay(overlay, &[]);
    let doubted = survey
        .environments
        .iter()
        .map(|it| is_doubted(it, "billing", "k8s/overlays/prod/kustomization.yaml"));
    assert_eq!(doubted.collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_refused_value_in_a_patch_stops_only_its_own_environment() {
    let patch = "kind: Kafka\nmetadata: {name: main}\nspec: {kafka: {config: {min.insync.replicas: many}}}\n";
    let path = "k8s/overlays/prod/kafka.yaml";
    let survey = with_overlay("patches: [{path: kafka.yaml}]\n", &[(path, patch)]);
    assert_eq!(
        survey.unread.iter().map(|it| it.at.to_string()).collect::<Vec<_>>(),
        [format!("{path}:3")]
    );
    assert_eq!(
        survey.environments.iter().map(|it| is_doubted(it, "billing", path)).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn kustomizations_that_name_each_other_end() {
    let survey = found(&[
        ("a/kustomization.yaml", "resources: [../b, ., kafka.yaml]\n"),
        ("b/kustomization.yaml", "resources: [../a]\n"),
        ("a/kafka.yaml", &strimzi("main", 3)),
    ]);
    assert!(survey.environments.iter().all(|it| it.estate.brokers() == 3));
}

#[test]
fn a_charts_values_for_each_environment_are_laid_over_its_own() {
    let values =
        "controller:\n  replicaCount: 1\noverrideConfiguration:\n  min.insync.replicas: 1\n";
    let survey = found(&[
        ("kafka/Chart.yaml", "name: bus\n"),
        ("kafka/values.yaml", values),
        ("kafka/values-prod.yaml", "controller:\n  replicaCount: 5\n"),
        ("kafka/values-dev.yaml", "resources: {}\n"),
    ]);
    assert_eq!(names(&survey), ["prod", "dev"]);
    let read: Vec<_> = survey
        .environments
        .iter()
        .map(|it| format!("{} {}", it.estate.brokers(), min_isr(it)))
        .collect();
    assert_eq!(read, ["5 1 kafka/values.yaml:4", "1 1 kafka/values.yaml:4"]);
}

#[test]
fn damaged_overlays_never_panic_or_stop_the_rest() {
    let overlay = "replicas: [{name: billing, count: 2}]\nconfigMapGenerator: [{name: a, literals: [A=1], files: [x=kafka.yaml]}]\npatches:\n  - path: kafka.yaml\n  - target: {kind: Deployment}\n    patch: |\n      - {op: add, path: /spec/template/spec/containers/9/env/-, value: {name: A}}\n      - {op: remove, path: /spec/template/spec/containers/0}\n";
    let patch = "kind: Kafka\nmetadata: {name: main}\nspec:\n  kafka:\n    replicas: 5\n";
    for cut in (0..overlay.len()).step_by(9) {
        let without = format!("{}{}", &overlay[..cut], &overlay[cut + 1..]);
        let patch = ("k8s/overlays/prod/kafka.yaml", &patch[..cut % patch.len()]);
        let survey = with_overlay(if cut % 2 == 0 { &without } else { &overlay[..cut] }, &[patch]);
        let dev = survey.environments.iter().find(|it| it.name == "dev").unwrap();
        assert_eq!(acks(dev, "billing"), "0", "cut at {cut}");
    }
}

#[test]
fn a_fix_is_made_in_the_file_that_has_the_value() {
    let patch = "kind: Kafka\nmetadata: {name: main}\nspec:\n  kafka:\n    replicas: 3\n    config:\n      min.insync.replicas: 1\n";
    let survey =
        with_overlay("patches: [{path: kafka.yaml}]\n", &[("k8s/overlays/prod/kafka.yaml", patch)]);
    let edited = |it: &Environment| -> Vec<String> {
        let change = it.estate.flows()[0].change(Owner::Cluster, "", "min.insync.replicas", "2");
        let patch = it.estate.patch(&it.inputs, &it.choices, change.as_slice(), Purpose::Show);
        patch.diffs.into_iter().map(|it| it.file).collect()
    };
    let edited: Vec<_> = survey.environments.iter().map(edited).collect();
    assert_eq!(edited, [["k8s/overlays/prod/kafka.yaml"], ["k8s/base/kafka.yaml"]]);
}
