package highwater.conformance;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** A child process, which takes orders on standard input and reports on standard output. See {@link Child}. */
final class Subprocess {
    private static final int PATIENCE_SECONDS = 120;

    private final Process process;
    private final PrintWriter orders;
    private final Path hosts;
    private final Path log;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private volatile BiConsumer<Long, String> listener = (time, text) -> { };

    /** The kernel kills the child, even a frozen one, when the calling thread ends. */
    private Subprocess(Path stem, List<String> launcher, List<String> program) throws IOException {
        hosts = Files.writeString(hostsOf(stem), "");
        log = Path.of(stem + ".log");
        List<String> command = new ArrayList<>(launcher);
        command.addAll(List.of("setpriv", "--pdeathsig", "KILL"));
        command.addAll(program);
        process = new ProcessBuilder(command).redirectError(log.toFile()).start();
        orders = new PrintWriter(process.outputWriter(), true);
        new Thread(this::listen, "listener").start();
    }

    static Subprocess jvm(Class<?> main, Path stem) throws IOException {
        return new Subprocess(stem, List.of(), List.of(java(),
            "-Xmx256m", "-Xms64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xlog:disable",
            "-Djava.net.preferIPv4Stack=true", "-Djdk.net.hosts.file=" + hostsOf(stem), "-Dsun.net.inetaddr.ttl=0",
            "-Dorg.slf4j.simpleLogger.showDateTime=true", "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "-Dorg.slf4j.simpleLogger.showShortLogName=true", "-Dorg.slf4j.simpleLogger.showThreadName=false",
            ClassArchive.option(stem), "-cp", System.getProperty("java.class.path"), main.getName()));
    }

    /** Only a JVM can be told of a hosts file, so any other program sees its own in a mount namespace. */
    static Subprocess program(List<String> command, Path stem) throws IOException {
        return new Subprocess(stem, List.of("unshare", "--map-root-user", "--mount", "sh", "-c",
            "mount --bind \"$0\" /etc/hosts && exec \"$@\"", hostsOf(stem).toString()), command);
    }

    private static Path hostsOf(Path stem) {
        return Path.of(stem + ".hosts");
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private void listen() {
        try {
            process.inputReader().lines().map(line -> line.split(" ", 2)).forEach(parts -> {
                if (parts[0].equals(Child.ANSWER)) {
                    answers.add(parts[1]);
                } else {
                    listener.accept(Long.valueOf(parts[0]), parts[1]);
                }
            });
            drained.complete(null);
        } catch (RuntimeException failure) {
            drained.completeExceptionally(failure);
        }
        answers.add("exited");
    }

    /** Makes it the given node on the network, and leaves a link to its log under a name that says so. */
    void become(String hostsFile, Path logName, BiConsumer<Long, String> reports) {
        try {
            useHosts(hostsFile);
            Files.createSymbolicLink(logName, log.getFileName());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        listener = reports;
    }

    void useHosts(String hostsFile) throws IOException {
        Files.writeString(hosts, hostsFile);
    }

    void order(Object... words) {
        orders.println(Journal.words(words));
    }

    void await(String answer) throws IOException, InterruptedException {
        if (!awaitUnlessEnded(answer)) {
            throw new IOException("a process ended before it said '" + answer + "'; see " + log);
        }
    }

    /** False if the process ended first. */
    boolean awaitUnlessEnded(String answer) throws IOException, InterruptedException {
        String heard;
        do {
            heard = answers.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            if (heard == null) {
                throw new IOException("a process never said '" + answer + "'; see " + log);
            }
        } while (!heard.equals(answer) && !heard.equals("exited"));
        return heard.equals(answer);
    }

    boolean hasLogged(Pattern words) {
        try {
            return words.matcher(Files.readString(log, StandardCharsets.ISO_8859_1)).find();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void awaitLog(Pattern words) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!hasLogged(words)) {
            if (!process.isAlive() || System.nanoTime() > deadline) {
                throw new IOException("a process never logged '" + words + "'; see " + log);
            }
            Thread.sleep(Replica.POLL_MS);
        }
    }

    void signal(String name) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
    }

    /** SIGKILL. Going through the handle leaves the pipe open, so the last reports are still read. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    /** Completes, with the exit code, once the process has ended and its last report is in. */
    CompletableFuture<Integer> ended() {
        return drained.thenCombine(process.onExit(), (nothing, exited) -> exited.exitValue());
    }

    Path log() {
        return log;
    }
}
