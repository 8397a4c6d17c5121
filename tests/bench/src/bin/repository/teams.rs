//! The teams of the generated repository. A team's services share a library and its settings, as
//! they do when each is copied from the last.

/// A service's files, by their paths in its folder. In a text, `SERVICE` is its name and `READS`
/// its subscription. A line with `WRITES` is repeated for each topic that it writes.
pub struct Team {
    pub name: &'static str,
    pub files: &'static [(&'static str, &'static str)],
}

const SPRING_SETTINGS: &str = "src/main/resources/application.yml";
const SPRING_CODE: (&str, &str) = (
    "src/main/java/example/Events.java",
    r#"package example;

import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;

public class Events {
    private KafkaTemplate<String, String> kafkaTemplate;

    @KafkaListener(topics = {READS})
    public void listen(String event) {
        store.save(event);
    }

    public void publish(String key, String value) {
        kafkaTemplate.send("WRITES", key, value);
    }
}
"#,
);

const SOUND_SPRING: &str = "spring:
  application:
    name: SERVICE
  kafka:
    bootstrap-servers: prod-kafka-bootstrap:9093
    producer:
      acks: all
      properties:
        linger.ms: 10
    consumer:
      group-id: SERVICE
      auto-offset-reset: earliest
    listener:
      concurrency: 3
";

const HASTY_SPRING: &str = "spring:
  application:
    name: SERVICE
  kafka:
    bootstrap-servers: prod-kafka-bootstrap:9093
    producer:
      acks: 1
      retries: 3
    consumer:
      group-id: SERVICE
      max-poll-records: 200
    listener:
      ack-mode: record
";

/// No file says what `KAFKA_ACKS` is, so a check tries each value.
const VARIABLE_SPRING: &str = "spring:
  application:
    name: SERVICE
  kafka:
    bootstrap-servers: prod-kafka-bootstrap:9093
    producer:
      acks: ${KAFKA_ACKS}
    consumer:
      group-id: SERVICE
      auto-offset-reset: earliest
";

const KAFKAJS: &str = r#"const { Kafka } = require('kafkajs')
const kafka = new Kafka({ clientId: 'SERVICE', brokers: process.env.BROKERS.split(',') })
const producer = kafka.producer()
const consumer = kafka.consumer({ groupId: 'SERVICE' })

async function publish(messages) {
  await producer.send({ topic: 'WRITES', acks: -1, messages })
}

async function main() {
  await consumer.subscribe({ topics: [READS], fromBeginning: true })
  await consumer.run({
    eachMessage: async ({ message }) => {
      await store.save(message)
    },
  })
}
"#;

const DEFAULT_CONFLUENT: &str = r#"import os
from confluent_kafka import Consumer, Producer

producer = Producer({
    "bootstrap.servers": os.environ["BROKERS"],
    "linger.ms": 20,
})
consumer = Consumer({
    "bootstrap.servers": os.environ["BROKERS"],
    "group.id": "SERVICE",
    "auto.offset.reset": "earliest",
})

def publish(key, value):
    producer.produce("WRITES", key=key, value=value)

consumer.subscribe([READS])
while True:
    message = consumer.poll(1.0)
    if message is None or message.error():
        continue
    store.save(message.value())
"#;

const SOUND_CONFLUENT: &str = r#"import os
from confluent_kafka import Consumer, Producer

producer = Producer({
    "bootstrap.servers": os.environ["BROKERS"],
    "enable.idempotence": True,
})
consumer = Consumer({
    "bootstrap.servers": os.environ["BROKERS"],
    "group.id": "SERVICE",
    "auto.offset.reset": "earliest",
    "enable.auto.commit": False,
})

def publish(key, value):
    producer.produce("WRITES", key=key, value=value)

consumer.subscribe([READS])
while True:
    message = consumer.poll(1.0)
    if message is None or message.error():
        continue
    store.save(message.value())
    consumer.commit(message=message, asynchronous=False)
"#;

const SARAMA: &str = r#"package main

import "github.com/IBM/sarama"

func newConfig() *sarama.Config {
	cfg := sarama.NewConfig()
	cfg.Version = sarama.V3_6_0_0
	cfg.Producer.Return.Successes = true
	cfg.Producer.Retry.Max = 5
	cfg.Consumer.Offsets.Initial = sarama.OffsetOldest
	return cfg
}

func publish(p sarama.SyncProducer, k, v sarama.Encoder) {
	p.SendMessage(&sarama.ProducerMessage{Topic: "WRITES", Key: k, Value: v})
}

func consume(ctx context.Context, brokers []string) error {
	group, _ := sarama.NewConsumerGroup(brokers, "SERVICE", newConfig())
	return group.Consume(ctx, []string{READS}, handler{})
}

func (handler) ConsumeClaim(s sarama.ConsumerGroupSession, c sarama.ConsumerGroupClaim) error {
	for message := range c.Messages() {
		if err := store.Save(message); err != nil {
			return err
		}
		s.MarkMessage(message, "")
	}
	return nil
}
"#;

const FRANZ_GO: &str = r#"package main

import "github.com/twmb/franz-go/pkg/kgo"

func run(ctx context.Context, brokers []string) {
	client, _ := kgo.NewClient(
		kgo.SeedBrokers(brokers...),
		kgo.ConsumerGroup("SERVICE"),
		kgo.ConsumeTopics(READS),
	)
	for {
		client.PollFetches(ctx).EachRecord(func(record *kgo.Record) {
			store.Save(record)
		})
	}
}

func publish(ctx context.Context, client *kgo.Client, k, v []byte) {
	client.ProduceSync(ctx, &kgo.Record{Topic: "WRITES", Key: k, Value: v})
}
"#;

const KAFKA_GO: &str = r#"package main

import "github.com/segmentio/kafka-go"

func publish(ctx context.Context, brokers []string, k, v []byte) {
	writer := &kafka.Writer{
		Addr:     kafka.TCP(brokers...),
		Balancer: &kafka.Hash{},
	}
	writer.WriteMessages(ctx, kafka.Message{Topic: "WRITES", Key: k, Value: v})
}

func consume(ctx context.Context, brokers []string) error {
	reader := kafka.NewReader(kafka.ReaderConfig{
		Brokers:     brokers,
		GroupID:     "SERVICE",
		GroupTopics: []string{READS},
	})
	for {
		message, err := reader.ReadMessage(ctx)
		if err != nil {
			return err
		}
		store.Save(message)
	}
}
"#;

const AIOKAFKA: &str = r#"import os
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

producer = AIOKafkaProducer(bootstrap_servers=os.environ["BROKERS"])
consumer = AIOKafkaConsumer(
    READS,
    bootstrap_servers=os.environ["BROKERS"],
    group_id="SERVICE",
)

async def publish(key, value):
    await producer.send_and_wait("WRITES", value, key=key)

async def consume():
    async for message in consumer:
        await store.save(message.value)
"#;

pub const TEAMS: [Team; 10] = [
    Team { name: "orders", files: &[(SPRING_SETTINGS, SOUND_SPRING), SPRING_CODE] },
    Team {
        name: "notify",
        files: &[
            ("kafka.js", KAFKAJS),
            ("package.json", "{\"dependencies\": {\"kafkajs\": \"2.2.4\"}}\n"),
        ],
    },
    Team {
        name: "fraud",
        files: &[("app.py", DEFAULT_CONFLUENT), ("requirements.txt", "confluent-kafka==2.6.1\n")],
    },
    Team { name: "billing", files: &[(SPRING_SETTINGS, HASTY_SPRING), SPRING_CODE] },
    // With no go.mod, its version is a question.
    Team { name: "stock", files: &[("kafka.go", SARAMA)] },
    Team {
        name: "ledger",
        files: &[("app.py", SOUND_CONFLUENT), ("requirements.txt", "confluent-kafka==2.6.1\n")],
    },
    Team {
        name: "search",
        files: &[
            ("kafka.go", FRANZ_GO),
            ("go.mod", "module example\n\nrequire github.com/twmb/franz-go v1.18.0\n"),
        ],
    },
    Team { name: "shipping", files: &[(SPRING_SETTINGS, VARIABLE_SPRING), SPRING_CODE] },
    Team {
        name: "metrics",
        files: &[
            ("kafka.go", KAFKA_GO),
            ("go.mod", "module example\n\nrequire github.com/segmentio/kafka-go v0.4.47\n"),
        ],
    },
    Team {
        name: "pricing",
        files: &[("app.py", AIOKAFKA), ("requirements.txt", "aiokafka==0.12.0\n")],
    },
];
