package highwater.conformance;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A JVM that warms up, waits, and then becomes one of the scenario's producers or consumers. */
public final class ClientProcess {
    static final String WARM_UP = "highwater-warm-up";

    private final AtomicBoolean poisonNext = new AtomicBoolean();
    private final Set<String> poisoned = ConcurrentHashMap.newKeySet();
    private volatile boolean stopping;
    private Plan plan;

    private ClientProcess() { }

    public static void main(String[] args) throws IOException {
        System.setErr(new LogTap(System.err));
        Child.serve(new ClientProcess()::obey);
    }

    private void obey(String[] order) throws IOException {
        switch (order[0]) {
            case "warm" -> {
                plan = Plan.read(Path.of(order[1]));
                warmUp();
                Child.answer("warm");
            }
            case "start" -> Child.inBackground(() -> run(order));
            case "stop" -> stopping = true;
            case "poison" -> {
                poisonNext.compareAndSet(false, order.length == 1);
                poisoned.addAll(Arrays.asList(order).subList(1, order.length));
            }
            default -> throw new IllegalArgumentException(order[0]);
        }
    }

    /** Runs, on a topic and with ids of its own, the protocols that the scenario's clients will use. */
    private void warmUp() {
        String id = WARM_UP + ProcessHandle.current().pid();
        boolean transactional = plan.hasPartition(Plan.TRANSACTIONS_TOPIC + "/0");
        try (var producer = producer(id, transactional ? Map.of("transactional.id", id) : Map.of())) {
            if (transactional) {
                producer.initTransactions();
                producer.beginTransaction();
            }
            plan.brokers().forEach(broker -> producer.send(new ProducerRecord<>(WARM_UP, broker.id() - 1, "", "")));
            if (transactional) {
                producer.commitTransaction();
            }
        }
        if (!plan.consumers().isEmpty()) {
            String protocol = plan.consumers().get(0).config().getOrDefault("group.protocol", "classic");
            try (var consumer = consumer(id, Map.of("group.id", id, "group.protocol", protocol,
                "auto.offset.reset", "earliest", "fetch.max.wait.ms", "10"))) {
                consumer.subscribe(List.of(WARM_UP));
                consumer.poll(Duration.ofSeconds(30));
                consumer.commitSync();
            }
        }
    }

    /** The order is: start, node, time zero, which life of the node this is, and the outbox. */
    private void run(String[] order) throws InterruptedException {
        String node = order[1];
        Outbox outbox = Outbox.takeOver(Arrays.asList(order).subList(4, order.length));
        int index = Integer.parseInt(node.substring(1));
        if (node.startsWith("p")) {
            new ProducerApp(this, plan.producers().get(index), Long.parseLong(order[2]))
                .run(order[3].equals("1"), outbox);
        } else {
            new ConsumerApp(this, plan.consumers().get(index), Long.parseLong(order[2]), outbox).run();
        }
        Child.exit(0);
    }

    boolean isStopping() {
        return stopping;
    }

    /** Whether the handler throws on this record. */
    boolean isPoison(String record) {
        if (poisonNext.getAndSet(false)) {
            poisoned.add(record);
            Child.report("poisoned", record);
        }
        return poisoned.contains(record);
    }

    KafkaProducer<String, String> producer(String id, Map<String, String> config) {
        return new KafkaProducer<>(settings(id, config), new StringSerializer(), new StringSerializer());
    }

    KafkaConsumer<String, String> consumer(String id, Map<String, String> config) {
        return new KafkaConsumer<>(settings(id, config), new StringDeserializer(), new StringDeserializer());
    }

    private Map<String, Object> settings(String id, Map<String, String> config) {
        Map<String, Object> settings = new HashMap<>(Map.of("client.id", id, "metric.reporters", "",
            "bootstrap.servers", String.join(",", plan.bootstrap())));
        settings.putAll(config);
        return settings;
    }
}
