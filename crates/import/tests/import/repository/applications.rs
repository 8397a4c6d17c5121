//! Which files are one application's, and which containers run it.

use super::*;

const GO: &str = "package p\nimport \"github.com/IBM/sarama\"\nfunc f() {\n\tconfig := sarama.NewConfig()\n\tconfig.Producer.RequiredAcks = sarama.WaitForAll\n\tsarama.NewSyncProducer(b, config)\n}\n";
const BILLING: &str = "services/billing/src/main/resources/application.yml";

#[track_caller]
fn assert_applications(files: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(applications(&found(files).environments[0]), expected);
}

#[test]
fn a_project_is_one_application_however_many_folders_it_has() {
    let (out, back) = ("till/till/out_box/send.py", "till/till/jobs/retry.py");
    assert_applications(
        &[("till/pyproject.toml", ""), (out, PRODUCER), (back, PRODUCER)],
        &["till"],
    );
    let (one, other) = ("services/till/api/send.py", "services/till/jobs/retry.py");
    assert_applications(&[(one, PRODUCER), (other, PRODUCER)], &["till"]);
}

#[test]
fn a_module_with_several_programs_is_several_applications() {
    let module = ("go.mod", "module example.org/shop\n");
    let main = "package main\n";
    assert_applications(
        &[
            module,
            ("cmd/till/main.go", main),
            ("internal/till/kafka/out.go", GO),
            ("cmd/shelf/main.go", GO),
        ],
        &["shelf", "till"],
    );
    assert_applications(
        &[module, ("till/cmd/main.go", main), ("till/internal/out.go", GO), ("shelf/main.go", GO)],
        &["shelf", "till"],
    );
    assert_applications(&[module, ("cmd/till/main.go", GO), ("internal/bus/out.go", GO)], &["dev"]);
}

#[test]
fn a_service_of_several_maven_modules_is_one_application() {
    let java = "import org.apache.kafka.clients.producer.*;\nclass A { void f() {\np.put(ProducerConfig.ACKS_CONFIG, \"0\");\nnew KafkaProducer<>(p); } }\n";
    let named = format!("{SPRING}  application: {{name: orders}}\n");
    let files = [
        ("order/pom.xml", "<project/>"),
        ("order/boot/pom.xml", "<project/>"),
        ("order/boot/src/main/resources/application.yml", &named),
        ("order/bus/pom.xml", "<project/>"),
        ("order/bus/src/main/java/shop/build/A.java", java),
    ];
    assert_applications(&files, &["orders"]);
    let with_image = [&files[..], &[("order/bus/Dockerfile", "FROM java\n")]].concat();
    assert_applications(&with_image, &["bus", "orders"]);
    assert!(found(&files).environments[0].inputs.iter().any(|it| it.name.ends_with("A.java")));
}

#[test]
fn a_container_gives_its_variables_to_the_project_that_it_runs() {
    let built = format!(
        "{COMPOSE}  invoicer:\n    build: services/billing\n    environment: {{ACKS: '0'}}\n"
    );
    let survey = found(&[
        (BILLING, SPRING),
        ("services/till/src/main/resources/application.yml", SPRING),
        ("compose.yaml", &built),
        ("k8s/a.yaml", &deployment("invoicer", "registry.example/shop/billing:2", "all")),
        ("k8s/b.yaml", &deployment("till-service", "app", "0")),
    ]);
    let [prod, compose] = &survey.environments[..] else { panic!("{:?}", names(&survey)) };
    assert_eq!([applications(prod), applications(compose)], [["billing", "till"]; 2]);
    assert_eq!([acks(prod, "billing"), acks(prod, "till")], ["all", "0"]);
    assert_eq!([acks(compose, "billing"), acks(compose, "till")], ["0", "1"]);
}

#[test]
fn code_takes_a_variable_from_its_own_container_and_its_charts_values() {
    let code =
        format!("import os\n{}", PRODUCER.replace("'1'", "os.environ.get('KAFKA_ACKS', '1')"));
    let pod = deployment("x", "shop/till", "0").replace("ACKS", "KAFKA_ACKS");
    let values = "image: {repository: shop/shelf}\nenv:\n  KAFKA_ACKS: all\n";
    let files = [
        ("till/app.py", &*code),
        ("shelf/app.py", &code),
        ("k8s/x.yaml", &pod),
        ("charts/stock/values.yaml", values),
    ];
    let prod = &found(&files).environments[0];
    assert_eq!(applications(prod), ["shelf", "till"]);
    assert_eq!([acks(prod, "shelf"), acks(prod, "till")], ["all", "0"]);
}

#[test]
fn two_containers_that_disagree_are_not_merged_in_silence() {
    let (api, worker) = (deployment("api", "billing", "0"), deployment("worker", "billing", "all"));
    let survey = found(&[(BILLING, SPRING), ("k8s/api.yaml", &api), ("k8s/worker.yaml", &worker)]);
    assert!(is_doubted(&survey.environments[0], "billing", "k8s/api.yaml"));
}

#[test]
fn a_configuration_servers_file_and_a_config_map_are_their_applications() {
    let own = "spring.kafka.producer.acks: 0\n";
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: billing-config}\ndata:\n  application.yml: |\n    spring:\n      kafka.producer.acks: 0\n";
    for file in [("config/billing.yml", own), ("k8s/map.yaml", map)] {
        let prod = &found(&[(BILLING, SPRING), file]).environments[0];
        assert_eq!(
            (applications(prod), acks(prod, "billing")),
            (vec!["billing".into()], "0".into())
        );
    }
}

#[test]
fn a_config_map_whose_keys_a_broker_takes_is_no_second_broker() {
    let broker = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: broker}\nspec:\n  template:\n    spec:\n      containers:\n        - image: confluentinc/cp-kafka:7.5.0\n          env:\n            - name: KAFKA_BROKER_ID\n              valueFrom: {configMapKeyRef: {name: map, key: KAFKA_BROKER_ID}}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: map}\ndata: {KAFKA_BROKER_ID: '1', KAFKA_ZOOKEEPER_CONNECT: 'zk:2181'}\n";
    let prod = &found(&[("k8s/kafka.yml", broker)]).environments[0];
    assert!(prod.estate.warnings.iter().all(|it| !it.message.contains("Another node")));
    assert_eq!(prod.estate.brokers(), 1);
}

#[test]
fn a_handler_is_looked_for_in_its_own_project_only() {
    let consumer = "from kafka import KafkaConsumer\nconsumer = KafkaConsumer('orders', group_id='g')\nfor message in consumer:\n    handle(message)\n";
    let handler = "def handle(message):\n    pool.submit(save, message)\n";
    let files =
        [("till/app.py", consumer), ("till/handlers.py", handler), ("shelf/app.py", consumer)];
    let prod = &found(&files).environments[0];
    assert!(is_doubted(prod, "till", "till/handlers.py"));
    assert!(!is_doubted(prod, "shelf", "till/handlers.py"));
}

#[test]
fn a_shared_package_is_part_of_each_program_that_imports_it() {
    let importer = |package| format!("package main\nimport \"example.org/shop/{package}\"\n");
    let survey = found(&[
        ("go.mod", "module example.org/shop\n"),
        ("pkg/bus/out.go", GO),
        ("pkg/events/events.go", &importer("pkg/bus")),
        ("cmd/till/main.go", &importer("pkg/bus")),
        ("cmd/shelf/main.go", &importer("pkg/events")),
        ("cmd/report/main.go", &importer("pkg/pdf")),
    ]);
    let prod = &survey.environments[0];
    assert_eq!(applications(prod), ["shelf", "till"]);
    assert_eq!([acks(prod, "shelf"), acks(prod, "till")], ["all", "all"]);
}

#[test]
fn a_librarys_caveat_holds_for_the_applications_that_depend_on_it() {
    let dependent = "<project><dependency><artifactId>common</artifactId></dependency></project>";
    let listener = "import org.springframework.kafka.annotation.*;\nclass A {\n@KafkaListener(topics = \"orders\")\nvoid on(String it) { save(it); } }\n";
    let retries = "import org.springframework.kafka.annotation.RetryableTopic;\n@RetryableTopic\n@interface Retry {}\n";
    let library = "common/src/main/java/Retry.java";
    let own = "spring.kafka.consumer.group-id: g\n";
    let survey = found(&[
        ("common/pom.xml", "<project><artifactId>common</artifactId></project>"),
        ("common/src/main/resources/application.yml", "spring.application.name: common\n"),
        (library, retries),
        ("mail/pom.xml", dependent),
        ("till/pom.xml", dependent),
        ("till/src/main/java/A.java", listener),
        ("till/src/main/resources/application.yml", own),
        ("shelf/src/main/java/A.java", listener),
        ("shelf/src/main/resources/application.yml", own),
    ]);
    let prod = &survey.environments[0];
    assert_eq!(applications(prod), ["shelf", "till"]);
    assert!(is_doubted(prod, "till", library) && !is_doubted(prod, "shelf", library));
}

#[test]
fn code_that_only_uses_a_topic_is_an_application_all_the_same() {
    let java = "import org.springframework.kafka.core.KafkaTemplate;\nclass A { KafkaTemplate<String, String> template;\nvoid f() { template.send(\"orders\", \"\"); } }\n";
    let survey = found(&[
        ("a/src/main/java/A.java", java),
        ("a/src/main/resources/application.yml", "spring.application.name: till\n"),
        ("shelf/src/main/java/A.java", java),
    ]);
    let prod = &survey.environments[0];
    assert_eq!(applications(prod), ["shelf", "till"]);
    assert!(is_doubted(prod, "shelf", "shelf/src/main/java/A.java"));
    assert!(prod.estate.flows().iter().all(|it| it.topic == "orders"));
}

#[test]
fn source_that_does_not_name_kafka_may_name_a_topic() {
    let send = "from bus import producer\nproducer.produce('refunds', b'')\n";
    let files = [
        ("till/setup.py", ""),
        ("till/bus.py", PRODUCER),
        ("till/refund.py", send),
        ("mail/setup.py", ""),
        ("mail/a.py", &send.replace("refunds", "mail")),
    ];
    let flows = found(&files).environments[0].estate.flows();
    assert_eq!(flows.iter().map(|it| it.topic.as_str()).collect::<Vec<_>>(), ["orders", "refunds"]);
}
