package highwater.conformance;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.BrokerRegistrationChangeRecord;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.metadata.MetadataRecordSerde;
import org.apache.kafka.metadata.PartitionRegistration;

/** Follows the controllers' own log, which holds every decision on leaders, ISRs and fencing with its time. */
final class MetadataLog {
    private final List<Path> directories;
    private final Plan plan;
    private final Journal journal;
    private final Map<Uuid, String> topics = new HashMap<>();
    private final Map<String, PartitionRegistration> partitions = new HashMap<>();
    private final Map<Integer, Long> unfencedMs = new HashMap<>();
    private long next;
    private long polledMs;
    private boolean noting;

    MetadataLog(Disks disks, Plan plan, Journal journal) {
        directories = plan.voters().stream().map(voter -> disks.data(voter).resolve("__cluster_metadata-0")).toList();
        this.plan = plan;
        this.journal = journal;
    }

    /** Notes how every partition stands, and from now on each change. */
    void beginNoting() throws IOException {
        poll();
        noting = true;
        partitions.keySet().stream().sorted().forEach(name -> note(0, name));
    }

    /** The leader's node, or null. */
    String leader(String partition) throws IOException {
        poll();
        PartitionRegistration state = partitions.get(partition);
        return state == null || state.leader < 0 ? null : "b" + state.leader;
    }

    /** Whether every partition is led by its first replica, in its first epoch, with a full ISR. */
    boolean isPristine() {
        return partitions.entrySet().stream().filter(entry -> plan.hasPartition(entry.getKey()))
            .map(Map.Entry::getValue).allMatch(state -> state.leader == state.replicas[0] && state.leaderEpoch == 0
                && state.isr.length == state.replicas.length);
    }

    boolean isUnfencedSince(int broker, long wallMs) {
        return unfencedMs.getOrDefault(broker, 0L) >= wallMs;
    }

    /** Whether the broker is in the ISR of every partition of which it has a replica. */
    boolean isInSync(int broker) {
        return partitions.entrySet().stream().filter(entry -> plan.hasPartition(entry.getKey()))
            .map(Map.Entry::getValue).allMatch(state -> has(state.isr, broker) || !has(state.replicas, broker));
    }

    private static boolean has(int[] brokers, int broker) {
        return Arrays.stream(brokers).anyMatch(id -> id == broker);
    }

    /** Takes the records that a majority of the voters hold, since any other may yet be cut off. */
    void poll() throws IOException {
        long now = System.currentTimeMillis();
        NavigableMap<Long, List<Segment.Entry>> copies = new TreeMap<>();
        for (Path directory : directories) {
            for (Path segment : Segment.list(directory)) {
                Segment.read(segment).stream().filter(entry -> entry.offset() >= next && !entry.isControl())
                    .forEach(entry -> copies.computeIfAbsent(entry.offset(), offset -> new ArrayList<>()).add(entry));
            }
        }
        for (List<Segment.Entry> held : copies.values()) {
            for (Segment.Entry entry : held) {
                long holders = held.stream().filter(other -> other.leaderEpoch() == entry.leaderEpoch()).count();
                if (holders > directories.size() / 2 && entry.offset() >= next) {
                    // One that had to wait for a majority counts from when it got one.
                    boolean waited = entry.timestamp() < polledMs - Replica.POLL_MS;
                    ByteBufferAccessor value = new ByteBufferAccessor(entry.value());
                    apply(waited ? polledMs : entry.timestamp(),
                        MetadataRecordSerde.INSTANCE.read(value, value.remaining()).message());
                    next = entry.offset() + 1;
                }
            }
        }
        polledMs = now;
    }

    private void apply(long time, ApiMessage message) {
        if (message instanceof TopicRecord topic) {
            topics.put(topic.topicId(), topic.name());
        } else if (message instanceof PartitionRecord created) {
            String name = topics.get(created.topicId()) + "/" + created.partitionId();
            partitions.put(name, new PartitionRegistration(created));
            note(time, name);
        } else if (message instanceof PartitionChangeRecord change) {
            String name = topics.get(change.topicId()) + "/" + change.partitionId();
            PartitionRegistration before = partitions.get(name);
            partitions.put(name, before.merge(change));
            String placement = placement(partitions.get(name));
            if (noting && !placement(before).equals(placement)) {
                journal.noteAt(time, Plan.CONTROLLER, "replicas", name, placement);
            }
            if (!describe(before).equals(describe(partitions.get(name)))) {
                note(time, name);
            }
        } else if (message instanceof BrokerRegistrationChangeRecord change && change.fenced() != 0 && noting) {
            unfencedMs.put(change.brokerId(), change.fenced() > 0 ? 0 : time);
            journal.noteAt(time, Plan.CONTROLLER, change.fenced() > 0 ? "fenced" : "unfenced", change.brokerId());
        }
    }

    private void note(long time, String name) {
        if (noting && plan.hasPartition(name)) {
            journal.noteAt(time, Plan.CONTROLLER, "partition", name, describe(partitions.get(name)));
        }
    }

    private static String describe(PartitionRegistration state) {
        return Journal.words(state.leader < 0 ? "-" : state.leader, state.leaderEpoch, set(state.isr), set(state.elr));
    }

    private static String placement(PartitionRegistration state) {
        return Journal.words(list(Arrays.stream(state.replicas)), set(state.addingReplicas),
            set(state.removingReplicas));
    }

    private static String set(int[] brokers) {
        return list(Arrays.stream(brokers).sorted());
    }

    private static String list(IntStream brokers) {
        List<String> ids = brokers.mapToObj(String::valueOf).toList();
        return ids.isEmpty() ? "-" : String.join(",", ids);
    }
}
