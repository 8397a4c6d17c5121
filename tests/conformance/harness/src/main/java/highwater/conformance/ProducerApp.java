package highwater.conformance;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A scenario's producer: sends each record when it falls due. */
final class ProducerApp {
    private static final int STOP_CHECK_MS = 50;

    private final ClientProcess process;
    private final Plan.Producer plan;
    private final long zeroMs;
    private final long bornMs = System.currentTimeMillis();
    private final BlockingQueue<Integer> again = new LinkedBlockingQueue<>();
    private final boolean transactional;
    private final Sender sender;

    ProducerApp(ClientProcess process, Plan.Producer plan, long zeroMs) {
        this.process = process;
        this.plan = plan;
        this.zeroMs = zeroMs;
        transactional = plan.config().containsKey("transactional.id");
        sender = new Sender(process.producer(plan.node(), plan.config()), transactional, this::resend);
    }

    private void resend(int index) {
        if (plan.resend()) {
            again.add(index);
        }
    }

    void run(boolean firstLife, Outbox outbox) throws InterruptedException {
        outbox.unanswered().forEach(this::resend);
        int next = outbox.next();
        // What fell due while the process was down, or not yet started, is never sent.
        long fromMs = firstLife ? plan.startMs() : bornMs - zeroMs;
        while (next < plan.count() && plan.due(next).atMs() < fromMs) {
            next++;
        }
        while (!process.isStopping()) {
            boolean more = next < plan.count();
            long wait = more ? zeroMs + plan.due(next).atMs() - System.currentTimeMillis() : STOP_CHECK_MS;
            Integer failed = again.poll(Math.min(wait, STOP_CHECK_MS), TimeUnit.MILLISECONDS);
            if (failed != null) {
                send(failed);
            } else if (more && wait <= STOP_CHECK_MS) {
                send(next++);
            }
            boolean last = next >= plan.count() && again.isEmpty();
            commitAt(last ? 1 : plan.transactionRecords());
        }
        commitAt(1);
        sender.close();
    }

    private void commitAt(int records) {
        if (transactional && sender.uncommitted() >= records) {
            sender.commit(producer -> { });
        }
    }

    private void send(int index) {
        sender.send(index, Payload.record(plan, index), "");
    }
}
