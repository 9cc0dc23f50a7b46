package io.tidings.servers.app.console;

import io.tidings.ConsumerOptions;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.SendOptions;
import io.tidings.console.AsyncApi;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.Job;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Gives the console something to show. */
@ApplicationScoped
public class Depot {
    public static final String HOSTILE =
            "<img src=x onerror=\"document.title='taken'\"></pre><script>document.title='taken'</script>";

    public record ParcelScanned(String code) {}

    public record PrintLabel(String text, long serial) {}

    private final Set<String> handled = ConcurrentHashMap.newKeySet();
    private final Set<String> refused = ConcurrentHashMap.newKeySet();

    @Inject
    IQueue queue;

    @Inject
    IPubSub pubSub;

    @Inject
    IJobClient jobs;

    @Inject
    AsyncApi asyncApi;

    void track(@Incoming(topic = "scans", subscription = "tracking") ParcelScanned scan) {
        handled.add(scan.code());
    }

    /** Fails the first time that it sees a label, so that a replay succeeds. */
    void print(@Incoming(queue = "labels", maxAttempts = 1) PrintLabel label) {
        if (refused.add(label.text())) {
            throw new IllegalStateException("The printer refused " + label.text());
        }
        handled.add(label.text());
    }

    public void scan(String prefix, String count) {
        pubSub.publishBatch(
                IntStream.range(0, Integer.parseInt(count))
                        .mapToObj(i -> new ParcelScanned(prefix + i))
                        .toList(),
                SendOptions.defaults().withDestination("scans"));
    }

    public void label(String text) {
        queue.enqueue(
                new PrintLabel(text, Long.MAX_VALUE),
                SendOptions.defaults().withDestination("labels").withHeader("note", text));
    }

    public void hostileLabel() {
        label(HOSTILE);
    }

    /** Leaves a subscription behind with one message, as a renamed bean does. */
    public void abandon(String subscription) {
        pubSub.subscribe(
                        ParcelScanned.class,
                        scan -> {},
                        ConsumerOptions.defaults().withSource("old-scans").withSubscription(subscription))
                .close();
        pubSub.publish(new ParcelScanned("abandoned"), SendOptions.defaults().withDestination("old-scans"));
    }

    public void countStock() {
        jobs.submit(StockCount.class, HOSTILE);
    }

    public long handled(String prefix) {
        return handled.stream().filter(text -> text.startsWith(prefix)).count();
    }

    public String asyncApi() {
        return asyncApi.json();
    }

    @ApplicationScoped
    @Job(name = "stock-count")
    public static class StockCount implements IJob<String> {
        @Override
        public void run(String aisle, IJobContext context) throws InterruptedException {
            context.progress(40, aisle);
            while (!context.isCancellationRequested()) {
                Thread.sleep(20);
            }
        }
    }

    @ApplicationScoped
    @Job(name = "yearly-report", cron = "0 3 1 1 *", zone = "Europe/Lisbon")
    public static class YearlyReport implements IJob<Void> {
        @Override
        public void run(Void none, IJobContext context) {
            context.progress(100, "Written");
        }
    }
}
