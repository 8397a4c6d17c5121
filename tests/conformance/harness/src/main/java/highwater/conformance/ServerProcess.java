package highwater.conformance;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import scala.Option;

/** Runs an unmodified Kafka broker or controller, and reports what is kept only in its memory. */
public final class ServerProcess {
    private static final String CLUSTER_ID = "aGlnaHdhdGVyLWNsdXN0ZQ";
    private static final int CLAIM_POLL_MS = 10;

    private final Map<String, String> reported = new HashMap<>();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private volatile BrokerServer broker;

    private ServerProcess() { }

    public static void main(String[] args) throws IOException {
        System.setErr(Stopwatch.watching(System.err));
        // A spare does this much while it waits.
        KafkaConfig.configDef();
        ApiKeys.values();
        Child.answer("warm");
        Child.serve(new ServerProcess()::obey);
    }

    private void obey(String[] order) {
        switch (order[0]) {
            case "start" -> Child.inBackground(() -> run(order[1], Arrays.asList(order).subList(2, order.length)));
            case "stop" -> stopping.countDown();
            case "probe" -> {
                probe();
                Child.answer("probed");
            }
            default -> throw new IllegalArgumentException(order[0]);
        }
    }

    private void run(String file, List<String> features) throws Exception {
        Properties settings = Utils.loadProps(file);
        if (!Files.exists(Path.of(settings.getProperty("log.dirs"), "meta.properties"))) {
            List<String> format = new ArrayList<>(List.of("format", "-t", CLUSTER_ID, "-c", file));
            features.forEach(feature -> format.addAll(List.of("--feature", feature)));
            StorageTool.execute(format.toArray(String[]::new), System.err);
        }
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        if (role(server, "controller") instanceof ControllerServer controller) {
            Child.inBackground(() -> watch(controller));
        }
        server.startup();
        if (role(server, "broker") instanceof BrokerServer started) {
            broker = started;
            Child.inBackground(this::keepProbing);
        }
        Child.answer("up");
        stopping.await();
        // What Kafka's own handler for SIGTERM does.
        server.shutdown();
        server.awaitShutdown();
        Child.exit(0);
    }

    /** Null if the server does not have the role. */
    private static Object role(KafkaRaftServer server, String name) throws ReflectiveOperationException {
        Field field = KafkaRaftServer.class.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(server) instanceof Option<?> role && role.isDefined() ? role.get() : null;
    }

    private static void watch(ControllerServer server) throws InterruptedException {
        boolean active = false;
        while (true) {
            if (active != (server.controller() != null && server.controller().isActive())) {
                active = !active;
                Child.report("controller", active ? "active" : "standby");
            }
            Thread.sleep(CLAIM_POLL_MS);
        }
    }

    private void keepProbing() throws InterruptedException {
        while (true) {
            probe();
            Thread.sleep(Replica.POLL_MS);
        }
    }

    private synchronized void probe() {
        if (broker == null) {
            return;
        }
        for (var logs = broker.logManager().allLogs().iterator(); logs.hasNext();) {
            var log = logs.next();
            var partition = broker.replicaManager().onlinePartition(log.topicPartition());
            int epoch = partition.isDefined() && partition.get().isLeader() ? partition.get().getLeaderEpoch() : -1;
            String state = Journal.words(epoch, epoch < 0 ? 0 : log.highWatermark(), log.logStartOffset(),
                log.recoveryPoint());
            String name = Child.name(log.topicPartition());
            if (!state.equals(reported.put(name, state))) {
                Child.report("state", name, state);
            }
        }
    }
}
