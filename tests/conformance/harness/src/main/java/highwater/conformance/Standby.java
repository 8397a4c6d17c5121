package highwater.conformance;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Usage: {@code Standby DIRECTORY}. Starts the cluster and the topics of the directory's plan.json, writes a hosts file
 * beside it, and prints the brokers' addresses. The cluster then idles until standard input closes.
 */
public final class Standby {
    private Standby() { }

    public static void main(String[] args) {
        Child.orDie(() -> serve(Path.of(args[0])));
        Child.exit(0);
    }

    private static void serve(Path directory) throws IOException, InterruptedException {
        Path planFile = directory.resolve("plan.json");
        Plan plan = Plan.read(planFile);
        Journal journal = new Journal();
        try (Network network = new Network(plan, journal);
            Disks disks = new Disks(directory, journal);
            Cluster cluster = new Cluster(plan, planFile, directory, network, disks, journal)) {
            cluster.boot();
            Operator operator = new Operator(() -> network.host(cluster.activeController()));
            for (Plan.Topic topic : plan.topics()) {
                operator.create(topic);
            }
            // A name that is no node's reaches the servers directly.
            Files.writeString(directory.resolve("hosts"), network.hostsFile("operator"));
            System.out.println(String.join(",", plan.bootstrap()));
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
