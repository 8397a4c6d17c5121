package highwater.conformance;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A record's value: its identity, such as {@code p0#12}, padded with spaces to the scenario's size. A tombstone has
 * no value, so its identity is the name of a header.
 */
final class Payload {
    private Payload() { }

    static String of(String node, int index, int bytes) {
        String identity = node + "#" + index;
        return identity + " ".repeat(Math.max(0, bytes - identity.length()));
    }

    static ProducerRecord<String, String> record(Plan.Producer plan, int index) {
        Plan.Due due = plan.due(index);
        var record = new ProducerRecord<>(plan.topic(), null, System.currentTimeMillis() - plan.timestampAgeMs(),
            due.key(), due.tombstone() ? null : of(plan.node(), index, plan.recordBytes()));
        if (due.tombstone()) {
            record.headers().add(of(plan.node(), index, 0), null);
        }
        return record;
    }

    static String identity(ConsumerRecord<String, String> record) {
        return record.value() == null ? record.headers().toArray()[0].key() : record.value().stripTrailing();
    }

    static String identity(Segment.Entry entry) {
        ByteBuffer text = entry.header() == null ? entry.value() : entry.header();
        return StandardCharsets.UTF_8.decode(text.duplicate()).toString().stripTrailing();
    }
}
