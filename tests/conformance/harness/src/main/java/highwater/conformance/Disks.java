package highwater.conformance;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;

/**
 * The servers' disks. In a plan that fills one, each broker has a small tmpfs, so that Kafka's writes really fail.
 * The director then runs in a mount namespace of its own, and no mount outlives it.
 */
final class Disks implements AutoCloseable {
    /** A write fails with ENOSPC, and a store into a mapped index with SIGBUS. */
    static final Pattern NO_SPACE = Pattern.compile("No space left on device|fault occurred in .*unsafe memory access");
    private static final String SIZE = "size=32m";
    private static final int CHUNK_BYTES = 64 * 1024;

    private final Path directory;
    private final Journal journal;
    private final List<Path> mounted = new ArrayList<>();

    Disks(Path directory, Journal journal) {
        this.directory = directory;
        this.journal = journal;
    }

    /** The server's one log directory. */
    Path data(String server) {
        return directory.resolve(server).resolve("data");
    }

    private Path ballast(String server) {
        return directory.resolve(server).resolve("ballast");
    }

    void mount(String broker) throws IOException {
        Path disk = Files.createDirectories(directory.resolve(broker));
        run("mount", "-t", "tmpfs", "-o", SIZE, "tmpfs", disk.toString());
        mounted.add(disk);
    }

    void fill(String broker) throws IOException {
        if (!mounted.contains(directory.resolve(broker))) {
            throw new IOException(broker + " has no disk of its own to fill");
        } else if (isFull(broker)) {
            return;
        }
        try (OutputStream out = Files.newOutputStream(ballast(broker))) {
            byte[] chunk = new byte[CHUNK_BYTES];
            while (true) {
                out.write(chunk);
            }
        } catch (IOException failure) {
            if (Files.getFileStore(ballast(broker)).getUsableSpace() > CHUNK_BYTES) {
                throw failure;
            }
        }
        journal.note(broker, "disk", "filled");
    }

    boolean isFull(String server) {
        return Files.exists(ballast(server));
    }

    void free(String broker) throws IOException {
        if (Files.deleteIfExists(ballast(broker))) {
            journal.note(broker, "disk", "freed");
        }
    }

    void wipe(String broker) throws IOException {
        Utils.delete(data(broker).toFile());
        free(broker);
    }

    private static void run(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("fill_disk needs a tmpfs, and " + command[0] + " failed: " + said.strip());
        }
    }

    @Override
    public void close() throws IOException {
        for (Path disk : mounted) {
            run("umount", disk.toString());
        }
    }
}
