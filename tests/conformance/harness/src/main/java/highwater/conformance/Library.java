package highwater.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The harness's end of a program in {@code clients/}, which drives a library other than Java's. */
final class Library {
    /** {@code key} may be null. */
    record Outgoing(int index, long atMs, String key, String value) { }

    /** Times are on the wall clock. Only a producer has {@code records}, and only a consumer a {@code group}. */
    record Job(List<String> brokers, List<String> topics, Map<String, String> config, List<Outgoing> records,
        String group, boolean commitsEach, List<Plan.Pace> paces) { }

    private Library() { }

    /** As the installer left it, a word to a line. */
    static List<String> command(String library) throws IOException {
        return Files.readAllLines(Path.of(System.getProperty("highwater.libraries"), library, "command"));
    }

    /** The one line of JSON that starts a program. What fell due before {@code fromMs} is never sent. */
    static String job(Plan plan, String node, long zeroMs, long fromMs) throws IOException {
        int index = Integer.parseInt(node.substring(1));
        return Plan.JSON.writeValueAsString(node.startsWith("p")
            ? producing(plan.bootstrap(), plan.producers().get(index), zeroMs, fromMs)
            : consuming(plan.bootstrap(), plan.consumers().get(index), zeroMs));
    }

    private static Job producing(List<String> brokers, Plan.Producer plan, long zeroMs, long fromMs) {
        List<Outgoing> records = IntStream.range(0, plan.count()).filter(index -> plan.due(index).atMs() >= fromMs)
            .mapToObj(index -> new Outgoing(index, zeroMs + plan.due(index).atMs(), plan.due(index).key(),
                Payload.of(plan.node(), index, plan.recordBytes()))).toList();
        return new Job(brokers, List.of(plan.topic()), plan.config(), records, null, false, List.of());
    }

    private static Job consuming(List<String> brokers, Plan.Consumer plan, long zeroMs) {
        List<Plan.Pace> paces = new ArrayList<>(List.of(new Plan.Pace(0, plan.processingUs())));
        Stream.ofNullable(plan.paces()).flatMap(List::stream)
            .forEach(pace -> paces.add(new Plan.Pace(zeroMs + pace.fromMs(), pace.processingUs())));
        Map<String, String> config = new HashMap<>(plan.config());
        String group = config.remove("group.id");
        return new Job(brokers, plan.topics(), config, List.of(), group, plan.commit().equals("each"), paces);
    }
}
