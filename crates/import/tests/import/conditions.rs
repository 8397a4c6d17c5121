//! Settings that a program may run without.

use crate::clusters::{estate, tries};

#[test]
fn a_setting_that_may_be_passed_over_is_tried_both_ways() {
    let go = |code: &str| {
        let text = format!(
            "import \"github.com/IBM/sarama\"\nfunc main() {{\n\tcfg := sarama.NewConfig()\n\tcfg.Producer.Return.Successes = true\n{code}\n\tsarama.NewSyncProducer(brokers, cfg)\n}}\n"
        );
        ("a.go", text.replace("SET", "\tcfg.Producer.RequiredAcks = sarama.WaitForAll"))
    };
    let java = |code: &str| {
        let text = format!(
            "Properties p = new Properties();\np.put(\"bootstrap.servers\", b);\np.put(\"acks\", \"1\");\n{code}\nnew KafkaProducer<>(p);\n"
        );
        ("A.java", text.replace("SET", "p.put(\"acks\", \"all\");"))
    };
    for ((name, text), is_open) in [
        (go("\tif fast {\n\t\treturn cfg\n\t}\nSET"), true),
        (go("\tif err != nil {\n\t\treturn nil, err\n\t}\nSET"), false),
        (go("\tif !fast {\nSET\n\t}"), true),
        (java("if (fast) return p;\nSET"), true),
        (java("if (safe)\n{\n  SET\n}"), true),
    ] {
        let tries = tries(&estate(&[(name, &text)], &[]));
        assert_eq!(tries.iter().any(|it| it.starts_with("producer.acks=")), is_open, "{text}");
    }
}

#[test]
fn an_assumption_that_overrides_a_readable_value_is_warned_of() {
    let is_warned = |acks: &str| {
        let text = format!("key.serializer=x\nacks={acks}\n");
        let estate = estate(&[("producer.properties", &text)], &[("producer.acks", "all")]);
        estate.warnings.iter().any(|it| it.at.line == 2 && it.message.contains("overrides it"))
    };
    assert_eq!(["0", "-1", "${ACKS}"].map(is_warned), [true, false, false]);
}

#[test]
fn a_tentative_choice_is_tried_beside_a_value_that_contradicts_it() {
    let acks = |lines| format!("key.serializer=x\n{lines}\n");
    let broker = "process.roles=broker\nnode.id=1\nmin.insync.replicas=1";
    let topic = "kafka-topics.sh --create --topic a --replication-factor 1";
    let compose = "services:\n  k:\n    image: apache/kafka:3.9.0\n";
    for (text, name, value, expected) in [
        (&*acks("acks=0"), "producer.acks", "all", "producer.acks=all|0"),
        (&acks("acks=-1"), "producer.acks", "all", ""),
        (&acks("acks=${ACKS}"), "producer.acks", "all", ""),
        (&acks("linger.ms=5"), "producer.acks", "1", ""),
        ("group.id=a\nenable.auto.commit=true", "commit", "sync", "commit=sync|auto"),
        (broker, "min.insync.replicas", "2", "min.insync.replicas=2|1"),
        (topic, "a/replication-factor", "3", "replication-factor=3|1"),
        (compose, "kafka", "4.3", "kafka=4.3|3.9"),
    ] {
        let inputs = [highwater_import::Input::new("pasted", text.into())];
        let tried = |choices: &_| tries(&highwater_import::import(&inputs, choices).unwrap());
        let mut choices = highwater_import::Choices::default();
        choices.set(name, value);
        choices.make_tentative(name);
        assert_eq!(tried(&choices).concat(), expected, "{text}");
        choices.set(name, value);
        assert_eq!(tried(&choices).concat(), "", "{text}");
    }
}
