package highwater.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** One proxied TCP connection: bytes in each direction are delayed or held, and always stay in order. */
final class Connection {
    /** Bytes on their way. With no bytes, the news that the sender has closed. */
    private record Packet(long dueNanos, ByteBuffer bytes) { }

    private final ByteBuffer scratch = ByteBuffer.allocate(64 * 1024);
    private final Route route;
    private final Stopwatch stopwatch;
    private final Direction requests;
    private final Direction replies;
    private long delayNanos;
    private boolean closed;

    Connection(Route route, SocketChannel client, SocketChannel server, Selector selector, long delayNanos)
        throws IOException {
        this.route = route;
        this.delayNanos = delayNanos;
        stopwatch = route.stopwatch();
        requests = new Direction(client, server, selector);
        replies = new Direction(server, client, selector);
        // The kernel finished the handshake at once; the first request pays for its round trip.
        requests.travelling.add(new Packet(System.nanoTime() + 3 * delayNanos, ByteBuffer.allocate(0)));
    }

    Route route() {
        return route;
    }

    void condition(boolean holdRequests, boolean holdReplies, long delay) {
        delayNanos = delay;
        requests.hold(holdRequests);
        replies.hold(holdReplies);
    }

    /** Delivers what is due, and returns the nanoseconds until more will be. */
    long deliver() {
        return Math.min(requests.deliver(), replies.deliver());
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
        try {
            requests.source.close();
            replies.source.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private final class Direction {
        private final SocketChannel source;
        private final SocketChannel sink;
        private final SelectionKey key;
        private final Deque<Packet> travelling = new ArrayDeque<>();
        private final List<ByteBuffer> held = new ArrayList<>();
        private boolean holding;
        private boolean ended;

        Direction(SocketChannel source, SocketChannel sink, Selector selector) throws IOException {
            this.source = source;
            this.sink = sink;
            source.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            key = source.register(selector, SelectionKey.OP_READ, (Runnable) this::read);
        }

        private void read() {
            int count;
            try {
                count = source.read(scratch.clear());
            } catch (IOException reset) {
                count = -1;
            }
            if (count < 0) {
                ended = true;
                key.cancel();
                send(null);
            } else if (count > 0) {
                if (this == replies) {
                    stopwatch.onReply();
                }
                send(ByteBuffer.allocate(count).put(scratch.flip()).flip());
            }
        }

        private void send(ByteBuffer bytes) {
            if (holding) {
                held.add(bytes);
            } else {
                travelling.add(new Packet(System.nanoTime() + delayNanos, bytes));
            }
        }

        void hold(boolean hold) {
            holding = hold;
            if (!hold) {
                boolean discard = requests.ended || replies.ended;
                held.stream().filter(bytes -> bytes == null || !discard).forEach(this::send);
                held.clear();
            }
        }

        long deliver() {
            while (!closed && !travelling.isEmpty()) {
                Packet next = travelling.peek();
                long wait = next.dueNanos() - System.nanoTime();
                if (wait > 0) {
                    return wait;
                } else if (next.bytes() == null) {
                    close();
                } else if (write(next.bytes())) {
                    travelling.remove();
                } else {
                    return 0;
                }
            }
            return Long.MAX_VALUE;
        }

        /** False while the receiver's buffer is full. Bytes for a receiver that has gone are dropped. */
        private boolean write(ByteBuffer bytes) {
            try {
                if (this == requests && bytes.position() == 0 && bytes.hasRemaining()) {
                    stopwatch.onRequest(bytes);
                }
                sink.write(bytes);
                return !bytes.hasRemaining();
            } catch (IOException gone) {
                return true;
            }
        }
    }
}
