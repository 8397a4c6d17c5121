package highwater.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** An application's use of a producer, transactional or not. It reports each record and what became of it. */
final class Sender {
    private final KafkaProducer<String, String> producer;
    private final boolean transactional;
    private final IntConsumer onFailure;
    private final List<Integer> open = new ArrayList<>();
    private final Map<Integer, RecordMetadata> written = new ConcurrentHashMap<>();
    private boolean begun;

    Sender(KafkaProducer<String, String> producer, boolean transactional, IntConsumer onFailure) {
        this.producer = producer;
        this.transactional = transactional;
        this.onFailure = onFailure;
        if (transactional) {
            untilAnswered(producer::initTransactions);
        }
    }

    /** {@code input} is the record that this one was made from, or empty. */
    void send(int index, ProducerRecord<String, String> record, String input) {
        Child.report("sent", index, input);
        if (!transactional) {
            producer.send(record, (where, failure) -> settle(index, where, failure));
            return;
        }
        open.add(index);
        try {
            begin();
            producer.send(record, (where, failure) -> written.put(index, where));
        } catch (KafkaException | IllegalStateException failure) {
            abort(failure);
        }
    }

    private void begin() {
        if (!begun) {
            producer.beginTransaction();
            begun = true;
        }
    }

    int uncommitted() {
        return open.size();
    }

    /** Runs the last step of the open transaction, and commits it. Aborts it, and returns false, if that fails. */
    boolean commit(Consumer<KafkaProducer<String, String>> lastStep) {
        long began = System.nanoTime();
        try {
            begin();
            lastStep.accept(producer);
            untilAnswered(producer::commitTransaction);
        } catch (KafkaException | IllegalStateException failure) {
            abort(failure);
            return false;
        }
        Child.report(Stopwatch.VERB, "commit", Stopwatch.microsSince(began));
        Child.report("transaction", "commit");
        end(null);
        return true;
    }

    private void abort(RuntimeException cause) {
        cause.printStackTrace();
        end(cause);
        try {
            untilAnswered(producer::abortTransaction);
            Child.report("transaction", "abort");
        } catch (KafkaException | IllegalStateException fatal) {
            Child.report("exiting", LogTap.errorName(fatal));
            Child.exit(1);
        }
    }

    private void end(Exception failure) {
        open.forEach(index -> settle(index, written.remove(index), failure));
        open.clear();
        begun = false;
    }

    /** A call that timed out may still take effect, so Kafka allows only the same call next. */
    private static void untilAnswered(Runnable call) {
        while (true) {
            try {
                call.run();
                return;
            } catch (TimeoutException again) {
                Child.report("error", LogTap.errorName(again));
            }
        }
    }

    private void settle(int index, RecordMetadata where, Exception failure) {
        if (failure == null) {
            Child.report("acked", index, where.topic() + "/" + where.partition(),
                where.hasOffset() ? where.offset() : "-");
        } else {
            Child.report("failed", index, LogTap.errorName(failure));
            onFailure.accept(index);
        }
    }

    void close() {
        producer.close();
    }
}
