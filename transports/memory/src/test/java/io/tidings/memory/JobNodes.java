package io.tidings.memory;

import static org.awaitility.Awaitility.await;

import io.tidings.MessagingSetup;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.core.Messaging;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.core.jobs.Jobs;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.ISupportsJobs;
import java.lang.reflect.Type;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Nodes of one service that share a broker and a clock which stands still. They stop after each test. */
final class JobNodes implements AfterEachCallback {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    final MovableClock clock = new MovableClock();

    private final MemoryBroker broker = new MemoryBroker();
    private final List<Messaging> nodes = new ArrayList<>();

    /** @param settings lines such as {@code jobs.worker=false} */
    Jobs start(Class<?> job, Type arguments, JobDefinition.IInvocation work, String... settings) {
        Map<String, String> all =
                PlainContext.parse("transport=memory", "retry.initial-delay=0", "shutdown-timeout=1s");
        all.putAll(PlainContext.parse(settings));
        Messaging node = new Messaging(
                new PlainHost(context(all)),
                new MessagingSetup(),
                List.of(),
                List.of(new JobDefinition(job, arguments, false, work)),
                List.of());
        nodes.add(node);
        node.start();
        return node.jobs();
    }

    /** The store as a worker sees it that will never be heard from again. */
    IJobRuntimeStore crashingWorker() {
        return ((ISupportsJobs) new MemoryProvider().create(context(PlainContext.parse("memory.lock-duration=1ms"))))
                .jobStore();
    }

    void moveClockTo(Instant time) {
        clock.advance(Duration.between(clock.instant(), time));
    }

    void stop() {
        nodes.forEach(Messaging::close);
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop();
    }

    private PlainContext context(Map<String, String> settings) {
        return new PlainContext(settings, Map.of("broker", broker)) {
            @Override
            public Clock clock() {
                return clock;
            }
        };
    }
}
