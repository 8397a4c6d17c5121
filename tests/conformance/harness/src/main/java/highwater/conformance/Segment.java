package highwater.conformance;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.ByteUtils;

/** Reads uncompressed log segments. Kafka's own reader is internal, and differs between the releases played. */
final class Segment {
    private static final int LENGTH_END = 12;
    private static final int HEADER_BYTES = 61;
    private static final int COMPRESSION = 0x07;
    private static final int TRANSACTIONAL = 0x10;
    private static final int CONTROL = 0x20;

    /**
     * One record, with what its batch says of it. {@code position} is the batch's place in the file, and
     * {@code header} is the name of the record's first header, or null.
     */
    record Entry(long offset, int leaderEpoch, long timestamp, long producerId, int attributes, int position,
        ByteBuffer key, ByteBuffer value, ByteBuffer header) {
        boolean isControl() {
            return (attributes & CONTROL) != 0;
        }

        boolean isTransactional() {
            return (attributes & TRANSACTIONAL) != 0;
        }

        boolean isCommitMarker() {
            return isControl() && key.getShort(2) == 1;
        }
    }

    private Segment() { }

    /** A partition's segments, oldest first; none if the directory has gone. */
    static List<Path> list(Path partition) throws IOException {
        return segments(files(partition));
    }

    /** The same, but none while the cleaner swaps segments, since some are then missing for a moment. */
    static List<Path> listSettled(Path partition) throws IOException {
        List<Path> files = files(partition);
        return files.stream().anyMatch(file -> file.toString().endsWith(".swap")) ? List.of() : segments(files);
    }

    private static List<Path> segments(List<Path> files) {
        return files.stream().filter(file -> file.toString().endsWith(".log")).sorted().toList();
    }

    private static List<Path> files(Path partition) throws IOException {
        try (Stream<Path> files = Files.list(partition)) {
            return files.toList();
        } catch (NoSuchFileException gone) {
            return List.of();
        }
    }

    static long baseOffset(Path segment) {
        return Long.parseLong(segment.getFileName().toString().replace(".log", ""));
    }

    /** The records of every whole batch: the broker may be writing the last one. */
    static List<Entry> read(Path segment) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(segment));
        List<Entry> entries = new ArrayList<>();
        int position = 0;
        while (position + HEADER_BYTES <= file.limit()) {
            int size = LENGTH_END + file.getInt(position + Long.BYTES);
            if (size < HEADER_BYTES || position + size > file.limit()) {
                break;
            }
            readBatch(file.slice(position, size), position, entries);
            position += size;
        }
        return entries;
    }

    private static void readBatch(ByteBuffer batch, int position, List<Entry> entries) throws IOException {
        long baseOffset = batch.getLong(0);
        int leaderEpoch = batch.getInt(12);
        int attributes = batch.getShort(21);
        long timestamp = batch.getLong(27);
        long producerId = batch.getLong(43);
        if ((attributes & COMPRESSION) != 0) {
            throw new IOException("the harness cannot read compressed batches; remove compression.type");
        }
        batch.position(HEADER_BYTES);
        while (batch.hasRemaining()) {
            ByteBuffer record = field(batch);
            record.get();
            long timeDelta = ByteUtils.readVarlong(record);
            int offsetDelta = ByteUtils.readVarint(record);
            entries.add(new Entry(baseOffset + offsetDelta, leaderEpoch, timestamp + timeDelta, producerId,
                attributes, position, field(record), field(record),
                ByteUtils.readVarint(record) > 0 ? field(record) : null));
        }
    }

    private static ByteBuffer field(ByteBuffer from) {
        int length = Math.max(0, ByteUtils.readVarint(from));
        ByteBuffer field = from.slice(from.position(), length);
        from.position(from.position() + length);
        return field;
    }
}
