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
