package highwater.conformance;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A scenario as the Rust side resolves it. Nodes are named {@code ctl}, {@code v1}, {@code b1}, {@code p0} and
 * {@code c0}; settings are only those that the scenario states, so that Kafka supplies its own defaults.
 * {@code voters} are the processes that run a controller. A client's {@code library} is null for Java.
 */
record Plan(long durationMs, long latencyUs, long writebackMs, List<String> features, List<Broker> brokers,
    List<String> voters, Map<String, String> config, List<Topic> topics, List<Producer> producers,
    List<Consumer> consumers, List<Event> events) {

    static final String CONTROLLER = "ctl";
    static final String ACTIVE_CONTROLLER = "active";
    static final String OFFSETS_TOPIC = "__consumer_offsets";
    static final String TRANSACTIONS_TOPIC = "__transaction_state";
    static final ObjectMapper JSON =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    Plan {
        voters = Objects.requireNonNullElse(voters, List.of(CONTROLLER));
    }

    /** {@code rack} may be null. */
    record Broker(int id, String rack) {
        String node() {
            return "b" + id;
        }
    }

    /** {@code assignment} covers the partitions that are added later too. */
    record Topic(String name, int partitions, List<List<Integer>> assignment, Map<String, String> config) { }

    /** One of a producer's records. {@code key} may be null. */
    record Due(long atMs, String key, boolean tombstone) { }

    /** Sends {@code rateRecords} every {@code ratePerUs}, unless it has {@code records}, which lists each. */
    record Producer(String node, String topic, long startMs, long rateRecords, long ratePerUs, int count, int keys,
        List<Due> records, int recordBytes, long timestampAgeMs, int transactionRecords, boolean resend,
        String library, Map<String, String> config) {
        Due due(int index) {
            return records != null ? records.get(index) : new Due(startMs + index * ratePerUs / rateRecords / 1000,
                keys == 0 ? null : "key-" + index % keys, false);
        }
    }

    /** The handler's time from some moment on. */
    record Pace(long fromMs, long processingUs) { }

    /** {@code paces} and {@code output} may be null. */
    record Consumer(String node, List<String> topics, long startMs, long processingUs, List<Pace> paces,
        String commit, int threads, String onError, String output, Map<String, String> outputConfig,
        String library, Map<String, String> config) {
        long processingUsAt(long atMs) {
            return Stream.ofNullable(paces).flatMap(List::stream).filter(pace -> pace.fromMs() <= atMs)
                .map(Pace::processingUs).reduce(processingUs, (earlier, later) -> later);
        }
    }

    /** How a roll treats each broker. */
    record Rolling(boolean inSync, long gapMs, long downMs, boolean wipe) { }

    /**
     * A target is a node, or whichever node has a role at that moment: {@code active} for the active controller,
     * or a partition such as {@code orders/0} for its leader.
     */
    record Event(long atMs, int source, String action, List<String> targets, List<String> peers, Long forMs,
        long byUs, String topic, int to, boolean unclean, Map<String, String> config, Rolling roll,
        List<List<Integer>> assignment) { }

    static Plan read(Path file) throws IOException {
        return JSON.readValue(file.toFile(), Plan.class);
    }

    static boolean isServer(String node) {
        return !node.matches("[pc]\\d+");
    }

    static boolean isInternal(String partition) {
        return partition.startsWith("__");
    }

    List<String> brokerNodes() {
        return brokers.stream().map(Broker::node).toList();
    }

    List<String> servers() {
        return Stream.concat(voters.stream(), brokerNodes().stream()).distinct().toList();
    }

    boolean hasQuorum() {
        return !voters.contains(CONTROLLER);
    }

    boolean has(String action) {
        return events.stream().anyMatch(event -> event.action().equals(action));
    }

    List<String> clients() {
        return Stream.concat(producers.stream().map(Producer::node), consumers.stream().map(Consumer::node)).toList();
    }

    String library(String client) {
        int index = Integer.parseInt(client.substring(1));
        return client.startsWith("p") ? producers.get(index).library() : consumers.get(index).library();
    }

    long users(String library) {
        return clients().stream().map(this::library).filter(library::equals).count();
    }

    List<String> bootstrap() {
        return brokerNodes().stream().map(node -> node + ":" + Network.PORT).toList();
    }

    Topic topic(String name) {
        return topics.stream().filter(topic -> topic.name().equals(name)).findFirst().orElseThrow();
    }

    boolean hasPartition(String partition) {
        return topics.stream().anyMatch(topic -> partition.startsWith(topic.name() + "/"));
    }

    /** At most how many times a server, or a client, is started again. */
    int restarts(boolean ofServers) {
        long starts = events.stream().filter(event -> event.action().equals("start")).count();
        long restarts = 0;
        for (Event event : events) {
            long undone = event.forMs() == null ? 0 : 1;
            long each = switch (event.action()) {
                case "stop", "crash", "power_off", "wipe", "poison" -> Math.min(1, starts + undone);
                case "roll" -> 1;
                // The broker halts again after every start.
                case "fill_disk" -> starts + undone;
                default -> 0;
            };
            restarts += each * event.targets().stream().filter(target -> isServer(target) == ofServers).count();
        }
        return (int) restarts;
    }
}
