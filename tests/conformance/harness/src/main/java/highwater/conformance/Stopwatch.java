package highwater.conformance;

import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times a server's answers on one connection, from the request's arrival to the reply's first byte. */
final class Stopwatch {
    /** Marks the journal's lines that say how long some work took. They are not kept in recordings. */
    static final String VERB = "timed";
    private static final Pattern ROLE =
        Pattern.compile("(?:Leader|Follower) (\\S+)-(\\d+) .*starts at leader epoch (\\d+)");
    private static final Pattern LOADED = Pattern.compile("Finished loading .* from __\\S+ .*?in (\\d+) ?m");

    private final Route route;
    private final Journal journal;
    private int unanswered;
    private short api;
    /** Zero unless a whole request has the connection to itself. */
    private long askedNanos;

    Stopwatch(Route route, Journal journal) {
        this.route = route;
        this.journal = journal;
    }

    static long microsSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - nanos);
    }

    /** Passes a server's log on, and reports when it takes up a role and how long a coordinator loads. */
    static PrintStream watching(PrintStream log) {
        return new PrintStream(log, true) {
            @Override
            public void println(String line) {
                super.println(line);
                Matcher role = ROLE.matcher(line);
                Matcher loaded = LOADED.matcher(line);
                if (role.find()) {
                    Child.report(VERB, "role", role.group(1) + "/" + role.group(2), role.group(3));
                } else if (loaded.find()) {
                    Child.report(VERB, "load", TimeUnit.MILLISECONDS.toMicros(Long.parseLong(loaded.group(1))));
                }
            }
        };
    }

    /** A request begins with its length and its API key. */
    void onRequest(ByteBuffer bytes) {
        boolean whole = bytes.limit() > Integer.BYTES + Short.BYTES && bytes.getInt(0) == bytes.limit() - Integer.BYTES;
        askedNanos = 0;
        if (unanswered++ == 0 && whole) {
            api = bytes.getShort(Integer.BYTES);
            askedNanos = System.nanoTime();
        }
    }

    void onReply() {
        if (askedNanos != 0) {
            journal.note(route.to(), VERB, "request", route.from(), api, microsSince(askedNanos));
        }
        askedNanos = 0;
        unanswered = Math.max(0, unanswered - 1);
    }
}
