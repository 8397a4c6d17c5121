package highwater.conformance;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A class-data-sharing archive of Kafka's jars, which shortens every JVM's start. The first run trains it. */
final class ClassArchive {
    private static final Path ARCHIVE = Path.of(System.getProperty("highwater.archive"));
    private static final String LIST = ".classes";

    private ClassArchive() { }

    static boolean exists() {
        return Files.exists(ARCHIVE);
    }

    static String option(Path stem) {
        return exists() ? "-XX:SharedArchiveFile=" + ARCHIVE : "-XX:DumpLoadedClassList=" + stem + LIST;
    }

    /** Builds the archive from the classes that a run's processes loaded. */
    static void build(Path run) throws IOException, InterruptedException {
        Set<String> classes = new LinkedHashSet<>();
        try (Stream<Path> files = Files.list(run)) {
            for (Path file : files.filter(file -> file.toString().endsWith(LIST)).toList()) {
                // A killed process leaves its last line unfinished.
                List<String> lines = Files.readAllLines(file);
                lines.stream().limit(Math.max(0, lines.size() - 1)).filter(line -> !line.contains("highwater/"))
                    .forEach(line -> classes.add(line.replaceFirst(" id: .*", "")));
            }
        }
        Path list = Files.write(run.resolve("archive.txt"), classes);
        // The harness's own classes come last, and stay out so that changing them keeps the archive valid.
        String path = System.getProperty("java.class.path");
        new ProcessBuilder(Subprocess.java(), "-Xshare:dump", "-XX:+UseSerialGC", "-XX:SharedClassListFile=" + list,
            "-XX:SharedArchiveFile=" + ARCHIVE, "-cp", path.substring(0, path.lastIndexOf(File.pathSeparator)))
            .redirectErrorStream(true).redirectOutput(run.resolve("archive.log").toFile()).start().waitFor();
    }
}
