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
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The processes of one run, their logs and their warm spares. It starts, freezes and ends them. */
final class Cluster implements AutoCloseable {
    private static final int CONTROLLER_ID = 1000;
    private static final Pattern ELECTED = Pattern.compile("transition to Leader");

    private final Plan plan;
    private final Path planFile;
    private final Path directory;
    private final Network network;
    private final Disks disks;
    private final Journal journal;
    private final List<Subprocess> spawned = new ArrayList<>();
    private final Deque<Subprocess> serverSpares = new ArrayDeque<>();
    /** By library, which is null for Java. */
    private final Map<String, Deque<Subprocess>> clientSpares = new HashMap<>();
    private final Map<String, Subprocess> running = new ConcurrentHashMap<>();
    private final Map<String, Integer> lives = new HashMap<>();
    private final Map<String, String> ends = new ConcurrentHashMap<>();
    private final Set<String> paused = new HashSet<>();
    private final Set<String> stopping = new HashSet<>();
    private final Set<String> waiting = new HashSet<>();
    private final Map<String, Map<String, Replica>> replicas = new HashMap<>();
    private final List<String> poisoned = new CopyOnWriteArrayList<>();
    private final List<Exception> failures = new CopyOnWriteArrayList<>();
    /** The voters that take themselves for the active controller, the latest last. */
    private final List<String> claimants = new CopyOnWriteArrayList<>();

    Cluster(Plan plan, Path planFile, Path directory, Network network, Disks disks, Journal journal) {
        this.plan = plan;
        this.planFile = planFile;
        this.directory = directory;
        this.network = network;
        this.disks = disks;
        this.journal = journal;
        plan.servers().forEach(server -> replicas.put(server, new ConcurrentHashMap<>()));
    }

    /** Starts the servers, and returns once each is serving. */
    void boot() throws IOException, InterruptedException {
        for (int i = 0; i < plan.servers().size() + plan.restarts(true); i++) {
            serverSpares.add(spawn(ServerProcess.class));
        }
        for (Subprocess spare : serverSpares) {
            spare.await("warm");
        }
        for (String broker : plan.has("fill_disk") ? plan.brokerNodes() : List.<String>of()) {
            disks.mount(broker);
        }
        // The first voter wins the first election, because no other can ask for votes.
        network.refuse(plan.voters().subList(1, plan.voters().size()));
        List<Subprocess> servers = new ArrayList<>();
        for (String server : plan.servers()) {
            servers.add(launch(server, 0));
        }
        servers.get(0).awaitLog(ELECTED);
        network.refuse(List.of());
        for (Subprocess server : servers) {
            server.await("up");
        }
    }

    /**
     * Has every client JVM use the cluster once, so that neither end runs its code cold at time zero. There is always
     * one, for the brokers' sake. Another library's program only loads.
     */
    void warmClients() throws IOException, InterruptedException {
        List<String> inJava = plan.clients().stream().filter(node -> plan.library(node) == null).toList();
        for (int i = 0; i < (inJava.isEmpty() ? 1 : inJava.size() + plan.restarts(false)); i++) {
            Subprocess client = spawn(ClientProcess.class);
            client.useHosts(network.hostsFile(plan.clients().get(Math.min(i, plan.clients().size() - 1))));
            client.order("warm", planFile);
            clientSpares(null).add(client);
        }
        for (String node : plan.clients()) {
            String library = plan.library(node);
            while (library != null && clientSpares(library).size() < plan.users(library) + plan.restarts(false)) {
                clientSpares(library).add(keep(Subprocess.program(Library.command(library), nextStem())));
            }
        }
        for (Subprocess client : clientSpares.values().stream().flatMap(Deque::stream).toList()) {
            client.await("warm");
        }
    }

    private Deque<Subprocess> clientSpares(String library) {
        return clientSpares.computeIfAbsent(library, name -> new ArrayDeque<>());
    }

    private Subprocess spawn(Class<?> main) throws IOException {
        return keep(Subprocess.jvm(main, nextStem()));
    }

    private Path nextStem() {
        return directory.resolve("process" + spawned.size());
    }

    private Subprocess keep(Subprocess process) {
        spawned.add(process);
        return process;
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
            network.setDead(node, false);
            journal.note(node, "started");
            launch(node, zeroMs);
        }
    }

    void startWaiting(long zeroMs) throws IOException {
        for (String node : List.copyOf(waiting)) {
            start(node, zeroMs);
        }
    }

    private Subprocess launch(String node, long zeroMs) throws IOException {
        Subprocess process = (Plan.isServer(node) ? serverSpares : clientSpares(plan.library(node))).remove();
        int life = lives.merge(node, 1, Integer::sum);
        process.become(network.hostsFile(node), directory.resolve(node + "." + life + ".log"),
            (time, text) -> onReport(node, time, text));
        running.put(node, process);
        process.ended().thenAccept(code -> onExit(node, process, code));
        if (Plan.isServer(node)) {
            process.order("start", writeSettings(node), String.join(" ", plan.features()));
        } else if (plan.library(node) != null) {
            process.order(Library.job(plan, node, zeroMs, life == 1 ? 0 : System.currentTimeMillis() - zeroMs));
        } else {
            poisoned.forEach(record -> process.order("poison", record));
            process.order("start", node, zeroMs, life, Outbox.handOver(journal.saidBy(node)));
        }
        return process;
    }

    private int nodeId(String server) {
        return plan.brokerNodes().contains(server) ? Integer.parseInt(server.substring(1))
            : CONTROLLER_ID + plan.voters().indexOf(server);
    }

    private Path writeSettings(String server) throws IOException {
        List<String> roles = new ArrayList<>();
        List<String> listeners = new ArrayList<>();
        Properties settings = new Properties();
        if (plan.brokerNodes().contains(server)) {
            roles.add("broker");
            listeners.add("PLAINTEXT://%1$s:" + Network.PORT);
            String rack = plan.brokers().get(plan.brokerNodes().indexOf(server)).rack();
            if (rack != null) {
                settings.put("broker.rack", rack);
            }
        }
        if (plan.voters().contains(server)) {
            roles.add("controller");
            listeners.add("CONTROLLER://%1$s:" + Network.CONTROLLER_PORT);
        }
        settings.putAll(Map.of("process.roles", String.join(",", roles), "node.id", String.valueOf(nodeId(server)),
            "listeners", String.join(",", listeners).formatted(network.host(server)),
            "advertised.listeners", String.join(",", listeners).formatted(server),
            "controller.listener.names", "CONTROLLER", "log.dirs", disks.data(server).toString(),
            "controller.quorum.voters", plan.voters().stream()
                .map(voter -> nodeId(voter) + "@" + voter + ":" + Network.CONTROLLER_PORT)
                .collect(Collectors.joining(","))));
        settings.putAll(Map.of("num.network.threads", "1", "num.io.threads", "3", "background.threads", "3",
            "group.coordinator.threads", "1", "log.cleaner.dedupe.buffer.size", "2097152"));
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
            } else if (words[0].equals("controller")) {
                claimants.remove(node);
                if (words[1].equals("active")) {
                    claimants.add(node);
                }
                if (plan.hasQuorum()) {
                    journal.noteAt(time, node, text);
                }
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
    private void onExit(String node, Subprocess process, int code) {
        running.computeIfPresent(node, (name, current) -> {
            if (current != process) {
                return current;
            } else if (code != 0 && disks.isFull(node) && process.hasLogged(Disks.NO_SPACE)) {
                journal.note(node, "exiting", "disk_full");
            } else if (code == Child.BROKEN || Plan.isServer(node) && code != 0) {
                failures.add(new IOException(node + " died by itself; see " + process.log()));
            }
            noteDown(node, System.currentTimeMillis(), code == 0 ? "stop" : "crash");
            return null;
        });
    }

    boolean isRunning(String node) {
        return running.containsKey(node);
    }

    /** How a node that has been down last went down. */
    String lastEnd(String node) {
        return ends.get(node);
    }

    /** Null if no voter is active. */
    String activeController() {
        return claimants.stream().reduce(null, (earlier, later) -> later);
    }

    boolean isPaused(String node) {
        return paused.contains(node);
    }

    private void noteDown(String node, long time, String how) {
        journal.noteAt(time, node, "down", how);
        ends.put(node, how);
        network.setDead(node, true);
        claimants.remove(node);
        replicas.getOrDefault(node, Map.of()).values().forEach(Replica::onDown);
    }

    Replica replica(String broker, String partition) {
        return replicas.get(broker)
            .computeIfAbsent(partition, name -> new Replica(broker, name, disks.data(broker), journal));
    }

    void order(String node, Object... words) {
        Subprocess process = running.get(node);
        if (process != null) {
            process.order(words);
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
        Subprocess process = running.remove(node);
        if (process != null) {
            process.kill();
            process.ended().join();
            paused.remove(node);
            pollLogs();
            noteDown(node, System.currentTimeMillis(), how);
        } else if (how.equals("wipe") && lives.containsKey(node)) {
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
            disks.wipe(node);
        }
    }

    void freeze(String node, boolean frozen) throws IOException, InterruptedException {
        Subprocess process = running.get(node);
        if (process != null && (frozen ? paused.add(node) : paused.remove(node))) {
            journal.note(node, frozen ? "paused" : "resumed");
            process.signal(frozen ? "STOP" : "CONT");
        }
    }

    /** Gets a broker's offsets as they are this moment, if it can answer. */
    void probe(String node) throws IOException, InterruptedException {
        Subprocess process = running.get(node);
        if (process != null && Plan.isServer(node) && !paused.contains(node)) {
            process.order("probe");
            process.awaitUnlessEnded("probed");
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
        spawned.forEach(Subprocess::kill);
        spawned.forEach(process -> process.ended().join());
        if (!failures.isEmpty()) {
            throw new IOException(failures.get(0));
        }
    }
}
