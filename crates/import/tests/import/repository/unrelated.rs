//! Files that are not Kafka's, and files that are and cannot be read.

use super::*;

#[rustfmt::skip]
const UNRELATED: &[(&str, &str)] = &[
    ("README.md", "Set `acks=0` and run `kafka-topics --create --topic readme`.\n"),
    ("notes.txt", "kafka: min.insync.replicas=1, acks=0\n"),
    ("docs/server.properties", "broker.id=1\nlog.dirs=/tmp\n"),
    (".github/workflows/ci.yml", COMPOSE),
    ("ci/build.yml", "jobs:\n  test:\n    services:\n      kafka: {image: apache/kafka}\n    steps: []\n"),
    ("package-lock.json", "{\"packages\": {\"node_modules/kafkajs\": {\"retries\": 3}}}"),
    ("highwater.toml", "[assume]\n\"producer.acks\" = \"0\" # kafka\n"),
    ("play/loss.toml", "kafka = \"4.1\"\n[cluster]\nbrokers = 3\n[[topics]]\nname = \"play\"\n"),
    ("ops/log4j.properties", "log4j.logger.kafka=INFO, kafkaAppender\nlog4j.appender.kafkaAppender=x\n"),
    ("ops/prometheus.yml", "scrape_configs:\n  - job_name: kafka\n    retries: 3\n    batch_size: 10\n"),
    ("ops/broken.yml", "kafka: [\n"),
    ("ops/logo.json", "\0\0kafka\0"),
    ("ops/empty.yml", ""),
    ("ops/admin.properties", "bootstrap.servers=kafka:9092\nsecurity.protocol=SASL_SSL\n"),
    ("ops/cloud.ini", "[kafka]\nbootstrap.servers = kafka:9092\n"),
    ("ops/peek.sh", "kafka-console-consumer --bootstrap-server kafka:9092 --topic peek --from-beginning\n"),
    ("ops/env.sh", "export KAFKA_BOOTSTRAP_SERVERS=localhost:9092\n"),
    ("ops/kafka/Dockerfile", "FROM apache/kafka\nENV KAFKA_PROCESS_ROLES=broker\nENV KAFKA_DEFAULT_REPLICATION_FACTOR=1\n"),
    ("web/retry.js", "// Unlike Kafka\nconst producer = { retries: 3, acks: 0 }\n"),
    ("web/log.ts", "const lines = [`Kafka producer flushed batch_size=${n}`]\nconst retries = 3\n"),
    ("mail/src/main/resources/application.yml", "spring:\n  application: {name: mail}\n  profiles: {active: dev}\n"),
    ("mail/src/main/resources/application-dev.yml", "spring: [\n"),
    ("rabbit/src/main/resources/application.yml", "spring.cloud.stream.bindings.in-in-0.destination: mail\n"),
    ("k8s/shared.yml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shared}\ndata:\n  SPRING_KAFKA_BOOTSTRAP_SERVERS: kafka:9092\n"),
    ("k8s/tools.yml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: tools}\ndata:\n  registry.properties: |\n    listeners=http://0.0.0.0:80\n    kafkastore.topic=_schemas\n  limits.json: |\n    {\"min.insync.replicas\": 2}\n  log4j.properties: |\n    log4j.appender.kafkaAppender=org.apache.log4j.FileAppender\n  jmx.yml: |\n    rules:\n      - pattern: kafka.consumer<type=x, clientId=(.+)><>Value\n"),
    ("k8s/kafka-patch.json", "[{\"op\": \"add\", \"path\": \"/spec/args/-\", \"value\": \"default.replication.factor=1\"}]"),
    ("k8s/db.yml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: db}\nspec:\n  template:\n    spec:\n      containers: [{image: postgres, env: [{name: PRODUCER_RETRIES, value: '3'}]}]\n"),
    ("charts/web/templates/web.yaml", "kind: Deployment\n{{- if .Values.kafka }}\ncontainers:\n{{- end }}\n"),
];

#[test]
fn unrelated_files_invent_nothing() {
    let shop = shop();
    let flows = |survey: &Survey| -> Vec<_> {
        let flows = survey.environments[0].estate.flows();
        flows.into_iter().map(|it| (it.application, it.topic, it.scenario, it.caveats)).collect()
    };
    let survey = found(&[&borrowed(&shop), UNRELATED].concat());
    assert_eq!((names(&survey), &survey.unread), (vec!["prod"], &vec![]));
    assert_eq!(
        applications(&survey.environments[0]).join(" "),
        "billing fraud inventory notify orders"
    );
    assert!(flows(&survey) == flows(&found(&borrowed(&shop))));
    let error = try_found(UNRELATED).map(|it| applications(&it.environments[0])).unwrap_err();
    assert!(error.message.starts_with("No Kafka cluster, topic or client"), "{error}");
}

#[test]
fn an_application_with_a_broken_file_is_doubted_and_the_rest_are_not() {
    let broken = "billing/src/main/resources/application-prod.yml";
    let alone = "audit/src/main/resources/application.yml";
    let survey = found(&[
        ("billing/src/main/resources/application.yml", SPRING),
        (broken, "spring:\n  main: [\n"),
        (alone, "spring:\n  kafka:\n   producer: {\n"),
        ("till/app.py", PRODUCER),
    ]);
    let unread: Vec<&str> = survey.unread.iter().map(|it| it.at.file.as_str()).collect();
    assert_eq!(unread, [alone, broken]);
    assert!(survey.unread.iter().all(|it| it.at.line > 0 && it.message.contains("not valid YAML")));
    let prod = &survey.environments[0];
    assert!(is_doubted(prod, "billing", broken) && is_doubted(prod, "audit", alone));
    assert!(!is_doubted(prod, "till", broken) && !is_doubted(prod, "till", alone));
}

#[test]
fn many_refused_values_stop_only_their_own_applications() {
    let bad = SPRING.replace("${ACKS:1}", "hunter2");
    let mut files: Vec<_> = (0..40)
        .map(|it| (format!("s{it}/src/main/resources/application.yml"), bad.clone()))
        .collect();
    files.push(("till/app.py".into(), PRODUCER.into()));
    let survey = found(&borrowed(&files));
    assert_eq!(survey.unread.len(), 40);
    assert!(survey.unread.iter().all(|it| it.at.line == 6 && !it.message.contains("hunter2")));
    assert!(is_doubted(&survey.environments[0], "s39", &files[39].0));
    assert_eq!(acks(&survey.environments[0], "till"), "1");
}

#[test]
fn a_topic_whose_file_is_broken_is_doubted() {
    let broken = topic("orders", "main", 3) + "  config: {\n";
    let files = [
        ("k8s/kafka.yaml", &*strimzi("main", 3)),
        ("k8s/orders.yaml", &broken),
        ("till/app.py", PRODUCER),
    ];
    let survey = found(&files);
    assert_eq!((names(&survey), survey.unread.len()), (vec!["main"], 1));
    assert!(is_doubted(&survey.environments[0], "till", "k8s/orders.yaml"));
}

#[test]
fn a_cluster_in_a_helm_template_is_listed_and_leaves_other_clusters_alone() {
    let template = strimzi("main", 3).replace("replicas: 3", "replicas: {{ .Values.brokers }}");
    let path = "charts/kafka/templates/kafka.yaml";
    let survey = found(&[
        (path, &template),
        ("infra/eu.yaml", &strimzi("eu", 3)),
        ("till/app.py", PRODUCER),
    ]);
    assert_eq!(names(&survey), ["eu", path]);
    assert!(
        survey.unread[0].to_string().starts_with(&format!("{path}:7: This is a Helm template"))
    );
    assert!(!is_doubted(&survey.environments[0], "till", path));
    assert!(is_doubted(&survey.environments[1], "till", path));
}

#[test]
fn a_template_that_sets_an_applications_variables_casts_doubt_on_it() {
    let template =
        deployment("{{ .Release.Name }}", "x", "{{ .Values.acks }}").replace("ACKS", "KAFKA_ACKS");
    let path = "charts/till/templates/deployment.yaml";
    let survey = found(&[(path, &template), ("till/app.py", PRODUCER), ("shelf/app.py", PRODUCER)]);
    let prod = &survey.environments[0];
    assert_eq!(applications(prod), ["shelf", "till"]);
    assert!(is_doubted(prod, "till", path) && !is_doubted(prod, "shelf", path));
}

#[test]
fn a_broken_deployment_matters_only_if_it_has_a_variable_that_a_client_reads() {
    let broken = deployment("billing", "billing", "0") + "  volumes: [\n";
    let own = ("billing/src/main/resources/application.yml", SPRING);
    let survey = found(&[own, ("k8s/billing.yaml", &broken)]);
    assert!(is_doubted(&survey.environments[0], "billing", "k8s/billing.yaml"));
    let survey = found(&[own, ("k8s/billing.yaml", &broken.replace("ACKS", "PORT"))]);
    assert_eq!(survey.unread, []);
}
