package highwater.conformance;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Watches one broker's copy of one partition, on disk and through the broker's reports, and notes each change. */
final class Replica {
    static final int POLL_MS = 200;

    private record Seen(int epoch, String content, long atMs) { }

    private final String broker;
    private final String partition;
    private final Path directory;
    private final Journal journal;
    private final NavigableMap<Long, Seen> log = new TreeMap<>();
    private String files = "";
    private long leaderEpoch = -1;
    private long highWatermark;
    private long logStart;
    private long logEnd;
    private long recoveryPoint;

    Replica(String broker, String partition, Path data, Journal journal) {
        this.broker = broker;
        this.partition = partition;
        this.directory = data.resolve(partition.replace('/', '-'));
        this.journal = journal;
    }

    Path directory() {
        return directory;
    }

    synchronized long highWatermark() {
        return highWatermark;
    }

    /** Takes what the broker says: its epoch as leader or -1, high watermark, log start and recovery point. */
    synchronized void onState(long epoch, long watermark, long start, long synced) throws IOException {
        long now = System.currentTimeMillis();
        if (epoch < 0 && leaderEpoch >= 0) {
            note(now, "resigns");
        }
        poll(now, "diverged");
        if (epoch >= 0 && epoch != leaderEpoch) {
            note(now, "leads", epoch);
        }
        if (epoch >= 0 && (epoch != leaderEpoch || watermark != highWatermark)) {
            note(now, "hw", watermark);
            highWatermark = watermark;
        }
        moveStart(now, start);
        leaderEpoch = epoch;
        recoveryPoint = synced;
    }

    synchronized void onDown() {
        leaderEpoch = -1;
    }

    private void moveStart(long now, long start) {
        if (start > logStart) {
            note(now, "log_start", start);
            logStart = start;
            logEnd = Math.max(logEnd, start);
            log.headMap(start).clear();
        }
    }

    /** Reads the segments if they have changed. {@code whyCut} explains anything found missing. */
    synchronized void poll(long now, String whyCut) throws IOException {
        try {
            List<Path> segments = Segment.listSettled(directory);
            if (!Files.exists(directory)) {
                onMovedAway(now);
            }
            StringBuilder state = new StringBuilder();
            for (Path segment : segments) {
                BasicFileAttributes file = Files.readAttributes(segment, BasicFileAttributes.class);
                state.append(Journal.words(segment.getFileName(), file.size(), file.lastModifiedTime().toMillis()));
            }
            if (!segments.isEmpty() && !files.contentEquals(state)) {
                List<Segment.Entry> entries = new ArrayList<>();
                for (Path segment : segments) {
                    entries.addAll(Segment.read(segment));
                }
                compare(now, segments, entries, whyCut);
                files = state.toString();
            }
        } catch (NoSuchFileException deletedMeanwhile) {
            files = "";
        }
    }

    private void compare(long now, List<Path> segments, List<Segment.Entry> entries, String whyCut) {
        moveStart(now, Segment.baseOffset(segments.get(0)));
        int same = 0;
        while (same < entries.size() && isKnown(entries.get(same))) {
            same++;
        }
        // The cleaner leaves the last segment alone, so only what is missing from before it was compacted.
        long next = same < entries.size() ? entries.get(same).offset() : Long.MAX_VALUE;
        long active = Math.min(next, Segment.baseOffset(segments.get(segments.size() - 1)));
        cut(now, Math.max(active, same == 0 ? 0 : entries.get(same - 1).offset() + 1), whyCut);
        Set<Long> gone = new TreeSet<>(log.keySet());
        entries.forEach(entry -> gone.remove(entry.offset()));
        log.keySet().removeAll(gone);
        noteCompacted(now, gone.stream());
        while (same < entries.size()) {
            Segment.Entry first = entries.get(same);
            noteCompacted(now, LongStream.range(logEnd, first.offset()).boxed());
            logEnd = first.offset();
            List<String> contents = new ArrayList<>();
            for (; same < entries.size() && continues(first, entries.get(same)); same++) {
                contents.add(content(entries.get(same)));
                log.put(logEnd++, new Seen(first.leaderEpoch(), content(entries.get(same)), now));
            }
            note(now, "append", first.offset(), first.leaderEpoch(), String.join(" ", contents));
        }
    }

    private boolean continues(Segment.Entry first, Segment.Entry entry) {
        return entry.leaderEpoch() == first.leaderEpoch() && entry.offset() == logEnd;
    }

    private void noteCompacted(long now, Stream<Long> offsets) {
        Object[] words = offsets.toArray();
        if (words.length > 0) {
            note(now, "compacted", words);
        }
    }

    private boolean isKnown(Segment.Entry entry) {
        Seen seen = log.get(entry.offset());
        return seen == null ? entry.offset() < logStart
            : seen.epoch() == entry.leaderEpoch() && seen.content().equals(content(entry));
    }

    private void cut(long now, long to, String why) {
        if (to < logEnd) {
            note(now, "truncate", to, why);
            log.tailMap(to).clear();
            logEnd = to;
            logStart = Math.min(logStart, to);
        }
    }

    private String content(Segment.Entry entry) {
        String transaction = entry.isTransactional() ? "@" + entry.producerId() : "";
        if (entry.isControl()) {
            return (entry.isCommitMarker() ? "commit" : "abort") + transaction;
        } else if (Plan.isInternal(partition)) {
            return "";
        }
        return Payload.identity(entry) + transaction;
    }

    /** Emulates power loss on a dead broker: keeps what Kafka synced, and what was written before the given time. */
    synchronized void loseUnsynced(long writtenBackMs) throws IOException {
        long now = System.currentTimeMillis();
        poll(now, "diverged");
        long keep = log.tailMap(recoveryPoint).entrySet().stream()
            .filter(entry -> entry.getValue().atMs() > writtenBackMs).mapToLong(entry -> entry.getKey())
            .findFirst().orElse(logEnd);
        for (Path segment : Segment.list(directory)) {
            for (Segment.Entry entry : Segment.read(segment)) {
                if (entry.offset() >= keep) {
                    try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                        file.truncate(entry.position());
                    }
                    break;
                }
            }
        }
        poll(now, "power");
    }

    private void onMovedAway(long now) {
        if (leaderEpoch >= 0) {
            note(now, "resigns");
            leaderEpoch = -1;
        }
        cut(now, 0, "moved");
    }

    synchronized void onWiped() {
        cut(System.currentTimeMillis(), 0, "disk");
        recoveryPoint = 0;
        files = "";
    }

    private void note(long now, String verb, Object... words) {
        if (!Plan.isInternal(partition)) {
            journal.noteAt(now, broker, verb, partition, Journal.words(words));
        }
    }
}
