package io.tidings.memory;

import static io.tidings.memory.JobNodes.PATIENCE;
import static io.tidings.memory.JobNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.InvalidMessageException;
import io.tidings.Limits;
import io.tidings.MessagingSetup;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.core.Messaging;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.core.jobs.Jobs;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobOptions;
import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ITransportContext;
import io.tidings.spi.ITransportProvider;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobRunTest {
    @RegisterExtension
    final JobNodes nodes = new JobNodes();

    private final List<Object> ran = new CopyOnWriteArrayList<>();

    @Job(name = "work", maxAttempts = 3, maxConcurrency = 2)
    interface Work extends IJob<String> {}

    @Job(name = "raw")
    interface Raw extends IJob<byte[]> {}

    @Job(name = "lines")
    interface Lines extends IJob<List<Line>> {}

    record Line(String sku) {}

    @Test
    void aFailingJobUsesItsAttemptsKeepsABoundedFailureAndCanBeRetried() throws Exception {
        Jobs jobs = start((text, context) -> {
            ran.add(context.attempt());
            if (ran.size() <= 3) {
                throw new AssertionError("nul\0 half\uD83D " + "x".repeat(1_000_000));
            }
        });
        JobHandle job = jobs.client().submit(Work.class, "job");

        JobState failed = job.await(PATIENCE);
        assertThat(jobs.monitor().retry(job.id())).isTrue();

        assertThat(failed.status()).isEqualTo(JobStatus.FAILED);
        assertThat(failed.failedAttempts()).isEqualTo(3);
        assertThat(failed.failure())
                .startsWith("max-attempts: java.lang.AssertionError: nul  half  x")
                .hasSizeLessThan(10_000);
        assertThat(job.await(PATIENCE).status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(ran).containsExactly(1, 2, 3, 1);
    }

    @Test
    void aListedExceptionAndUnreadableArgumentsFailAJobAtOnce() throws Exception {
        Jobs jobs = start(
                (text, context) -> Integer.parseInt((String) text),
                "retry.non-retryable=java.lang.NumberFormatException");
        nodes.crashingWorker().submit(List.of(new NewJob("broken", "work", "{", null, null, Duration.ZERO)));

        assertThat(jobs.client().submit(Work.class, "one").await(PATIENCE).failure())
                .startsWith("non-retryable: ");
        assertThat(jobs.client().handle("broken").await(PATIENCE).failure()).startsWith("unreadable: ");
    }

    @Test
    void anAttemptThatTakesTooLongIsInterruptedAndFailsEvenIfItThenReturns() throws Exception {
        Jobs jobs = start(
                (text, context) -> {
                    try {
                        new CountDownLatch(1).await();
                    } catch (InterruptedException e) {
                        ran.add(context.attempt());
                    }
                },
                "job.work.timeout=50ms");

        assertThat(jobs.client().submit(Work.class, "job").await(PATIENCE).failure())
                .contains("timed out after PT0.05S");
        assertThat(ran).containsExactly(1, 2, 3);
    }

    @Test
    void aJobThatKillsEveryWorkerFailsInTheEnd() throws Exception {
        IJobRuntimeStore crashing = nodes.crashingWorker();
        Jobs jobs = start((text, context) -> ran.add(text));
        jobs.worker().pause("work");
        eventually(() -> assertThat(jobs.worker().status().get(0).paused()).isTrue());
        crashing.submit(List.of(new NewJob("killer", "work", "\"x\"", null, null, Duration.ZERO)));
        JobClaim suspect = crashing.claim("work", 1, 1).get(0);
        crashing.settle(
                List.of(new JobOutcome(suspect, JobStatus.QUEUED, Duration.ZERO, 0, true, JobProgress.NONE, null)));
        for (int crash = 0; crash < 3; crash++) {
            eventually(() -> assertThat(crashing.claim("work", 1, 1)).hasSize(1));
        }

        jobs.worker().resume("work");

        assertThat(jobs.client().handle("killer").await(PATIENCE).failure()).startsWith("crashed: ");
        assertThat(ran).isEmpty();
    }

    @Test
    void aNodeRunsAsManyAtOnceAsItsLimitAndNoMore() throws Exception {
        AtomicInteger running = new AtomicInteger();
        CountDownLatch both = new CountDownLatch(2);
        Jobs jobs = start((text, context) -> {
            ran.add(running.incrementAndGet());
            both.countDown();
            both.await();
            Thread.sleep(1); // gives a third the chance to overlap
            running.decrementAndGet();
        });

        for (JobHandle job : jobs.client().submitBatch(Work.class, Collections.nCopies(300, "job"))) {
            job.await(PATIENCE);
        }

        assertThat(ran).hasSize(300).contains(2).isSubsetOf(1, 2);
    }

    @Test
    void aDelayedJobWaitsForTheClockAndFinishedJobsExpire() throws Exception {
        Jobs jobs = start((text, context) -> Integer.parseInt((String) text));
        JobHandle later =
                jobs.client().submit(Work.class, "1", JobOptions.defaults().withDelay(Duration.ofDays(10)));
        JobHandle succeeded = jobs.client().submit(Work.class, "2");
        JobHandle failed = jobs.client().submit(Work.class, "no number");
        succeeded.await(PATIENCE);
        failed.await(PATIENCE);

        nodes.clock.advance(Duration.ofDays(8));
        eventually(() -> assertThat(succeeded.state()).isEmpty());
        assertThatThrownBy(() -> later.await(Duration.ZERO))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining("QUEUED");
        assertThat(failed.state()).isPresent();
        nodes.clock.advance(Duration.ofDays(23));

        assertThat(later.await(PATIENCE).status()).isEqualTo(JobStatus.SUCCEEDED);
        eventually(() -> assertThat(failed.state()).isEmpty());
    }

    @Test
    void anIdSubmitsOnceAndIsRefusedForAnotherType() throws Exception {
        IJobClient client = start((text, context) -> ran.add(text)).client();
        JobOptions once = JobOptions.defaults().withId("order-42");

        client.submit(Work.class, "first", once).await(PATIENCE);
        client.submit(Work.class, "second", once).await(PATIENCE);

        assertThat(ran).containsExactly("first");
        assertThatThrownBy(() -> client.submit(Raw.class, new byte[1], once))
                .hasMessageContainingAll("order-42", "'work'", "'raw'");
    }

    @Test
    void binaryArgumentsAreStoredAsTextAndWrongOnesAreRefused() throws Exception {
        Jobs jobs = nodes.start(Raw.class, byte[].class, (bytes, context) -> ran.add(bytes));
        byte[] bytes = {0, -1, 'a'};

        assertThat(jobs.client().submit(Raw.class, bytes).await(PATIENCE).arguments())
                .isEqualTo("base64:AP9h");
        assertThat(ran.get(0)).isEqualTo(bytes);
        assertThatThrownBy(() -> jobs.client().submit(Raw.class, null)).hasMessageContaining("are null");
        assertThatThrownBy(() -> jobs.client()
                        .submitBatch(Raw.class, List.of(bytes, new byte[Limits.MAX_JOB_ARGUMENT_BYTES + 1])))
                .isInstanceOf(InvalidMessageException.class)
                .hasMessageContaining("the limit is 262144");
        assertThat(jobs.monitor().count(JobQuery.all())).isEqualTo(1);
    }

    @Test
    void aNodeSubmitsTypedArgumentsForAJobThatItDoesNotHave() {
        Jobs jobs = start((text, context) -> {}, "jobs.worker=false");

        JobHandle job = jobs.client().submit(Lines.class, List.of(new Line("a")));

        assertThat(job.state().orElseThrow().arguments()).isEqualTo("[{\"sku\":\"a\"}]");
        assertThat(jobs.worker().status()).isEmpty();
    }

    @Test
    void aBrokerWithoutAStoreHasNoJobsAndSaysWhatToSet() {
        ITransportProvider broker = new ITransportProvider() {
            @Override
            public String name() {
                return "broker";
            }

            @Override
            public Set<String> settingKeys() {
                return Set.of();
            }

            @Override
            public IMessageTransport create(ITransportContext context) {
                IMessageTransport memory = new MemoryProvider().create(context);
                return (IMessageTransport) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {IMessageTransport.class},
                        (proxy, method, arguments) -> method.invoke(memory, arguments));
            }
        };
        PlainHost host = new PlainHost(new PlainContext(PlainContext.parse("transport=broker"), Map.of()));
        JobDefinition work = new JobDefinition(Work.class, String.class, false, (text, context) -> {});

        assertThatThrownBy(() -> new Messaging(host, new MessagingSetup(), List.of(), List.of(work), List.of(broker)))
                .hasMessageContainingAll("Work", "broker transport", "tidings.store.datasource");
        try (Messaging node = new Messaging(host, new MessagingSetup(), List.of(), List.of(broker))) {
            assertThat(node.jobs().monitor().isAvailable()).isFalse();
            assertThatThrownBy(() -> node.jobs().client().submit(Work.class, "job"))
                    .hasMessageContaining("tidings.store.datasource");
        }
    }

    private Jobs start(JobDefinition.IInvocation work, String... settings) {
        return nodes.start(Work.class, String.class, work, settings);
    }
}
