package highwater.conformance;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;

/** One run of one plan: brings the cluster to time zero, fires the events on time, and returns what was seen. */
final class Play {
    /** Booting is what takes processor time, so clusters take turns at it, and none plays meanwhile. */
    private static final Semaphore BOOTING = new Semaphore(1, true);
    private static final int SETTLE_MS = 1500;

    /** {@code lateMs} is the most that the harness fell behind its schedule. */
    record Run(long lateMs, List<String> timeline) { }

    /** Something that the run does. */
    private interface Action {
        void run() throws IOException, InterruptedException;
    }

    private record Step(long atMs, int order, Action action) { }

    private final Plan plan;
    private final Network network;
    private final Cluster cluster;
    private final Disks disks;
    private final Journal journal;
    private final Operator operator;
    private final MetadataLog metadata;
    private final Queue<Step> agenda =
        new PriorityQueue<>(Comparator.comparingLong(Step::atMs).thenComparingInt(Step::order));
    private final Map<String, Integer> partitionCounts = new HashMap<>();
    /** What the operator has yet to ask, for want of an active controller. */
    private final Queue<Action> requests = new ArrayDeque<>();
    private final Action polling = this::keepPolling;
    private int scheduled;
    private long zeroMs;

    private Play(Plan plan, Network network, Cluster cluster, Disks disks, Journal journal) {
        this.plan = plan;
        this.network = network;
        this.cluster = cluster;
        this.disks = disks;
        this.journal = journal;
        operator = new Operator(() -> network.host(cluster.activeController()));
        metadata = new MetadataLog(disks, plan, journal);
    }

    /** {@code awaitOthers} returns once every cluster that is to play beside this one has booted. */
    static Run run(Path planFile, Path directory, Runnable awaitOthers) throws IOException, InterruptedException {
        Plan plan = Plan.read(planFile);
        Journal journal = new Journal();
        try (Network network = new Network(plan, journal);
            Disks disks = new Disks(directory, journal);
            Cluster cluster = new Cluster(plan, planFile, directory, network, disks, journal)) {
            Play play = new Play(plan, network, cluster, disks, journal);
            BOOTING.acquire();
            try {
                play.prepare();
            } finally {
                BOOTING.release();
            }
            awaitOthers.run();
            return play.perform();
        }
    }

    private void prepare() throws IOException, InterruptedException {
        cluster.boot();
        requireFirstVoter();
        for (Plan.Topic topic : plan.topics()) {
            operator.create(topic);
            partitionCounts.put(topic.name(), topic.partitions());
        }
        List<Integer> everywhere = plan.brokers().stream().map(Plan.Broker::id).toList();
        List<List<Integer>> ledByEach = everywhere.stream().map(leader ->
            everywhere.stream().sorted(Comparator.comparing(id -> !id.equals(leader))).toList()).toList();
        operator.create(new Plan.Topic(ClientProcess.WARM_UP, everywhere.size(), ledByEach, Map.of()));
        cluster.warmClients();
        operator.delete(ClientProcess.WARM_UP);
        network.setLatency(plan.latencyUs());
    }

    private void requireFirstVoter() throws IOException {
        if (!plan.voters().get(0).equals(cluster.activeController())) {
            throw new IOException("the first controller is not the active one; the machine is too busy");
        }
    }

    private Run perform() throws IOException, InterruptedException {
        Thread.sleep(SETTLE_MS);
        requireFirstVoter();
        metadata.beginNoting();
        if (!metadata.isPristine()) {
            throw new IOException("a leader or an ISR changed before time zero; the machine is too busy");
        }
        plan.events().forEach(event -> schedule(event.atMs(), () -> fire(event)));
        plan.producers().forEach(client -> schedule(client.startMs(), () -> cluster.start(client.node(), zeroMs)));
        plan.consumers().forEach(client -> schedule(client.startMs(), () -> cluster.start(client.node(), zeroMs)));
        schedule(Replica.POLL_MS / 2, polling);
        schedule(plan.durationMs(), () -> { });
        zeroMs = System.currentTimeMillis() + 20;
        long lateMs = 0;
        long idleSinceMs = zeroMs;
        while (!agenda.isEmpty() && agenda.peek().atMs() <= plan.durationMs()) {
            Step step = agenda.remove();
            Thread.sleep(Math.max(0, zeroMs + step.atMs() - System.currentTimeMillis()));
            // A poll may wait for a kill to finish; an event may not.
            long dueMs = Math.max(zeroMs + step.atMs(), step.action() == polling ? idleSinceMs : 0);
            lateMs = Math.max(lateMs, System.currentTimeMillis() - dueMs);
            step.action().run();
            idleSinceMs = System.currentTimeMillis();
        }
        return new Run(lateMs, finish());
    }

    private void keepPolling() throws IOException, InterruptedException {
        cluster.pollLogs();
        metadata.poll();
        administer();
        cluster.startWaiting(zeroMs);
        schedule(System.currentTimeMillis() - zeroMs + Replica.POLL_MS, polling);
    }

    private void keepRolling(Roll roll) throws IOException, InterruptedException {
        if (roll.advance(zeroMs)) {
            schedule(System.currentTimeMillis() - zeroMs + Roll.POLL_MS, () -> keepRolling(roll));
        }
    }

    private void administer() throws IOException, InterruptedException {
        String active = cluster.activeController();
        while (active != null && !cluster.isPaused(active) && !requests.isEmpty()) {
            requests.remove().run();
        }
    }

    private List<String> finish() throws IOException, InterruptedException {
        for (String broker : plan.brokerNodes()) {
            cluster.probe(broker);
        }
        cluster.pollLogs();
        long endMs = System.currentTimeMillis();
        metadata.poll();
        for (int index = 0; index < partitionCounts.getOrDefault(Plan.OFFSETS_TOPIC, 0); index++) {
            String partition = Plan.OFFSETS_TOPIC + "/" + index;
            String leader = metadata.leader(partition);
            Replica fullest = plan.brokerNodes().stream().filter(broker -> leader == null || broker.equals(leader))
                .map(broker -> cluster.replica(broker, partition))
                .max(Comparator.comparingLong(Replica::highWatermark)).orElseThrow();
            OffsetsLog.noteCommits(fullest, plan, journal);
        }
        return journal.timeline(zeroMs, endMs);
    }

    private void schedule(long atMs, Action action) {
        agenda.add(new Step(atMs, scheduled++, action));
    }

    private List<String> resolve(List<String> targets) throws IOException {
        List<String> nodes = new ArrayList<>();
        for (String target : targets) {
            String node = target.equals(Plan.ACTIVE_CONTROLLER) ? cluster.activeController()
                : target.contains("/") ? metadata.leader(target) : target;
            if (node != null) {
                nodes.add(node);
            }
        }
        return nodes;
    }

    private void fire(Plan.Event event) throws IOException, InterruptedException {
        boolean everything = event.targets().isEmpty();
        List<String> nodes = everything && event.action().equals("start") ? cluster.down() : resolve(event.targets());
        journal.note("-", "event", event.source(), String.join(" ", nodes));
        if (event.action().equals("power_off")) {
            // Killing takes a while, and a rack goes dark all at once.
            nodes.forEach(cluster::silence);
        }
        List<Action> undo = new ArrayList<>();
        switch (event.action()) {
            case "heal" -> heal(fault -> everything || nodes.contains(fault.target()));
            case "set" -> {
                // A client's changes of pace are in its own plan.
                if (!event.config().isEmpty()) {
                    requests.add(() -> operator.set(event.topic(), event.config()));
                }
            }
            case "elect" ->
                requests.add(() -> operator.elect(event.topic(), partitionCounts.get(event.topic()), event.unclean()));
            case "add_partitions" -> requests.add(() -> operator.addPartitions(plan.topic(event.topic()),
                partitionCounts.put(event.topic(), event.to()), event.to()));
            case "reassign" -> requests.add(() -> operator.reassign(event.topic(), event.assignment()));
            case "roll" -> keepRolling(new Roll(event, cluster, metadata, journal));
            default -> {
                for (String node : nodes) {
                    undo.add(act(event, node, nodes));
                }
            }
        }
        administer();
        if (event.forMs() != null) {
            schedule(event.atMs() + event.forMs(), () -> journal.note("-", "undo", event.source(),
                String.join(" ", nodes)));
            undo.forEach(action -> schedule(event.atMs() + event.forMs(), action));
        }
    }

    /** Does the event to one of its nodes, and returns how to undo it. */
    private Action act(Plan.Event event, String node, List<String> nodes) throws IOException, InterruptedException {
        switch (event.action()) {
            case "cut", "drop_replies", "slow" -> {
                return breakLinks(event, node, nodes);
            }
            case "fill_disk" -> {
                disks.fill(node);
                return () -> {
                    disks.free(node);
                    cluster.start(node, zeroMs);
                };
            }
            case "send" -> {
                // The records are in the producer's own plan.
                return () -> { };
            }
            case "pause" -> {
                cluster.freeze(node, true);
                return () -> cluster.freeze(node, false);
            }
            case "resume" -> cluster.freeze(node, false);
            case "start" -> cluster.start(node, zeroMs);
            case "stop" -> cluster.stop(node);
            case "crash", "power_off", "wipe" -> cluster.kill(node, event.action());
            case "poison" -> cluster.order(node, "poison");
            default -> throw new IOException("the harness cannot play '" + event.action() + "'");
        }
        return () -> cluster.start(node, zeroMs);
    }

    private Action breakLinks(Plan.Event event, String node, List<String> nodes) throws IOException {
        Set<String> peers = new TreeSet<>(event.peers().isEmpty() ? network.everyoneBut(node) : resolve(event.peers()));
        // A rack that is cut off stays connected within itself.
        peers.removeAll(nodes);
        var effect = Network.Effect.valueOf(event.action().toUpperCase(Locale.ROOT));
        Network.Fault fault = new Network.Fault(effect, node, peers, event.byUs());
        network.add(fault);
        journal.note(node, "broken", event.action(), event.byUs(), String.join(" ", peers));
        return () -> heal(other -> other == fault);
    }

    private void heal(Predicate<Network.Fault> which) {
        network.remove(fault -> {
            boolean ends = fault.effect() != Network.Effect.POWERED_OFF && which.test(fault);
            if (ends) {
                journal.note(fault.target(), "healed", String.join(" ", fault.peers()));
            }
            return ends;
        });
    }
}
