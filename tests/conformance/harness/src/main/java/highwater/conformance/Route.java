package highwater.conformance;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The proxy's listener for connections from one node to one server. */
final class Route {
    /** What becomes of a connect. */
    enum Door { OPEN, UNANSWERED, REFUSED }

    private final String from;
    private final String to;
    private final InetSocketAddress entry;
    private final InetSocketAddress exit;
    private final Selector selector;
    private final Journal journal;
    private final List<SocketChannel> plugs = new ArrayList<>();
    private ServerSocketChannel listener;
    private Door door = Door.OPEN;

    Route(String from, String to, InetSocketAddress entry, InetSocketAddress exit, Selector selector, Journal journal)
        throws IOException {
        this.from = from;
        this.to = to;
        this.entry = entry;
        this.exit = exit;
        this.selector = selector;
        this.journal = journal;
        listen(true);
    }

    String from() {
        return from;
    }

    String to() {
        return to;
    }

    Stopwatch stopwatch() {
        return new Stopwatch(this, journal);
    }

    void set(Door wanted) throws IOException {
        if (wanted != door) {
            door = wanted;
            close();
            // The address is free only once the selector has let go of the old listener.
            selector.selectNow();
            selector.selectedKeys().clear();
            if (door != Door.REFUSED) {
                listen(door == Door.OPEN);
            }
        }
    }

    private void listen(boolean admit) throws IOException {
        listener = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_REUSEADDR, true);
        listener.bind(entry, admit ? 50 : 1).configureBlocking(false);
        if (admit) {
            listener.register(selector, SelectionKey.OP_ACCEPT, this);
            return;
        }
        // Linux queues one connection more than the backlog, then drops SYNs, just as a cut cable would.
        for (int i = 0; i < 2; i++) {
            SocketChannel plug = SocketChannel.open();
            plug.configureBlocking(false);
            plug.connect(entry);
            plugs.add(plug);
        }
    }

    /** A connection is reset if it is {@code refused}, as it is if the server is down. */
    Optional<Connection> accept(long delayNanos, boolean refused) throws IOException {
        SocketChannel client = listener.accept();
        if (client == null) {
            return Optional.empty();
        } else if (refused) {
            return reset(client);
        }
        try {
            return Optional.of(new Connection(this, client, SocketChannel.open(exit), selector, delayNanos));
        } catch (IOException serverIsDown) {
            return reset(client);
        }
    }

    private static Optional<Connection> reset(SocketChannel client) throws IOException {
        client.setOption(StandardSocketOptions.SO_LINGER, 0).close();
        return Optional.empty();
    }

    void close() throws IOException {
        listener.close();
        for (SocketChannel plug : plugs) {
            plug.close();
        }
        plugs.clear();
    }
}
