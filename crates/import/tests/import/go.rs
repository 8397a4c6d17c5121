//! Code for Sarama, franz-go and kafka-go.

use highwater_scenario::OnError;

use crate::flows::*;

const SARAMA_SETTINGS: &str = r#"package bus

const flushEvery = 5 * time.Millisecond

func settings() *sarama.Config {
	c := sarama.NewConfig()
	c.Producer.RequiredAcks = sarama.WaitForAll
	c.Producer.Flush.Frequency = flushEvery
	c.Producer.Return.Successes = true
	return c
}
"#;
const SARAMA_PRODUCER: &str =
    "func open() {\n\tp, err := sarama.NewSyncProducer(hosts, settings())\n}\n";
const SARAMA_GROUP: &str =
    "func open() {\n\tg, err := sarama.NewConsumerGroup(hosts, \"pay\", nil)\n}\n";
const CAREFUL: &str = "sarama writes Producer.RequiredAcks=WaitForAll Producer.Flush.Frequency=5";

fn claim(body: &str) -> String {
    format!(
        "func (h *Handler) ConsumeClaim(s sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {{\n\tfor m := range claim.Messages() {{\n\t\t{}\n\t}}\n\treturn nil\n}}\n",
        body.replace('\n', "\n\t\t")
    )
}

#[test]
fn a_sarama_client_has_the_configuration_that_it_is_given() {
    let two = "func open() {\n\tsafe := sarama.NewConfig()\n\tsafe.Producer.RequiredAcks = sarama.WaitForAll\n\tfast := sarama.NewConfig()\n\ta, _ := sarama.NewAsyncProducer(hosts, safe)\n\tclient, _ := sarama.NewClient(hosts, fast)\n\tb, _ := sarama.NewAsyncProducerFromClient(client)\n}";
    let with = |lines: &str| {
        format!(
            "func open(o Options) {{\n\tc := sarama.NewConfig()\n{lines}\n\tsarama.NewAsyncProducer(hosts, c)\n}}"
        )
    };
    for (text, expected) in [
        (&*format!("{SARAMA_SETTINGS}{SARAMA_PRODUCER}"), CAREFUL),
        (two, "sarama writes Producer.RequiredAcks=WaitForAll; sarama writes"),
        ("p, err := sarama.NewSyncProducer(hosts, nil)", "sarama writes"),
        (
            &with("\tif o.Safe {\n\t\tc.Producer.RequiredAcks = sarama.WaitForAll\n\t}"),
            "sarama writes Producer.RequiredAcks=WaitForAll; producer.acks: WaitForAll WaitForLocal",
        ),
        (
            &with("\tc.Producer.RequiredAcks = sarama.RequiredAcks(o.Acks)"),
            "sarama writes; producer.acks: NoResponse WaitForLocal WaitForAll",
        ),
        (
            &with("\tfor _, apply := range o.More {\n\t\tapply(c)\n\t}"),
            "sarama writes Producer.RequiredAcks=WaitForAll; Producer at a.go:4",
        ),
        (&with("\tconfigureTLS(c)"), "sarama writes"),
    ] {
        assert_eq!(summary(&of(&[("a.go", text)])), with_versions(expected), "{text}");
    }
}

/// With no `go.mod`, a Sarama producer is tried on either side of a change in its retries.
fn with_versions(summary: &str) -> String {
    let mut parts: Vec<&str> = summary.split("; ").collect();
    let clients = parts.iter().filter(|it| it.starts_with("sarama ")).count();
    parts.insert(clients, "client-version: 1.62 1.47");
    parts.join("; ")
}

#[test]
fn a_sarama_configuration_in_another_file_is_read_or_doubted() {
    let (settings, producer) =
        (("bus/config.go", SARAMA_SETTINGS), ("bus/out.go", SARAMA_PRODUCER));
    assert_eq!(summary(&of(&[settings, producer])), with_versions(CAREFUL));
    let alone = "sarama writes Producer.RequiredAcks=WaitForAll; Producer at bus/out.go:2";
    assert_eq!(summary(&of(&[producer])), with_versions(alone));
}

#[test]
fn what_sarama_refuses_cannot_start() {
    for (lines, line, phrase) in [
        ("c.Producer.Idempotent = true\nsarama.NewAsyncProducer(hosts, c)", 2, "WaitForAll"),
        ("sarama.NewSyncProducer(hosts, c)", 2, "Return.Successes"),
    ] {
        let flows = of(&[("a.go", &format!("c := sarama.NewConfig()\n{lines}"))]);
        assert_eq!(doubts(&flows[0]), [(highwater_import::CaveatKind::CannotStart, line)]);
        assert!(flows[0].caveats[0].message.contains(phrase), "{}", flows[0].caveats[0]);
    }
}

#[test]
fn saramas_handler_decides_what_is_committed() {
    const READS: &str = "sarama reads group.id=pay";
    for (body, doubt) in [
        ("save(m)\ns.MarkMessage(m, \"\")", ""),
        (
            "if bad(m) {\n\ts.MarkMessage(m, \"\")\n\tcontinue\n}\nsave(m)\ns.MarkMessage(m, \"\")",
            "",
        ),
        ("s.MarkMessage(m, \"\")\nsave(m)", "; Consumer at bus/handler.go:3"),
        (
            "all = append(all, m)\ns.MarkMessage(m, \"\")\nflush(all)",
            "; Consumer at bus/handler.go:4",
        ),
        ("save(m)", "; Consumer at bus/handler.go:1"),
        (
            "h.work <- m\ns.MarkMessage(m, \"\")",
            "; Order at bus/handler.go:3; Consumer at bus/handler.go:3",
        ),
        (
            "if err := save(m); err != nil {\n\tlog.Print(err)\n}\ns.MarkMessage(m, \"\")",
            "; Errors at bus/handler.go:3",
        ),
        ("if err := save(m); err != nil {\n\treturn err\n}\ns.MarkMessage(m, \"\")", ""),
    ] {
        let flows = of(&[("bus/group.go", SARAMA_GROUP), ("bus/handler.go", &claim(body))]);
        assert_eq!(summary(&flows), format!("{READS}{doubt}"), "{body}");
    }
    assert_eq!(summary(&of(&[("a.go", SARAMA_GROUP)])), format!("{READS}; commit: auto before"));
    let manual = "func open() {\n\tc := sarama.NewConfig()\n\tc.Consumer.Offsets.AutoCommit.Enable = false\n\tsarama.NewConsumerGroup(hosts, \"pay\", c)\n}\n";
    let reads = "sarama reads [sync] group.id=pay Consumer.Offsets.AutoCommit.Enable=false";
    let code = |last: &str| {
        format!("{manual}{}", claim(&format!("save(m)\ns.MarkMessage(m, \"\"){last}")))
    };
    assert_summaries(
        "a.go",
        &[(&code("\ns.Commit()"), reads), (&code(""), &format!("{reads}; Consumer at a.go:7"))],
    );
}

#[test]
fn a_reader_with_no_group_never_commits() {
    let partitions = |offset: &str| {
        format!(
            "c, _ := sarama.NewConsumer(hosts, nil)\npc, _ := c.ConsumePartition(topic, p, {offset})"
        )
    };
    assert_summaries(
        "a.go",
        &[
            (
                &partitions("sarama.OffsetNewest"),
                "sarama reads [none] group.id=unnamed Consumer.Offsets.Initial=OffsetNewest",
            ),
            (&partitions("saved"), "sarama reads [none] group.id=unnamed; Consumer at a.go:2"),
            (
                "r := kafka.NewReader(kafka.ReaderConfig{Topic: t, Partition: p, StartOffset: kafka.LastOffset})",
                "kafka-go reads [none] GroupID=unnamed",
            ),
            (
                "r := kafka.NewReader(kafka.ReaderConfig{Topic: t})\nr.SetOffset(kafka.LastOffset)",
                "kafka-go reads [none] StartOffset=LastOffset GroupID=unnamed; Skips at a.go:1",
            ),
            (
                "cl, _ := kgo.NewClient(kgo.ConsumeTopics(t))",
                "franz-go reads [none] ConsumerGroup=unnamed",
            ),
            (
                "cl, _ := kgo.NewClient(kgo.ConsumerGroup(\"a\" + uuid.NewString()))",
                "franz-go reads [none] ConsumerGroup=unnamed",
            ),
        ],
    );
}

#[test]
fn kafka_gos_two_writers_differ() {
    assert_summaries(
        "a.go",
        &[
            ("func open() *kafka.Writer {\n\treturn &kafka.Writer{Topic: t}\n}", "kafka-go writes"),
            (
                "w := kafka.NewWriter(kafka.WriterConfig{RequiredAcks: 0, MaxAttempts: 0})",
                "kafka-go writes RequiredAcks=RequireAll",
            ),
            (
                "import kg \"github.com/segmentio/kafka-go\"\nw := &kg.Writer{\n\tBalancer: &kg.Hash{},\n\tBatchTimeout: 10*time.Millisecond,\n}\nw.RequiredAcks = kg.RequireOne",
                "kafka-go writes RequiredAcks=RequireOne BatchTimeout=10 Balancer=Hash",
            ),
            (
                "func open(c kafka.WriterConfig) {\n\tkafka.NewWriter(c)\n}",
                "kafka-go writes RequiredAcks=RequireAll; Producer at a.go:2",
            ),
            (
                "w := kafka.Writer{RequiredAcks: kafka.RequireAll, Async: true}",
                "kafka-go writes RequiredAcks=RequireAll; Producer at a.go:1",
            ),
        ],
    );
}

#[test]
fn kafka_gos_reader_commits_by_how_it_is_read() {
    let code = |body: &str| {
        format!(
            "r := kafka.NewReader(kafka.ReaderConfig{{GroupID: \"pay\", MaxBytes: 10e6}})\nfor {{\n\t{}\n}}",
            body.replace('\n', "\n\t")
        )
    };
    let reads = |how: &str, call: &str, rest: &str| {
        format!("kafka-go reads{how} GroupID=pay{call} MaxBytes=10000000{rest}")
    };
    let fetch = "m, err := r.FetchMessage(ctx)\nif err != nil {\n\tcontinue\n}\n";
    let fetched = |rest| reads(" [sync]", " ReadMessage=false", rest);
    assert_summaries(
        "a.go",
        &[
            (&code("m, _ := r.ReadMessage(ctx)\nsave(m)"), &reads("", " ReadMessage=true", "")),
            (&code(&format!("{fetch}save(m)\nr.CommitMessages(ctx, m)")), &fetched("")),
            (
                &code(&format!("{fetch}r.CommitMessages(ctx, m)\nsave(m)")),
                &fetched("; Consumer at a.go:7"),
            ),
            (&code(&format!("{fetch}save(m)")), &fetched("; Consumer at a.go:3")),
            (&code("serve(r)"), &reads("", "", "; consumer.enable.auto.commit: false true")),
        ],
    );
    let flows = of(&[("a.go", &code(&format!("{fetch}save(m)\nr.CommitMessages(ctx, m)")))]);
    assert_eq!(consumer(&flows).on_error, Some(OnError::Crash));
}

#[test]
fn franz_gos_options_are_followed_through_a_list() {
    let code = |lines: &str| {
        format!(
            "func open(more ...kgo.Opt) {{\n\topts := []kgo.Opt{{\n\t\tkgo.SeedBrokers(hosts...),\n\t\tkgo.RecordRetries(4),\n\t}}\n\t{lines}\n\tkgo.NewClient(opts...)\n}}"
        )
    };
    assert_summaries(
        "a.go",
        &[
            (&code(""), "franz-go writes RecordRetries=4"),
            (
                &code("if fast {\n\t\topts = append(opts, kgo.DisableIdempotentWrite())\n\t}"),
                "franz-go writes DisableIdempotentWrite=true RecordRetries=4; producer.DisableIdempotentWrite: true false",
            ),
            (
                &code("opts = append(opts, more...)"),
                "franz-go writes RecordRetries=4 RequiredAcks=AllISRAcks; Producer at a.go:6",
            ),
            (
                &code("opts = append(opts, kgo.RequiredAcks(kgo.LeaderAck()))"),
                "franz-go writes RecordRetries=4; CannotStart at a.go:6",
            ),
        ],
    );
    let reader = |option: &str, last: &str| {
        format!(
            "cl, _ := kgo.NewClient(kgo.ConsumerGroup(\"pay\"), kgo.{option}())\nfor {{\n\tall := cl.PollFetches(ctx)\n\tall.EachRecord(func(r *kgo.Record) {{\n\t\tsave(r)\n\t}})\n\t{last}\n}}"
        )
    };
    let queued = reader(
        "AutoCommitMarks",
        "all.EachPartition(func(p kgo.FetchPartition) {\n\t\twork <- p.Records\n\t})",
    );
    assert!(summary(&of(&[("a.go", &queued)])).contains("Order at a.go:8"));
    let manual = "franz-go reads [sync] ConsumerGroup=pay DisableAutoCommit=true";
    assert_summaries(
        "a.go",
        &[
            (&reader("DisableAutoCommit", "cl.CommitUncommittedOffsets(ctx)"), manual),
            (&reader("DisableAutoCommit", ""), &format!("{manual}; Consumer at a.go:3")),
            (
                &reader("AutoCommitMarks", ""),
                "franz-go reads ConsumerGroup=pay; Consumer at a.go:1",
            ),
        ],
    );
}

#[test]
fn a_constant_in_another_file_of_the_package_is_worked_out() {
    let writer = "package kafka\nimport \"github.com/segmentio/kafka-go\"\nfunc New() *kafka.Writer {\n\treturn &kafka.Writer{Topic: \"a\", RequiredAcks: level, MaxAttempts: attempts}\n}";
    let constants = "package kafka\nconst few = 2\nconst (\n\tlevel = -1 // All.\n\tattempts = 2 * few\n)\nfunc f() {\n\tconst level = 0\n}";
    let flows = |path| of(&[("till/kafka/writer.go", writer), (path, constants)]);
    let own = flows("till/kafka/constants.go");
    assert_eq!(written(&own, "RequiredAcks"), ["a=RequireAll"]);
    assert_eq!((written(&own, "MaxAttempts"), tries(&own[0])), (vec!["a=4".into()], vec![]));
    assert_eq!(tries(&flows("till/other/constants.go")[0]).len(), 2);
}
