//! Settings that reach a client by a way round: a command line, another spelling, another file.

use highwater_import::{Choices, Environment, survey};

use super::{acks, found, inputs, is_doubted, json, strimzi};

const BASE: &str = "spring.kafka.producer.acks=all\nspring.kafka.template.default-topic=orders\n";

/// A Spring project whose profile `fast` has acks=0, with further files.
fn till(more: &[(&str, &str)]) -> Environment {
    let cluster = strimzi("main", 3);
    let files = [
        ("infra/kafka.yaml", cluster.as_str()),
        ("till/pom.xml", "<project><artifactId>spring-kafka</artifactId></project>"),
        ("till/src/main/resources/application.properties", BASE),
        ("till/src/main/resources/application-prod.properties", "server.port=80"),
        ("till/src/main/resources/application-fast.properties", "spring.kafka.producer.acks=0"),
    ];
    found(&[&files[..], more].concat()).environments.remove(0)
}

fn pod(fields: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: till\nspec:\n  template:\n    spec:\n      containers:\n        - name: till\n          image: till\n          {fields}\n"
    )
}

fn tries(environment: &Environment, name: &str) -> Vec<String> {
    let mut all = environment.estate.assumptions.iter();
    all.find(|it| it.name.ends_with(name)).map(|it| it.tries.clone()).unwrap_or_default()
}

#[test]
fn an_image_or_a_container_chooses_the_profile() {
    for line in [
        r#"ENTRYPOINT ["java","-Dspring.profiles.active=fast","-jar","a.jar"]"#,
        "ENTRYPOINT [\"java\", \"-jar\", \"a.jar\"]\nCMD [\"--spring.profiles.active=prod,fast\"]",
        "CMD java -jar a.jar \\\n  --spring.profiles.active=${PROFILE:-fast}",
        "ENV PROFILE fast\nCMD java -Dspring.profiles.active=$PROFILE -jar a.jar",
        "CMD SPRING_PROFILES_ACTIVE=fast java -jar a.jar",
        r#"ENV JAVA_OPTS="-Xmx1g -Dspring.profiles.active=fast $MORE""#,
        "ENV JAVA_OPTS=\"-Xmx1g \\\n  -Dspring.profiles.active=fast\"",
    ] {
        let found = till(&[("till/Dockerfile", &format!("FROM java\n{line}\n"))]);
        assert_eq!(acks(&found, "till"), "0", "{line}");
    }
    for fields in [
        "args: ['--spring.profiles.active=fast']",
        "command: [sh, -c, 'java -Dspring.profiles.active=fast -jar a.jar']",
        "env: [{name: JAVA_OPTS, value: '-Xmx1g -Dspring.profiles.active=fast'}]",
        "env: [{name: APP_ARGS, value: '--spring.profiles.active=fast'}]",
    ] {
        assert_eq!(acks(&till(&[("infra/till.yaml", &pod(fields))]), "till"), "0", "{fields}");
    }
    let built = "FROM java\nCMD java -Dspring.profiles.active=fast\nFROM java\nCMD java\n";
    assert_eq!(acks(&till(&[("till/Dockerfile", built)]), "till"), "all");
}

#[test]
fn an_images_option_beats_a_containers_variable_which_is_tried_too() {
    let found = till(&[
        ("till/Dockerfile", "FROM java\nENTRYPOINT java -Dspring.profiles.active=fast -jar a.jar"),
        ("infra/till.yaml", &pod("env: [{name: SPRING_PROFILES_ACTIVE, value: prod}]")),
    ]);
    assert_eq!(tries(&found, "profile"), ["fast", "prod"]);
}

#[test]
fn a_scripts_profile_is_tried() {
    for (name, text, other) in [
        ("till/run.sh", "exec java -jar a.jar --spring.profiles.active=prod,fast", "prod,fast"),
        ("till/run.sh", "OPTS=\"-Dspring.profiles.active=fast\"\ncurl localhost:80", "fast"),
        ("till/run.sh", "export SPRING_PROFILES_ACTIVE=\"$1\"\njava -jar a.jar", "fast"),
        ("till/run.sh", "java -jar a.jar --spring.profiles.include=fast", "prod,fast"),
        ("scripts/start.sh", "java -jar till.jar --spring.profiles.active=fast", "fast"),
    ] {
        assert_eq!(tries(&till(&[(name, text)]), "profile"), ["prod", other], "{text}");
    }
    let comment = "# java --spring.profiles.active=fast\njava --spring.profiles.active=prod";
    assert!(tries(&till(&[("till/run.sh", comment)]), "profile").is_empty());
    let setting = till(&[("till/run.sh", "java -jar a.jar --spring.kafka.producer.acks=0")]);
    assert!(is_doubted(&setting, "till", "till/run.sh"));
}

#[test]
fn an_ecs_task_reaches_the_application_of_its_name() {
    let task = |name: &str, value: &str| {
        let text = format!(
            "resource \"aws_ecs_task_definition\" \"a\" {{\n  container_definitions = jsonencode([{{\n    name = \"till\"\n    environment = [{{ name = \"{name}\", value = \"{value}\" }}]\n  }}])\n}}\n"
        );
        till(&[("infra/ecs.tf", &text)])
    };
    assert_eq!(tries(&task("SPRING_PROFILES_ACTIVE", "fast"), "profile"), ["prod", "fast"]);
    assert!(is_doubted(&task("SPRING_KAFKA_PRODUCER_ACKS", "0"), "till", "infra/ecs.tf"));
}

#[test]
fn a_named_library_reads_its_own_keys_and_leaves_others_open() {
    let named = |file, text, library| {
        let mut choices = Choices::default();
        choices.set("till/library", library);
        survey(inputs(&[(file, text)]), &choices).unwrap().environments.remove(0)
    };
    let ruby = "WaterDrop::Producer.new do |config|\n  config.kafka = { 'bootstrap.servers': 'k:9092', 'request.required.acks': 0 }\nend\n";
    assert_eq!(acks(&named("till/app.rb", ruby, "librdkafka"), "till"), "0");
    assert_eq!(tries(&named("till/app.rb", ruby, "java"), "producer.acks").len(), 3);
    let scala =
        "import fs2.kafka._\nval settings = ProducerSettings[IO, K, V].withAcks(Acks.Zero)\n";
    assert_eq!(tries(&named("till/App.scala", scala, "java"), "producer.acks").len(), 3);
}

#[test]
fn dot_nets_names_for_acks_are_read_under_any_section() {
    for (name, value) in [("None", "0"), ("Leader", "1"), ("All", "all")] {
        let text = format!(r#"{{"Bus":{{"BootstrapServers":"k:9092","Acks":"{name}"}}}}"#);
        let found = found(&[("till/appsettings.json", &text)]).environments.remove(0);
        assert_eq!(acks(&found, "till"), value);
        assert!(found.estate.warnings.is_empty(), "{:?}", found.estate.warnings);
    }
}

#[test]
fn a_value_beside_its_name_is_read() {
    for (name, text) in [
        (
            "till/kafka.xml",
            r#"<map><entry key="bootstrap.servers" value="k:9092"/><entry key="acks" value="0"/></map>"#,
        ),
        ("till/kafka.xml", r#"<map><entry key="acks"><value>0</value></entry></map>"#),
        ("till/ecs.tf", r#"environment = [{ name = "SPRING_KAFKA_PRODUCER_ACKS", value = "0" }]"#),
        ("till/ecs.tf", "environment = [{\n  name = \"KAFKA_PRODUCER_ACKS\"\n  value = \"0\"\n}]"),
    ] {
        let read = crate::files(&[(name, text)]);
        assert_eq!(
            read.json["applications"][0]["producers"][0]["config"]["acks"]
                .to_string()
                .replace('"', ""),
            "0",
            "{text}: {}",
            read.json
        );
    }
}

#[test]
fn a_file_of_constants_names_a_topic() {
    let maker = "package a;\nimport org.springframework.kafka.config.TopicBuilder;\nclass T { NewTopic t() { return TopicBuilder.name(Names.PAY).partitions(3).replicas(1).build(); } }";
    let found = till(&[
        (
            "till/src/main/java/a/Names.java",
            "package a; interface Names { String PAY = \"payments\"; }",
        ),
        ("till/src/main/java/a/T.java", maker),
    ]);
    let json = json(&found).to_string();
    assert!(json.contains("\"payments\"") && !json.contains("topic-on-line"), "{json}");
}
