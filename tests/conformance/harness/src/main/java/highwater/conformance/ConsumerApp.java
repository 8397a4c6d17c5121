package highwater.conformance;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;

/** A scenario's consumer: the poll loop, the handler, and the application's way of committing. */
final class ConsumerApp implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int OUTPUT_BYTES = 100;

    private final ClientProcess process;
    private final Plan.Consumer plan;
    private final long zeroMs;
    private final KafkaConsumer<String, String> consumer;
    private final ExecutorService workers;
    private final Sender output;
    private int nextOutput;

    ConsumerApp(ClientProcess process, Plan.Consumer plan, long zeroMs, Outbox outbox) {
        this.process = process;
        this.plan = plan;
        this.zeroMs = zeroMs;
        // Member ids begin with the client id. With one for all, as by default, their random ends order them.
        consumer = process.consumer("consumer", plan.config());
        workers = plan.threads() == 0 ? null : Executors.newFixedThreadPool(plan.threads());
        output = plan.output() == null ? null
            : new Sender(process.producer(plan.node(), plan.outputConfig()), commits("transaction"), index -> { });
        nextOutput = outbox.next();
    }

    private boolean commits(String way) {
        return plan.commit().equals(way);
    }

    void run() {
        consumer.subscribe(plan.topics(), this);
        try {
            while (!process.isStopping()) {
                ConsumerRecords<String, String> polled = consumer.poll(POLL);
                if (!polled.isEmpty()) {
                    take(polled);
                }
            }
        } catch (KafkaException fatal) {
            fatal.printStackTrace();
            Child.report("exiting", LogTap.errorName(fatal));
            Child.exit(1);
        }
        consumer.close();
        if (output != null) {
            output.close();
        }
    }

    private void take(ConsumerRecords<String, String> polled) {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        polled.forEach(records::add);
        records.forEach(record -> report("delivered", record));
        if (commits("before") && !tryCommit(consumer::commitSync)) {
            abandon(records, "commit_failed");
        } else if (workers != null) {
            records.forEach(record -> workers.execute(() -> handle(record)));
            commitPoll(records);
        } else if (handleAll(records)) {
            commitPoll(records);
        }
    }

    /** False if the application gave up on the poll's records. */
    private boolean handleAll(List<ConsumerRecord<String, String>> records) {
        for (int i = 0; i < records.size(); i++) {
            ConsumerRecord<String, String> record = records.get(i);
            if (handle(record)) {
                if (commits("each")) {
                    tryCommit(() -> consumer.commitSync(after(List.of(record))));
                }
            } else if (!plan.onError().equals("skip")) {
                abandon(records.subList(i + 1, records.size()), "batch_dropped");
                if (plan.onError().equals("retry")) {
                    seekBack(records);
                } else if (plan.onError().equals("close")) {
                    Child.report("exiting", "handler");
                    consumer.close();
                    Child.exit(0);
                }
                return false;
            }
        }
        return true;
    }

    /** False if the handler threw. */
    private boolean handle(ConsumerRecord<String, String> record) {
        String identity = Payload.identity(record);
        boolean poison = process.isPoison(identity);
        Child.orDie(() -> TimeUnit.MICROSECONDS.sleep(plan.processingUsAt(System.currentTimeMillis() - zeroMs)));
        if (poison) {
            abandon(List.of(record), "handler_threw");
            if (plan.onError().equals("crash")) {
                Child.report("exiting", "handler");
                Child.exit(1);
            }
            return false;
        }
        report("processed", record);
        if (output != null) {
            String value = Payload.of(plan.node(), nextOutput, OUTPUT_BYTES);
            output.send(nextOutput++, new ProducerRecord<>(plan.output(), record.key(), value), identity);
        }
        return true;
    }

    private void commitPoll(List<ConsumerRecord<String, String>> records) {
        if (commits("sync")) {
            tryCommit(consumer::commitSync);
        } else if (commits("async")) {
            consumer.commitAsync();
        } else if (commits("transaction")
            && !output.commit(sender -> sender.sendOffsetsToTransaction(after(records), consumer.groupMetadata()))) {
            seekBack(records);
        }
    }

    private static boolean tryCommit(Runnable commit) {
        try {
            long began = System.nanoTime();
            commit.run();
            Child.report(Stopwatch.VERB, "commit", Stopwatch.microsSince(began));
            return true;
        } catch (CommitFailedException | RebalanceInProgressException | TimeoutException failure) {
            Child.report("error", LogTap.errorName(failure));
            return false;
        }
    }

    private static Map<TopicPartition, OffsetAndMetadata> after(List<ConsumerRecord<String, String>> records) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        records.forEach(record ->
            offsets.put(partition(record), new OffsetAndMetadata(record.offset() + 1, record.leaderEpoch(), "")));
        return offsets;
    }

    private void seekBack(List<ConsumerRecord<String, String>> records) {
        Map<TopicPartition, Long> firsts = new HashMap<>();
        records.forEach(record -> firsts.putIfAbsent(partition(record), record.offset()));
        firsts.keySet().retainAll(consumer.assignment());
        firsts.forEach((partition, offset) -> {
            consumer.seek(partition, offset);
            Child.report("position", Child.name(partition), offset, "seek");
        });
    }

    private static TopicPartition partition(ConsumerRecord<String, String> record) {
        return new TopicPartition(record.topic(), record.partition());
    }

    private static void report(String verb, ConsumerRecord<String, String> record) {
        Child.report(verb, Child.name(partition(record)), record.offset(), Payload.identity(record));
    }

    private static void abandon(List<ConsumerRecord<String, String>> records, String why) {
        records.forEach(record -> Child.report("abandoned", Payload.identity(record), why));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        Child.report("joined", consumer.groupMetadata().generationId());
        partitions.forEach(partition -> Child.report("assigned", Child.name(partition)));
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> Child.report("revoked", Child.name(partition)));
    }
}
