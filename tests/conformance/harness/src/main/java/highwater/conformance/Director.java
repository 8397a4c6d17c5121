package highwater.conformance;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.utils.AppInfoParser;
import org.apache.kafka.common.utils.Utils;

/**
 * Usage: {@code Director JOBS DIRECTORY...}. Plays each directory's plan.json, writes run.json beside it, and prints
 * "done DIRECTORY" or "failed DIRECTORY". It ends, and all its children with it, when standard input closes.
 */
public final class Director {
    /** A run that falls further behind its schedule than this says more about the machine than about Kafka. */
    private static final long LATE_LIMIT_MS = 400;
    private static final int ATTEMPTS = 3;
    private static final int STAGGER_MS = 700;

    private record Attempt(Path directory, int number) { }

    private Director() { }

    public static void main(String[] args) throws InterruptedException {
        Child.inBackground(() -> {
            System.in.transferTo(OutputStream.nullOutputStream());
            Child.exit(1);
        });
        Deque<Attempt> pending = new ConcurrentLinkedDeque<>();
        Arrays.stream(args).skip(1).forEach(directory -> pending.add(new Attempt(Path.of(directory), 1)));
        if (!ClassArchive.exists()) {
            Path first = pending.element().directory();
            playTogether(1, pending);
            Child.orDie(() -> ClassArchive.build(first.resolve("work")));
        }
        while (!pending.isEmpty()) {
            playTogether(Integer.parseInt(args[0]), pending);
        }
        Child.exit(0);
    }

    /** Boots the next few clusters, and then plays them a moment apart, so that their clients start in turn. */
    private static void playTogether(int jobs, Deque<Attempt> pending) throws InterruptedException {
        Phaser booted = new Phaser();
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < jobs && !pending.isEmpty()) {
            Attempt attempt = pending.remove();
            long delayNanos = TimeUnit.MILLISECONDS.toNanos(STAGGER_MS) * threads.size();
            booted.register();
            threads.add(new Thread(() -> {
                boolean done = record(attempt.directory(), () -> {
                    booted.arriveAndAwaitAdvance();
                    LockSupport.parkNanos(delayNanos);
                });
                booted.arriveAndDeregister();
                if (!done && attempt.number() < ATTEMPTS) {
                    pending.add(new Attempt(attempt.directory(), attempt.number() + 1));
                } else {
                    System.out.println((done ? "done " : "failed ") + attempt.directory());
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static boolean record(Path directory, Runnable awaitOthers) {
        try {
            Path work = directory.resolve("work");
            Utils.delete(work.toFile());
            Play.Run run = Play.run(directory.resolve("plan.json"), Files.createDirectories(work), awaitOthers);
            if (run.lateMs() > LATE_LIMIT_MS) {
                throw new IOException("fell " + run.lateMs() + " ms behind; the machine is too busy");
            }
            new ObjectMapper().writeValue(directory.resolve("run.json").toFile(),
                Map.of("kafka", AppInfoParser.getVersion(), "late_ms", run.lateMs(), "timeline", run.timeline()));
            return true;
        } catch (IOException | InterruptedException | RuntimeException failure) {
            System.err.println(directory.getFileName() + ": " + failure);
            return false;
        }
    }
}
