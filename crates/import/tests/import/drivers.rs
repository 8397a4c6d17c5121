//! How frameworks commit, and what they do when a handler fails.

use highwater_import::{CaveatKind::*, Flow};

use crate::flows::*;
use crate::try_estate;

const SPRING: (&str, &str) =
    ("src/main/resources/application.yml", "spring.kafka.consumer.group-id: pay");
const BINDING: &str = "spring.cloud.stream.bindings.a-in-0";

/// As the simulation runs it: framework, commit, interval, attempts, first wait and policy.
fn driver(flows: &[Flow]) -> String {
    let plan = flows[0].scenario.as_ref().unwrap().plan().unwrap();
    let it = &plan.consumers[0];
    let (framework, output) =
        (it.framework.unwrap(), if it.output.is_some() { " writes" } else { "" });
    let timer = ["periodic", "transaction"].contains(&it.driver.commit.name());
    let interval = if timer { format!(" {}", it.driver.commit_interval) } else { String::new() };
    format!(
        "{framework} {}{interval} {}x{} {}{output}",
        it.driver.commit, it.driver.attempts, it.driver.backoff, it.driver.on_error
    )
}

#[test]
fn a_frameworks_keys_give_its_driver() {
    let listener = |lines: &str| format!("spring.kafka.consumer.group-id=a\nspring.kafka.{lines}");
    let binding = |lines: &str| format!("{BINDING}.group=a\n{lines}");
    let channel = |line: &str| format!("kafka.group.id=a\nmp.messaging.incoming.a.{line}");
    let streams = |line: &str| format!("application.id=a\nbootstrap.servers=a:1\n{line}");
    let dlq = "spring.cloud.stream.kafka.bindings.a-in-0.consumer.enableDlq=true";
    for (text, expected) in [
        (listener("client-id=a"), "spring-kafka sync 10x0s skip"),
        (listener("listener.ack-mode=time\nspring.kafka.listener.ack-time=2s"), "spring-kafka periodic 2s 10x0s skip"),
        (listener("producer.transaction-id-prefix=a"), "spring-kafka transaction 0s 10x0s skip writes"),
        (binding(""), "spring-cloud-stream sync 3x1s skip"),
        (binding(&format!("{BINDING}.consumer.max-attempts=5\n{BINDING}.consumer.backOffInitialInterval=200\n{dlq}")), "spring-cloud-stream sync 5x200ms dead_letter"),
        (channel("topic=a"), "quarkus periodic 5s 1x0s close"),
        (channel("commit-strategy=latest"), "quarkus each 1x0s close"),
        (channel("commit-strategy=ignore"), "quarkus none 1x0s close"),
        (channel("failure-strategy=ignore"), "quarkus periodic 5s 1x0s skip"),
        (streams("commit.interval.ms=1000"), "streams periodic 1s 1x0s close writes"),
        (streams("processing.guarantee=exactly_once_v2"), "streams transaction 100ms 1x0s close writes"),
        (streams("processing.exception.handler=a.LogAndContinueProcessingExceptionHandler"), "streams periodic 30s 1x0s skip writes"),
        (
            "var p = new Properties();\np.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);".into(),
            "streams transaction 100ms 1x0s close writes",
        ),
        ("spring.kafka.streams.properties.processing.guarantee=exactly_once_v2".into(), "streams transaction 100ms 1x0s close writes"),
    ] {
        let flows = pasted(&text);
        assert_eq!((&*driver(&flows), doubts(&flows[0])), (expected, vec![]), "{text}");
    }
    let sink = ("sink.properties", "connector.class=FileSink");
    assert_eq!(driver(&of(&[sink])), "connect periodic 1m 1x0s close");
    let worker = ("worker.properties", "offset.flush.interval.ms=10000");
    assert_eq!(driver(&of(&[sink, worker])), "connect periodic 10s 1x0s close");
}

#[test]
fn streams_writes_with_its_own_producer_and_is_doubted_if_it_keeps_state() {
    let settings =
        ("streams.properties", "application.id=a\nbootstrap.servers=a:1\nacks=0\nproducer.acks=1");
    assert_eq!(consumer(&of(&[settings])).output_config.get("acks"), Some("1"));
    let topology =
        ("Tally.java", "void build(StreamsBuilder it) {\n  it.stream(a).groupByKey().count();\n}");
    let flows = of(&[settings, topology]);
    assert_eq!((flows.len(), doubts(&flows[0])), (1, vec![(Unread, 2)]));
    let mixed =
        pasted("p.put(StreamsConfig.APPLICATION_ID_CONFIG, \"a\");\nnew KafkaProducer<>(p);");
    assert_eq!(doubts(&mixed[0]), [(Unread, 2)]);
}

#[test]
fn springs_error_handler_is_read_from_any_of_its_files() {
    let with = |code: &str| {
        let code = format!("import org.springframework.kafka.listener.*;\n{code}");
        of(&[SPRING, ("src/main/java/Errors.java", &code)])
    };
    for (code, expected) in [
        ("return new DefaultErrorHandler(new FixedBackOff(500L, 2));", "3x500ms skip"),
        (
            "var park = new DeadLetterPublishingRecoverer(template);\nreturn new DefaultErrorHandler(park, new FixedBackOff(0L, 1L));",
            "2x0s dead_letter",
        ),
        (
            "return new DefaultErrorHandler(new FixedBackOff(1000L, FixedBackOff.UNLIMITED_ATTEMPTS));",
            "10x0s retry",
        ),
        ("return new CommonContainerStoppingErrorHandler();", "10x0s close"),
    ] {
        let flows = with(code);
        assert_eq!(
            (driver(&flows), doubts(&flows[0])),
            (format!("spring-kafka sync {expected}"), vec![])
        );
    }
    for code in [
        "return new DefaultErrorHandler((it, error) -> park(it), backOff);",
        "class Mine implements CommonErrorHandler {}",
        "@KafkaListener(topics = \"a\", errorHandler = \"mine\") void read(String it) {}",
    ] {
        assert_eq!(doubts(&with(code)[0]), [(Errors, 2)], "{code}");
    }
    let catches = "@KafkaListener(topics = \"a\")\nvoid read(String it) {\n  try {\n    save(it);\n  } catch (Exception e) {\n    log.warn(e);\n  }\n}";
    assert_eq!(doubts(&with(catches)[0]), [(Errors, 6)]);
}

#[test]
fn an_answer_settles_errors_and_a_transaction_gets_an_output() {
    let code = b"import org.springframework.kafka.listener.CommonErrorHandler;";
    let files = [(SPRING.0, SPRING.1.as_bytes()), ("src/main/java/Errors.java", code)];
    let answers = [("on-error", "dead_letter"), ("commit", "transaction")];
    let flows = try_estate(&files, &answers).unwrap().flows();
    assert_eq!(driver(&flows), "spring-kafka transaction 0s 10x0s dead_letter writes");
    assert_eq!((doubts(&flows[0]), flows[0].only_reads), (vec![], false));
}
