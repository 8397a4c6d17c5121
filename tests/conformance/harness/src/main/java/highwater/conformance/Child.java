package highwater.conformance;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.TopicPartition;

/** The child's end of a {@link Subprocess}. */
final class Child {
    static final String ANSWER = "=";
    /** The exit code for a fault in the harness, as against something that the scenario brought about. */
    static final int BROKEN = 70;
    private static final PrintStream REPORTS = System.out;

    /** Carries out one order. */
    interface Obeyer {
        void obey(String[] order) throws Exception;
    }

    /** Work that may throw. */
    interface Task {
        void run() throws Exception;
    }

    private Child() { }

    /** Takes orders until the parent goes away, and then dies too. */
    static void serve(Obeyer obeyer) throws IOException {
        System.setOut(System.err);
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            String[] order = line.split(" ");
            orDie(() -> obeyer.obey(order));
        }
        exit(0);
    }

    static void inBackground(Task task) {
        new Thread(() -> orDie(task)).start();
    }

    static void orDie(Task task) {
        try {
            task.run();
        } catch (Throwable failure) {
            failure.printStackTrace();
            exit(BROKEN);
        }
    }

    static void exit(int code) {
        Runtime.getRuntime().halt(code);
    }

    static void report(Object... words) {
        write(System.currentTimeMillis() + " " + Journal.words(words));
    }

    static void answer(String word) {
        write(ANSWER + " " + word);
    }

    /** In one write, so that a kill cannot leave half a line. */
    private static void write(String line) {
        REPORTS.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8));
        REPORTS.flush();
    }

    static String name(TopicPartition partition) {
        return partition.topic() + "/" + partition.partition();
    }
}
