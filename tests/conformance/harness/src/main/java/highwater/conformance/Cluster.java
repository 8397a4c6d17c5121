package highwater.conformance;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.utils.Utils;

/** The processes of one run, their disks and their warm spares. It starts, freezes and ends them. */
final class Cluster implements AutoCloseable {
    private static final int CONTROLLER_ID = 1000;

    private final Plan plan;
    private final Path planFile;
    private final Path directory;
    private final Network network;
    private final Journal journal;
    private final List<Jvm> spawned = new ArrayList<>();
    private final Deque<Jvm> serverSpares = new ArrayDeque<>();
    private final Deque<Jvm> clientSpares = new ArrayDeque<>();
    private final Map<String, Jvm> running = new ConcurrentHashMap<>();
    private final Map<String, Integer> lives = new HashMap<>();
    private final Set<String> paused = new HashSet<>();
    private final Set<String> stopping = new HashSet<>();
    private final Set<String> waiting = new HashSet<>();
    private final Map<String, Map<String, Replica>> replicas = new HashMap<>();
    private final List<String> poisoned = new CopyOnWriteArrayList<>();
    private final List<Exception> failures = new CopyOnWriteArrayList<>();

    Cluster(Plan plan, Path planFile, Path directory, Network network, Journal journal) {
        this.plan = plan;
        this.planFile = planFile;
        this.directory = directory;
        this.network = network;
        this.journal = journal;
        plan.servers().forEach(server -> replicas.put(server, new ConcurrentHashMap<>()));
    }

    Path data(String server) {
        return directory.resolve(server);
    }

    /** Starts the servers, and returns once each is serving. */
    void boot() throws IOException, InterruptedException {
        for (int i = 0; i < plan.servers().size() + plan.restarts(true); i++) {
            serverSpares.add(spawn(ServerProcess.class));
        }
        for (Jvm spare : serverSpares) {
            spare.await("warm");
        }
        List<Jvm> servers = new ArrayList<>();
        for (String server : plan.servers()) {
            servers.add(launch(server, 0));
        }
        for (Jvm server : servers) {
            server.await("up");
        }
    }

    /** Has every client JVM use the cluster once, so that neither end runs its code cold at time zero. */
    void warmClients() throws IOException, InterruptedException {
        for (int i = 0; i < plan.clients().size() + plan.restarts(false); i++) {
            Jvm client = spawn(ClientProcess.class);
            String node = plan.clients().get(i < plan.clients().size() ? i : plan.clients().size() - 1);
            client.useHosts(network.hostsFile(node));
            client.order("warm", planFile);
            clientSpares.add(client);
        }
        for (Jvm client : clientSpares) {
            client.await("warm");
        }
    }

    private Jvm spawn(Class<?> main) throws IOException {
        Jvm jvm = new Jvm(main, directory.resolve("jvm" + spawned.size()));
        spawned.add(jvm);
        return jvm;
    }

    /** A node that is still stopping is started once it has ended, by {@link #startWaiting}. */
    void start(String node, long zeroMs) throws IOException {
        if (running.containsKey(node)) {
            if (stopping.contains(node)) {
                waiting.add(node);
            }
        } else {
            stopping.remove(node);
            waiting.remove(node);
            network.remove(fault -> fault.effect() == Network.Effect.POWERED_OFF && fault.target().equals(node));
            journal.note(node, "started");
            launch(node, zeroMs);
        }
    }

    void startWaiting(long zeroMs) throws IOException {
        for (String node : List.copyOf(waiting)) {
            start(node, zeroMs);
        }
    }

    private Jvm launch(String node, long zeroMs) throws IOException {
        Jvm jvm = (Plan.isServer(node) ? serverSpares : clientSpares).remove();
        int life = lives.merge(node, 1, Integer::sum);
        jvm.become(network.hostsFile(node), directory.resolve(node + "." + life + ".log"),
            (time, text) -> onReport(node, time, text));
        running.put(node, jvm);
        jvm.ended().thenAccept(code -> onExit(node, jvm, code));
        if (Plan.isServer(node)) {
            jvm.order("start", writeSettings(node), String.join(" ", plan.features()));
        } else {
            poisoned.forEach(record -> jvm.order("poison", record));
            jvm.order("start", node, zeroMs, life, Outbox.handOver(journal.saidBy(node)));
        }
        return jvm;
    }

    private Path writeSettings(String server) throws IOException {
        Properties settings = new Properties();
        settings.putAll(Map.of("controller.listener.names", "CONTROLLER", "log.dirs", data(server).toString(),
            "controller.quorum.voters", CONTROLLER_ID + "@" + Plan.CONTROLLER + ":" + Network.PORT,
            "num.network.threads", "1", "num.io.threads", "3", "background.threads", "3",
            "group.coordinator.threads", "1", "log.cleaner.dedupe.buffer.size", "2097152"));
        String listener = "://" + network.listener(server).getHostString() + ":" + Network.PORT;
        if (server.equals(Plan.CONTROLLER)) {
            settings.putAll(Map.of("process.roles", "controller", "node.id", String.valueOf(CONTROLLER_ID),
                "listeners", "CONTROLLER" + listener,
                "advertised.listeners", "CONTROLLER://" + server + ":" + Network.PORT));
        } else {
            Plan.Broker broker = plan.brokers().get(plan.brokerNodes().indexOf(server));
            settings.putAll(Map.of("process.roles", "broker", "node.id", String.valueOf(broker.id()),
                "listeners", "PLAINTEXT" + listener,
                "advertised.listeners", "PLAINTEXT://" + server + ":" + Network.PORT));
            if (broker.rack() != null) {
                settings.put("broker.rack", broker.rack());
            }
        }
        settings.putAll(plan.config());
        Path file = directory.resolve(server + ".properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            settings.store(out, null);
        }
        return file;
    }

    private void onReport(String node, long time, String text) {
        String[] words = text.split(" ");
        try {
            if (words[0].equals("poisoned")) {
                poisoned.add(words[1]);
                plan.consumers().forEach(consumer -> order(consumer.node(), "poison", words[1]));
            } else if (!words[0].equals("state")) {
                journal.noteAt(time, node, text);
            } else if (plan.hasPartition(words[1])) {
                replica(node, words[1]).onState(Long.parseLong(words[2]), Long.parseLong(words[3]),
                    Long.parseLong(words[4]), Long.parseLong(words[5]));
            }
        } catch (IOException | RuntimeException failure) {
            failures.add(failure);
        }
    }

    /** A process that is not running any more was killed, and its killer has noted that. */
    private void onExit(String node, Jvm jvm, int code) {
        if (running.remove(node, jvm)) {
            if (code == Child.BROKEN || Plan.isServer(node) && code != 0) {
                failures.add(new IOException(node + " died by itself; see " + jvm.log()));
            }
            noteDown(node, System.currentTimeMillis(), code == 0 ? "stop" : "crash");
        }
    }

    private void noteDown(String node, long time, String how) {
        journal.noteAt(time, node, "down", how);
        replicas.getOrDefault(node, Map.of()).values().forEach(Replica::onDown);
    }

    Replica replica(String broker, String partition) {
        return replicas.get(broker)
            .computeIfAbsent(partition, name -> new Replica(broker, name, data(broker), journal));
    }

    void order(String node, Object... words) {
        Jvm jvm = running.get(node);
        if (jvm != null) {
            jvm.order(words);
        }
    }

    void stop(String node) {
        if (running.containsKey(node)) {
            journal.note(node, "stopping");
            stopping.add(node);
            order(node, "stop");
        }
    }

    /** The first half of losing power: nothing more leaves the host, not even a reset. */
    void silence(String node) {
        network.add(new Network.Fault(Network.Effect.POWERED_OFF, node, network.everyoneBut(node), 0));
    }

    /** {@code how} is crash, wipe, or power_off of a host that has been silenced. */
    void kill(String node, String how) throws IOException, InterruptedException {
        if (how.equals("power_off")) {
            probe(node);
        }
        waiting.remove(node);
        Jvm jvm = running.remove(node);
        if (jvm != null) {
            jvm.kill();
            jvm.ended().join();
            paused.remove(node);
            pollLogs();
            noteDown(node, System.currentTimeMillis(), how);
        }
        for (Replica replica : replicas.getOrDefault(node, Map.of()).values()) {
            if (how.equals("power_off")) {
                replica.loseUnsynced(System.currentTimeMillis() - plan.writebackMs());
            } else if (how.equals("wipe")) {
                replica.onWiped();
            }
        }
        if (how.equals("wipe") && plan.brokerNodes().contains(node)) {
            Utils.delete(data(node).toFile());
        }
    }

    void freeze(String node, boolean frozen) throws IOException, InterruptedException {
        Jvm jvm = running.get(node);
        if (jvm != null && (frozen ? paused.add(node) : paused.remove(node))) {
            journal.note(node, frozen ? "paused" : "resumed");
            jvm.signal(frozen ? "STOP" : "CONT");
        }
    }

    /** Gets a broker's offsets as they are this moment, if it can answer. */
    void probe(String node) throws IOException, InterruptedException {
        Jvm jvm = running.get(node);
        if (jvm != null && Plan.isServer(node) && !paused.contains(node)) {
            jvm.order("probe");
            jvm.await("probed");
        }
    }

    void pollLogs() throws IOException {
        for (Map<String, Replica> ofBroker : replicas.values()) {
            for (Replica replica : ofBroker.values()) {
                replica.poll(System.currentTimeMillis(), "diverged");
            }
        }
    }

    /** The nodes that ran once, and do not now. */
    List<String> down() {
        return lives.keySet().stream().filter(node -> !running.containsKey(node)).sorted().toList();
    }

    /** Kills everything, and throws if a process or a watcher broke during the run. */
    @Override
    public void close() throws IOException {
        running.clear();
        spawned.forEach(Jvm::kill);
        spawned.forEach(jvm -> jvm.ended().join());
        if (!failures.isEmpty()) {
            throw new IOException(failures.get(0));
        }
    }
}
