package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A proxy on loopback that carries all of one cluster's traffic, with its delay and its faults.
 *
 * <p>Server {@code d} listens on 127.n.0.d. Every process gets a hosts file of its own, in which that server's name
 * is 127.n.s.d, so the address that a connection arrives on tells its source {@code s}.
 */
final class Network implements AutoCloseable {
    static final int PORT = 19092;
    static final int CONTROLLER_PORT = 19093;

    /** What a fault does to the traffic that it covers. */
    enum Effect { CUT, DROP_REPLIES, SLOW, POWERED_OFF }

    /** A fault between one node and its peers. */
    record Fault(Effect effect, String target, Set<String> peers, long byMicros) {
        boolean covers(Route route) {
            return target.equals(route.from()) && peers.contains(route.to())
                || target.equals(route.to()) && peers.contains(route.from());
        }

        boolean holds(Route route, boolean replies) {
            return covers(route) && switch (effect) {
                case CUT, POWERED_OFF -> true;
                case DROP_REPLIES -> replies && target.equals(route.to());
                case SLOW -> false;
            };
        }
    }

    private final List<String> nodes = new ArrayList<>();
    private final List<String> servers;
    private final List<String> programs;
    private final Set<String> dead = new HashSet<>();
    private final List<Route> routes = new ArrayList<>();
    private final List<Connection> connections = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Queue<Runnable> orders = new ConcurrentLinkedQueue<>();
    private final Selector selector = Selector.open();
    private final ServerSocketChannel claim = claimSubnet();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final int subnet;
    private long latencyMicros;
    private List<String> refused = List.of();
    private volatile boolean open = true;

    Network(Plan plan, Journal journal) throws IOException {
        servers = plan.servers();
        programs = plan.clients().stream().filter(node -> plan.library(node) != null).toList();
        nodes.addAll(servers);
        nodes.addAll(plan.clients());
        subnet = Byte.toUnsignedInt(claim.socket().getInetAddress().getAddress()[1]);
        for (String from : nodes) {
            for (String to : plan.brokerNodes()) {
                addRoute(from, to, PORT, journal);
            }
            for (String to : plan.voters()) {
                addRoute(from, to, CONTROLLER_PORT, journal);
            }
        }
        new Thread(this::run, "network").start();
    }

    private void addRoute(String from, String to, int port, Journal journal) throws IOException {
        routes.add(new Route(from, to, new InetSocketAddress(address(number(from), to), port),
            new InetSocketAddress(host(to), port), selector, journal));
    }

    /** Finds addresses that no other cluster on this machine uses. */
    private static ServerSocketChannel claimSubnet() throws IOException {
        for (int candidate = 100; candidate < 200; candidate++) {
            ServerSocketChannel claim = ServerSocketChannel.open();
            try {
                return claim.bind(new InetSocketAddress("127." + candidate + ".0.254", PORT));
            } catch (BindException taken) {
                claim.close();
            }
        }
        throw new BindException("port " + PORT + " is taken on 127.100.0.0 to 127.199.0.0, or these are not loopback");
    }

    private int number(String node) {
        return nodes.indexOf(node) + 1;
    }

    private String address(int source, String server) {
        return "127." + subnet + "." + source + "." + number(server);
    }

    /** Where the server itself listens, beyond any fault. */
    String host(String server) {
        return address(0, server);
    }

    String hostsFile(String node) {
        return servers.stream()
            .map(server -> address(number(node), server) + " " + server + "\n")
            .collect(Collectors.joining("", "127.0.0.1 localhost\n", ""));
    }

    Set<String> everyoneBut(String node) {
        return nodes.stream().filter(other -> !other.equals(node)).collect(Collectors.toSet());
    }

    void setLatency(long micros) {
        change(() -> latencyMicros = micros);
    }

    /** These nodes can answer, but can open no connection of their own. */
    void refuse(List<String> sources) {
        change(() -> refused = sources);
    }

    /**
     * The proxy accepts a connect to a dead server, and then resets it. Java asks for versions first, and so takes that
     * for a failed connect. Other libraries take it for a failed request, so their connects are really refused.
     */
    void setDead(String server, boolean isDead) {
        change(() -> {
            dead.remove(server);
            if (isDead) {
                dead.add(server);
            }
        });
    }

    void add(Fault fault) {
        change(() -> faults.add(fault));
    }

    void remove(Predicate<Fault> which) {
        change(() -> faults.removeIf(which));
    }

    /** Runs a change on the network's thread, and waits until it holds. */
    private void change(Runnable change) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        orders.add(() -> {
            change.run();
            applyFaults();
            done.complete(null);
        });
        selector.wakeup();
        CompletableFuture.anyOf(done, ended).join();
    }

    private void applyFaults() {
        try {
            for (Route route : routes) {
                boolean isShut = dead.contains(route.to()) && programs.contains(route.from());
                route.set(holds(route, true) ? Route.Door.UNANSWERED : isShut ? Route.Door.REFUSED : Route.Door.OPEN);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        for (Connection connection : connections) {
            Route route = connection.route();
            connection.condition(holds(route, false), holds(route, true), delayNanos(route));
        }
    }

    private boolean holds(Route route, boolean replies) {
        return faults.stream().anyMatch(fault -> fault.holds(route, replies));
    }

    private long delayNanos(Route route) {
        if (route.from().equals(route.to())) {
            return 0;
        }
        long added = faults.stream().filter(fault -> fault.covers(route)).mapToLong(Fault::byMicros).sum();
        return TimeUnit.MICROSECONDS.toNanos(latencyMicros + added);
    }

    private void run() {
        try (claim; selector) {
            while (open) {
                turn();
            }
            connections.forEach(Connection::close);
            for (Route route : routes) {
                route.close();
            }
            ended.complete(null);
        } catch (IOException | RuntimeException failure) {
            ended.completeExceptionally(failure);
        }
    }

    private void turn() throws IOException {
        long wait = TimeUnit.SECONDS.toNanos(1);
        for (Connection connection : connections) {
            wait = Math.min(wait, connection.deliver());
        }
        connections.removeIf(Connection::isClosed);
        selector.select(Math.max(1, Math.round(wait / 1e6)));
        List<SelectionKey> ready = List.copyOf(selector.selectedKeys());
        selector.selectedKeys().clear();
        for (SelectionKey key : ready) {
            if (key.attachment() instanceof Route route) {
                route.accept(delayNanos(route), refused.contains(route.from())).ifPresent(connections::add);
            } else if (key.isValid()) {
                ((Runnable) key.attachment()).run();
            }
        }
        for (Runnable order = orders.poll(); order != null; order = orders.poll()) {
            order.run();
        }
    }

    /** Throws if the proxy broke at any time, since the run then means nothing. */
    @Override
    public void close() {
        open = false;
        selector.wakeup();
        ended.join();
    }
}
