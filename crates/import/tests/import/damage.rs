//! Samples with seeded damage: each is refused with a message, or gives a scenario that reads back.

use highwater_scenario::Scenario;

use crate::{sample, try_files};

const ROUNDS: usize = 200;
const PIECES: &[&str] = &[
    "\n",
    "\t",
    " ",
    "\\",
    "\"",
    "'",
    ":",
    "=",
    "#",
    "-",
    ",",
    ".",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "${",
    "$",
    "*a",
    "&a ",
    "<<: ",
    "|",
    "é",
    "語",
    "0",
    "-1",
    "4294967295",
    "99999999999999999999",
    "\n---\n",
    "\n$ ",
];

const CODE: [(&str, &str); 8] = [
    (
        "a.go",
        "func f() {\n\tc := sarama.NewConfig()\n\tc.Net.SASL.Password = \"hunter2\"\n\tc.Producer.Retry.Max = 2 * 3\n\tsarama.NewAsyncProducer(h, c)\n\tsarama.NewConsumerGroup(h, \"a\", c)\n}",
    ),
    (
        "a.go",
        "o := []kgo.Opt{kgo.SeedBrokers(\"a.example\"), kgo.ConsumerGroup(g)}\no = append(o, kgo.RequiredAcks(kgo.NoAck()))\nkgo.NewClient(o...)",
    ),
    (
        "a.go",
        "w := &kafka.Writer{Balancer: &kafka.Hash{}}\nr := kafka.NewReader(kafka.ReaderConfig{GroupID: \"a\"})\nm, err := r.FetchMessage(c)",
    ),
    (
        "a.js",
        "const k = new Kafka({ ...base, sasl: { password: 'hunter2' } })\nk.producer().send({ acks: 1, messages })\nk.consumer({ groupId }).run({ eachBatch: async ({ batch }) => {} })",
    ),
    (
        "a.py",
        "import aiokafka\nconf = {'sasl_plain_password': 'hunter2'}\nc = AIOKafkaConsumer(group_id='a', **conf)\nasync for m in c:\n    save(m)",
    ),
    (
        "a.conf",
        "output {\n  kafka {\n    bootstrap_servers => \"a.example\"\n    acks => \"all\"\n  }\n}",
    ),
    (
        "pom.xml",
        "<dependency><artifactId>kafka-clients</artifactId><version>${k}</version></dependency><k>3.6.1</k>",
    ),
    ("requirements.txt", "kafka-python[lz4]>=2.0.2,<3 # hunter2"),
];

#[test]
fn damaged_samples_never_panic_or_leak() {
    let names: serde_json::Map<_, _> = serde_json::from_slice(&sample("expected.json")).unwrap();
    let samples = names.keys().map(|name| ("pasted", sample(name)));
    damage(&samples.collect::<Vec<_>>());
}

#[test]
fn damaged_code_never_panics_or_leaks() {
    damage(&CODE.map(|(name, text)| (name, text.as_bytes().to_vec())));
}

fn damage(samples: &[(&str, Vec<u8>)]) {
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut accepted = 0;
    for (name, original) in samples {
        for _ in 0..ROUNDS {
            let mut bytes = original.clone();
            for _ in 0..=below(6) {
                let start = below(bytes.len());
                let end = bytes.len().min(start + below(4));
                bytes.splice(start..end, PIECES[below(PIECES.len())].bytes());
            }
            let output = match try_files(&[(name, &bytes)], &[]) {
                Ok(import) => {
                    accepted += 1;
                    assert_eq!(Scenario::parse(&import.toml).as_ref(), Ok(&import.scenario));
                    format!("{:?}{}", import.warnings, import.toml)
                }
                Err(error) => error.to_string(),
            };
            let leaks = output.contains("hunter2") || output.contains(".example");
            assert!(!leaks, "{output}\nfrom\n{}", String::from_utf8_lossy(&bytes));
        }
    }
    assert!(accepted > samples.len() * ROUNDS / 2, "only {accepted} got as far as a scenario");
}
