package highwater.conformance;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A rolling restart under way. It sees what an operator would: the processes, and the controller's metadata.
 * It never starts a broker that something else has taken down.
 */
final class Roll {
    static final int POLL_MS = 20;

    private enum Phase { RESTING, ABSENT, STOPPING, DOWN, STARTING }

    private final Plan.Event event;
    private final Cluster cluster;
    private final MetadataLog metadata;
    private final Journal journal;
    private final Deque<String> brokers;
    private Phase phase = Phase.RESTING;
    private long notBeforeMs;
    private long stoppedMs;

    Roll(Plan.Event event, Cluster cluster, MetadataLog metadata, Journal journal) {
        this.event = event;
        this.cluster = cluster;
        this.metadata = metadata;
        this.journal = journal;
        brokers = new ArrayDeque<>(event.targets());
    }

    /** Takes the next step if it is due. False once the last broker is ready. */
    boolean advance(long zeroMs) throws IOException, InterruptedException {
        long now = System.currentTimeMillis();
        String broker = brokers.element();
        int id = Integer.parseInt(broker.substring(1));
        if (now < notBeforeMs) {
            return true;
        } else if (phase == Phase.RESTING) {
            journal.note("-", "roll", event.source(), id);
            phase = Phase.ABSENT;
        } else if (phase == Phase.ABSENT && cluster.isRunning(broker) && !cluster.isPaused(broker)) {
            cluster.stop(broker);
            stoppedMs = now;
            phase = Phase.STOPPING;
        } else if (phase == Phase.STOPPING && !cluster.isRunning(broker)) {
            if (event.roll().wipe() && cluster.lastEnd(broker).equals("stop")) {
                cluster.kill(broker, "wipe");
            }
            notBeforeMs = now + event.roll().downMs();
            phase = Phase.DOWN;
        } else if (phase == Phase.DOWN) {
            if (cluster.lastEnd(broker).equals(event.roll().wipe() ? "wipe" : "stop")) {
                cluster.start(broker, zeroMs);
            }
            phase = Phase.STARTING;
        } else if (phase == Phase.STARTING && isReady(id)) {
            brokers.remove();
            notBeforeMs = now + event.roll().gapMs();
            phase = Phase.RESTING;
        }
        if (brokers.isEmpty()) {
            journal.note("-", "roll", event.source());
        }
        return !brokers.isEmpty();
    }

    private boolean isReady(int id) throws IOException {
        metadata.poll();
        return metadata.isUnfencedSince(id, stoppedMs) && (!event.roll().inSync() || metadata.isInSync(id));
    }
}
