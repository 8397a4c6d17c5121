//! Clusters that are kept apart, and what goes with each.

use super::*;

fn brokers(survey: &Survey) -> Vec<u32> {
    survey.environments.iter().map(|it| it.estate.brokers()).collect()
}

#[test]
fn a_compose_file_is_never_the_production_cluster() {
    let script = "kafka-topics --bootstrap-server localhost:9092 --create --topic scratch --replication-factor 1\n";
    let (cluster, orders) = (strimzi("main", 5), topic("orders", "main", 12));
    let mut files =
        vec![("docker-compose.yml", COMPOSE), ("topics.sh", script), ("till/app.py", PRODUCER)];
    let survey = found(&files);
    assert_eq!(names(&survey), ["assumed-production", "docker-compose.yml"]);
    let kinds: Vec<_> =
        survey.environments.iter().map(|it| (it.at.is_some(), it.is_development)).collect();
    assert_eq!(kinds, [(false, false), (true, true)]);

    files.extend([("infra/kafka.yaml", &*cluster), ("infra/topics.yaml", &orders)]);
    let survey = found(&files);
    assert_eq!(
        (names(&survey), brokers(&survey)),
        (vec!["main", "docker-compose.yml"], vec![5, 1])
    );
    let [prod, compose] = [0, 1].map(|it| json(&survey.environments[it])["topics"].clone());
    assert!(prod["orders"]["partitions"] == 12 && prod["scratch"].is_null());
    assert!(compose["orders"]["partitions"] != 12 && compose["scratch"].is_object());
    assert!(survey.environments.iter().all(|it| applications(it) == ["till"]));
}

#[test]
fn a_compose_file_is_checked_with_each_of_its_overrides() {
    let more = |count| {
        format!("services:\n  kafka:\n    environment:\n      KAFKA_NUM_PARTITIONS: {count}\n")
    };
    let (prod, own) = (more(9), more(2));
    let mut files =
        vec![("compose.yml", COMPOSE), ("compose.prod.yml", &prod), ("till/app.py", PRODUCER)];
    let partitions = |survey: &Survey| -> Vec<Value> {
        survey.environments.iter().map(|it| json(it)["broker"]["num.partitions"].clone()).collect()
    };
    let survey = found(&files);
    assert_eq!(names(&survey), ["compose.prod.yml", "compose.yml"]);
    assert_eq!(partitions(&survey), ["9".into(), Value::Null]);
    files.push(("compose.override.yml", &own));
    let survey = found(&files);
    assert_eq!(names(&survey), ["compose.prod.yml", "compose.yml"]);
    assert_eq!(partitions(&survey), ["9", "2"]);
}

#[test]
fn a_dotenv_file_with_the_brokers_variables_is_no_cluster_of_its_own() {
    let compose = format!("{COMPOSE}    environment:\n      - KAFKA_BROKER_ID\n");
    let survey = found(&[
        ("compose.yml", &compose),
        (".env", "lower_case=1\nKAFKA_BROKER_ID=1\nKAFKA_NUM_PARTITIONS=2\n"),
    ]);
    assert_eq!(names(&survey), ["compose.yml"]);
}

#[test]
fn each_stage_has_its_own_topics_deployments_and_profile() {
    let resources = "billing/src/main/resources";
    let survey = found(&[
        ("envs/prod/kafka.yaml", &strimzi("main", 6)),
        ("envs/prod/topics.yaml", &topic("orders", "main", 24)),
        ("envs/staging/kafka.yaml", &strimzi("main", 3)),
        ("envs/staging/topics.yaml", &topic("orders", "main", 2)),
        ("envs/staging/apps/billing/pod.yaml", &deployment("billing", "billing", "0")),
        (
            &format!("{resources}/application.yml"),
            &format!("{SPRING}  profiles: {{active: dev}}\n"),
        ),
        (&format!("{resources}/application-dev.yml"), "server.port: 1\n"),
        (&format!("{resources}/application-production.yml"), "spring.kafka.producer.acks: all\n"),
    ]);
    assert_eq!((names(&survey), brokers(&survey)), (vec!["prod", "staging"], vec![6, 3]));
    let read = |it: &Environment| {
        (json(it)["topics"]["orders"]["partitions"].clone(), acks(it, "billing"))
    };
    let read: Vec<_> = survey.environments.iter().map(read).collect();
    assert_eq!(read, [(24.into(), "all".into()), (2.into(), "0".into())]);
}

#[test]
fn a_profile_for_development_is_not_taken_for_production() {
    let survey = found(&[
        ("billing/src/main/resources/application.yml", SPRING),
        ("billing/src/main/resources/application-local.yml", "spring.kafka.producer.acks: all\n"),
        ("compose.yml", COMPOSE),
    ]);
    let read: Vec<_> = survey.environments.iter().map(|it| acks(it, "billing")).collect();
    assert_eq!(read, ["1", "all"]);
}

#[test]
fn stages_that_share_a_cluster_are_still_kept_apart() {
    let survey = found(&[
        ("infra/kafka.yaml", &strimzi("main", 4)),
        ("billing/src/main/resources/application.yml", SPRING),
        ("k8s/billing-prod.yaml", &deployment("billing", "billing", "all")),
        ("k8s/billing-qa.yaml", &deployment("billing", "billing", "0")),
    ]);
    assert_eq!((names(&survey), brokers(&survey)), (vec!["prod", "qa"], vec![4, 4]));
    let read: Vec<_> = survey.environments.iter().map(|it| acks(it, "billing")).collect();
    assert_eq!(read, ["all", "0"]);
}

#[test]
fn two_clusters_in_one_file_are_two_environments() {
    let all =
        [strimzi("east", 3), strimzi("west", 5), topic("a", "east", 1), topic("b", "west", 1)];
    let survey = found(&[("kafka.yaml", &all.join("---\n"))]);
    assert_eq!((names(&survey), brokers(&survey)), (vec!["east", "west"], vec![3, 5]));
    let topics =
        |it: &Environment| it.estate.flows().into_iter().map(|it| it.topic).collect::<Vec<_>>();
    assert_eq!(survey.environments.iter().map(topics).collect::<Vec<_>>(), [["a"], ["b"]]);
}

#[test]
fn brokers_files_and_saved_output_make_a_cluster_for_each_folder() {
    let node = |id| format!("broker.id={id}\nlog.dirs=/data\nzookeeper.connect=zk:2181\n");
    let described = String::from_utf8(crate::sample("topics-describe.txt")).unwrap();
    let survey = found(&[
        ("hosts/broker-1/server.properties", &node(1)),
        ("hosts/broker-2/server.properties", &node(2)),
        ("live/kafka-topics.txt", &described),
    ]);
    assert_eq!(names(&survey), ["hosts", "live"]);
    assert_eq!(survey.environments.iter().map(|it| it.inputs.len()).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn terraform_has_an_environment_for_each_file_of_variables() {
    let cluster = "variable \"brokers\" {}\nresource \"aws_msk_cluster\" \"main\" {\n  kafka_version = \"3.9.x\"\n  number_of_broker_nodes = var.brokers\n}\n";
    let survey = found(&[
        ("tf/main.tf", cluster),
        ("tf/prod.tfvars", "brokers = 6\n"),
        ("tf/dev.tfvars", "brokers = 2\n"),
    ]);
    assert_eq!((names(&survey), brokers(&survey)), (vec!["prod", "dev"], vec![6, 2]));
}

#[test]
fn a_demo_keeps_to_its_own_cluster() {
    let survey = found(&[
        ("demos/a/compose.yml", COMPOSE),
        ("demos/a/till/app.py", PRODUCER),
        ("demos/b/docker/compose.yml", COMPOSE),
        ("demos/b/shelf/app.py", PRODUCER),
        ("demos/c/compose.yml", COMPOSE),
    ]);
    let all: Vec<_> = survey.environments.iter().map(applications).collect();
    assert_eq!(all, [vec!["shelf", "till"], vec!["till"], vec!["shelf"], vec![]]);
}

#[test]
fn a_service_with_a_cluster_of_its_own_is_still_checked_on_everyones() {
    let survey = found(&[
        ("infra/kafka.yaml", &strimzi("shared", 3)),
        ("till/k8s/kafka.yaml", &strimzi("own", 1)),
        ("till/app.py", PRODUCER),
        ("shelf/app.py", PRODUCER),
    ]);
    let all: Vec<_> = survey.environments.iter().map(applications).collect();
    assert_eq!(all, [vec!["shelf", "till"], vec!["till"]]);
}

#[test]
fn too_many_environments_are_refused_by_name() {
    let files: Vec<_> =
        (0..65).map(|it| (format!("d{it:02}/compose.yml"), COMPOSE.to_owned())).collect();
    let error = try_found(&borrowed(&files)).err().unwrap().to_string();
    assert!(
        error.starts_with("d64/compose.yml:2: The repository has more than 64 environments"),
        "{error}"
    );
}

#[test]
fn another_stages_variables_do_not_stand_for_production() {
    let survey = found(&[
        ("billing/src/main/resources/application.yml", SPRING),
        ("k8s/staging/billing.yaml", &deployment("billing", "billing", "all")),
    ]);
    assert_eq!(names(&survey), ["assumed-production", "assumed-staging"]);
    let read: Vec<_> = survey.environments.iter().map(|it| acks(it, "billing")).collect();
    assert_eq!(read, ["1", "all"]);
}

#[test]
fn zookeeper_in_kafkas_image_is_no_broker() {
    let compose = format!(
        "{COMPOSE}  zoo:\n    image: apache/kafka:3.9.0\n    deploy: {{replicas: 3}}\n    environment: {{KAFKA_BROKER_ID: 2}}\n    command: [/etc/kafka/zookeeper.properties]\n"
    );
    assert_eq!(brokers(&found(&[("compose.yml", &compose)])), [1]);
}
