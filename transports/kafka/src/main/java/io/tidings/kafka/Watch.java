package io.tidings.kafka;

import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Notices what Kafka's consumer would sit out in silence: a cluster that does not answer, and a deleted topic. */
final class Watch {
    private static final long INTERVAL = TimeUnit.SECONDS.toNanos(2);

    private final Cluster cluster;
    private final Address.Source source;
    private final List<String> topics;
    private @Nullable Future<?> probe;
    private long lastAnswer = System.nanoTime();

    Watch(Cluster cluster, Address.Source source, List<String> topics) {
        this.cluster = cluster;
        this.source = source;
        this.topics = topics;
    }

    /** Throws what the last probe has found, and never waits for one. */
    void check() {
        if (probe == null) {
            probe = System.nanoTime() - lastAnswer > INTERVAL ? cluster.probe(topics) : null;
        } else if (probe.isDone()) {
            Failures.join(probe);
            probe = null;
            lastAnswer = System.nanoTime();
        }
    }

    /** The exception that ends a receiver. A deletion has many symptoms, so it is looked for unless Kafka is silent. */
    RuntimeException explain(Throwable failure) {
        MessagingException translated = Failures.of("receive from " + source, failure);
        try {
            boolean silent = translated.getCause() instanceof org.apache.kafka.common.errors.TimeoutException;
            return silent || cluster.sizes(topics).size() == topics.size()
                    ? translated
                    : new DestinationNotFoundException(source, failure);
        } catch (MessagingException alsoFailed) {
            return translated;
        }
    }
}
