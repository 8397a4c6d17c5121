//! Which files and variables are one application's.

use highwater_import::CaveatKind::*;

use crate::flows::*;

const CARELESS: &str = "spring.kafka.producer.acks: 1";
const CAREFUL: &str = "spring.kafka.producer.acks: all";

#[test]
fn two_services_files_are_two_applications() {
    for (first, second, expected) in [
        ("till/application.yml", "stock/application.yml", ["till", "stock"]),
        (
            "a/till/src/main/resources/application.yml",
            "a/stock/config/application.yml",
            ["till", "stock"],
        ),
        ("shop/till.yml", "shop/stock.yml", ["till", "stock"]),
        ("box 1", "box 2", ["box 1", "box 2"]),
        ("application.yml", "application.yml", ["application", "application-2"]),
    ] {
        let flows = of(&[(first, CARELESS), (second, CAREFUL)]);
        assert_eq!(names(&flows), expected.map(|name| format!("{name} on events")));
        assert_eq!(written(&flows, "acks"), ["events=1", "events=all"]);
    }
}

#[test]
fn two_producers_files_in_one_folder_are_two_applications() {
    let till = ("shop/till.properties", "client.id=a\nacks=1");
    let flows = of(&[till, ("shop/stock.properties", "client.id=b\nacks=all")]);
    assert_eq!(names(&flows), ["till on events", "stock on events"]);
    assert_eq!(names(&of(&[till, ("shop/consumer.properties", "group.id=a")])), ["shop on events"]);
}

#[test]
fn files_pasted_as_one_are_told_apart_by_their_names() {
    let flows = pasted(&format!(
        "spring.application.name: till\n{CARELESS}\n---\nspring.application.name: stock\n{CAREFUL}"
    ));
    assert_eq!(names(&flows), ["till on events", "stock on events"]);
}

#[test]
fn each_config_map_is_an_application() {
    let map = |name, text| {
        format!(
            "kind: ConfigMap\napiVersion: v1\nmetadata: {{name: {name}}}\ndata:\n  application.yml: |\n    {text}\n---\n"
        )
    };
    let flows = pasted(&[map("till", CARELESS), map("stock", CAREFUL)].concat());
    assert_eq!(names(&flows), ["till on events", "stock on events"]);
    assert_eq!(written(&flows, "acks"), ["events=1", "events=all"]);
}

#[test]
fn a_profiles_file_joins_the_base_beside_it() {
    let flows = of(&[
        ("stock/application-prod.yml", CAREFUL),
        ("till/application.yml", CARELESS),
        ("stock/application.yml", CARELESS),
    ]);
    assert_eq!(names(&flows), ["stock on events", "till on events"]);
    assert_eq!(written(&flows, "acks"), ["events=all", "events=1"]);
}

#[test]
fn a_services_variables_reach_only_its_own_application() {
    let compose = "services:\n  stock:\n    environment: {SPRING_KAFKA_PRODUCER_ACKS: all}";
    let [till, stock] = ["till/application.yml", "stock/application.yml"].map(|it| (it, CARELESS));
    for files in [&[till, stock, ("compose.yml", compose)][..], &[till, ("compose.yml", compose)]] {
        let flows = of(files);
        assert_eq!(names(&flows), ["till on events", "stock on events"]);
        assert_eq!(written(&flows, "acks"), ["events=1", "events=all"]);
    }
}

#[test]
fn a_variable_fills_in_a_placeholder_or_leaves_it_in_doubt() {
    let file = ("till/application.yml", "spring.kafka.producer.acks: ${KAFKA_ACKS:all}");
    let service = |name| format!("services:\n  {name}:\n    environment: {{KAFKA_ACKS: 1}}");
    let flows = of(&[file, ("compose.yml", &service("till"))]);
    assert_eq!((written(&flows, "acks"), doubts(&flows[0])), (vec!["events=1".into()], vec![]));
    let flows = of(&[file, ("compose.yml", &service("checkout"))]);
    assert_eq!(doubts(&flows[0]), [(Unread, 3)]);
}

#[test]
fn a_thousand_services_keep_their_own_settings() {
    let count = 1_000;
    let file = |index| {
        (
            format!("s{index}/application.yml"),
            format!(
                "spring.kafka.template.default-topic: t{index}\nspring.kafka.producer.retries: ${{RETRIES}}"
            ),
        )
    };
    let service = |index| format!("  s{index}:\n    environment: {{RETRIES: {index}}}\n");
    let compose = format!("services:\n{}", (1..=count).map(service).collect::<String>());
    let files: Vec<_> = (1..=count).map(file).chain([("compose.yml".into(), compose)]).collect();
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let expected: Vec<String> = (1..=count).map(|index| format!("t{index}={index}")).collect();
    assert_eq!(written(&of(&files), "retries"), expected);
}
