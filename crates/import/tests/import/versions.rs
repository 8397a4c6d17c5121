//! Lists of dependencies, and the versions that are tried without them.

use highwater_import::CaveatKind::*;

use crate::flows::*;
use crate::try_estate;

const PYTHON: (&str, &str) =
    ("app/src/send.py", "from kafka import KafkaProducer\nKafkaProducer()");
const SPRING: (&str, &str) =
    ("app/src/main/resources/application.yml", "spring.kafka.producer.retries: 3");
const BINDING: (&str, &str) =
    ("app/application.yml", "spring.cloud.stream.bindings.a-out-0.destination: a");

/// The first producer's version, or those that are tried.
fn version(files: &[(&str, &str)]) -> String {
    let flows = of(files);
    let version = flows[0].scenario.as_ref().unwrap().producers[0].client_version;
    assert_eq!((flows.len(), doubts(&flows[0])), (1, vec![]), "{files:?}");
    tries(&flows[0]).pop().or(version.map(|it| it.to_string())).unwrap_or_default()
}

#[test]
fn pythons_lists_pin_a_version_or_narrow_those_to_try() {
    const ALL: &str = "client-version: 3.0 2.2 2.0";
    for (name, text, expected) in [
        (
            "requirements.txt",
            "flask==3.0\nKafka_Python[lz4] == 2.0.2 ; python_version > '3' # 3.0",
            "2.0.2",
        ),
        ("requirements.txt", "kafka-python~=2.2.1", "2.2.1"),
        ("requirements.txt", "kafka-python>=2.2,<3", "2.2"),
        ("requirements.txt", "kafka-python>=2.1.5", "client-version: 3.0 2.2 2.1"),
        ("requirements.txt", "kafka-python", ALL),
        ("requirements.txt", "# kafka-python==2.0.2\nflask", ALL),
        ("requirements.txt", "kafka-python-ng==2.2.3", "2.0.2"),
        (
            "pyproject.toml",
            "[project]\ndependencies = [\"a>=1\", \"kafka-python==3.0.1\"]",
            "3.0.1",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.dependencies]\nkafka-python = \"^2.0.2\"",
            "client-version: 2.2 2.0",
        ),
    ] {
        assert_eq!(version(&[PYTHON, (&format!("app/{name}"), text)]), expected, "{text}");
    }
    let other = ("other/requirements.txt", "flask");
    assert_eq!(version(&[PYTHON, other]), ALL);
}

#[test]
fn a_keyword_that_a_version_lacks_rules_it_out_or_cannot_start() {
    let code =
        ("send.py", "from kafka import KafkaProducer\nKafkaProducer(enable_idempotence=True)");
    assert_eq!(version(&[code]), "client-version: 3.0 2.2");
    let old = of(&[code, ("requirements.txt", "kafka-python==2.0.2")]);
    assert_eq!(doubts(&old[0]), [(CannotStart, 2)]);
    assert_eq!(doubts(&of(&[code, ("requirements.txt", "kafka-python==9.0")])[0]), [(Unread, 1)]);

    let settled = try_estate(&[(code.0, code.1.as_bytes())], &[("client-version", "2.3")]).unwrap();
    assert!(tries(&settled.flows()[0]).is_empty());
}

#[test]
fn a_list_holds_for_the_folders_below_it() {
    let code = ("app/internal/bus/out.go", "sarama.NewAsyncProducer(hosts, nil)");
    let list = "module a\n\ngo 1.22\n\nrequire (\n\tgithub.com/IBM/sarama v1.43.2\n\tgithub.com/segmentio/kafka-go v0.4.1 // indirect\n)";
    assert_eq!(version(&[code, ("app/go.mod", list)]), "1.43.2");
    let code = ("a.js", "require('kafkajs')\nnew Kafka({}).producer().send({ topic, messages })");
    let list = r#"{"name": "a", "dependencies": {"a": "1.0.0", "kafkajs": "^2.2.4"}}"#;
    assert_eq!(version(&[code, ("package.json", list)]), "2.2.4");
}

#[test]
fn a_jvm_build_gives_the_java_client() {
    let pom = |more: &str| {
        format!(
            "<project><parent>\n<artifactId>spring-boot-starter-parent</artifactId>\n<version>2.5.4</version></parent>\n{more}</project>"
        )
    };
    let client = |rest: &str| {
        format!("<dependency><artifactId>kafka-clients</artifactId>{rest}</dependency>")
    };
    for (name, text, expected) in [
        ("pom.xml", pom(""), "2.7"),
        (
            "pom.xml",
            pom(&format!(
                "<properties><k>3.6.1</k></properties>{}",
                client("<version>${k}</version>")
            )),
            "3.6",
        ),
        ("pom.xml", pom(&client("<version>3.6.1</version><scope>test</scope>")), "2.7"),
        ("pom.xml", pom(&format!("<!-- {} -->", client("<version>3.6.1</version>"))), "2.7"),
        (
            "build.gradle",
            "plugins {\n  id 'org.springframework.boot' version '3.2.1'\n}".into(),
            "3.6",
        ),
        (
            "build.gradle.kts",
            "val k = \"7.5.0-ccs\"\nimplementation(\"org.apache.kafka:kafka-clients:$k\")".into(),
            "3.5",
        ),
        ("build.gradle", "implementation 'org.apache.kafka:kafka-clients:2.3.1'".into(), "2.7"),
        ("build.gradle", "implementation 'org.springframework.kafka:spring-kafka'".into(), ""),
    ] {
        assert_eq!(version(&[SPRING, (&format!("app/{name}"), &text)]), expected, "{text}");
    }
}

#[test]
fn the_binders_release_decides_acks() {
    assert_eq!(version(&[BINDING]), "spring-cloud-stream: 5.0.1 5.0.2");
    for (build, acks) in [
        ("id 'org.springframework.boot' version '3.5.0'", "a=1"),
        (
            "implementation 'org.springframework.cloud:spring-cloud-stream-binder-kafka:5.0.1'",
            "a=1",
        ),
        (
            "implementation 'org.springframework.cloud:spring-cloud-stream-binder-kafka:5.0.2'",
            "a=all",
        ),
    ] {
        let flows = of(&[BINDING, ("app/build.gradle", build)]);
        assert_eq!(
            (written(&flows, "acks"), tries(&flows[0])),
            (vec![acks.into()], vec![]),
            "{build}"
        );
    }
}
