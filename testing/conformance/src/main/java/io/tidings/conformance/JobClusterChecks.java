package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.MessagingSetup;
import io.tidings.core.Messaging;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.core.jobs.Jobs;
import io.tidings.jobs.IJob;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobOptions;
import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.ISupportsInbox;
import io.tidings.spi.JobClaim;
import io.tidings.spi.NewJob;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;

/** Several nodes of one service, with the real job runtime on the store. */
final class JobClusterChecks extends JobChecks {
    private final Collection<String> ran = new ConcurrentLinkedQueue<>();

    @Job(name = "old")
    private interface Old extends IJob<String> {}

    @Job(name = "new")
    private interface New extends IJob<String> {}

    JobClusterChecks(Broker broker) {
        super(broker);
    }

    @Check
    void anOlderNodeLeavesANewTypeAloneAndANewerOneRunsIt() throws Exception {
        Messaging older = node(Duration.ZERO, List.of(noting(Old.class)));
        JobHandle unknown = older.jobs().client().submit(New.class, "new");
        older.jobs().client().submit(Old.class, "marker").await(timeout);

        assertThat(unknown.state().orElseThrow().startedAt()).isNull();
        node(Duration.ZERO, List.of(noting(Old.class), noting(New.class)));

        assertThat(unknown.await(timeout).status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(ran).containsExactly("marker 1", "new 1");
    }

    @Check
    void aCrashedNodesJobIsTakenOverAndThatNodeCanWriteNoResult() throws Exception {
        IJobRuntimeStore crashed = privateStore();
        crashed.submit(List.of(new NewJob("job", "old", "\"job\"", null, null, Duration.ZERO)));
        JobClaim stale = crashed.claim("old", 1, 1).get(0);

        JobHandle job =
                node(Duration.ZERO, List.of(noting(Old.class))).jobs().client().handle("job");
        job.await(timeout);

        assertThat(crashed.settle(outcome(stale, JobStatus.FAILED))).containsExactly(stale);
        assertThat(job.state().orElseThrow().status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(ran).containsExactly("job 1");
    }

    @Check
    void aShutdownGivesARunningJobBackWithNoAttemptSpent() throws Exception {
        Messaging leaving = node(Duration.ZERO, List.of(bean(Old.class, (text, context) -> {
            ran.add("began");
            new CountDownLatch(1).await();
        })));
        String id = leaving.jobs().client().submit(Old.class, "job").id();
        eventually(() -> assertThat(ran).isNotEmpty());

        leaving.close();

        JobState job = node(Duration.ZERO, List.of(noting(Old.class)))
                .jobs()
                .client()
                .handle(id)
                .await(timeout);
        assertThat(job.failure()).isNull();
        assertThat(ran).containsExactly("began", "job 1");
    }

    @Check
    void anotherNodeSeesProgressAndCanCancel() throws Exception {
        node(Duration.ZERO, List.of(bean(Old.class, (text, context) -> {
            context.progress(42, "half\0way");
            eventually(() -> assertThat(context.isCancellationRequested()).isTrue());
        })));
        JobHandle job = node(Duration.ZERO, List.of()).jobs().client().submit(Old.class, "job");
        eventually(() -> assertThat(job.state().orElseThrow().progress()).isEqualTo(new JobProgress(42, "half way")));

        assertThat(job.cancel()).isTrue();

        assertThat(job.await(timeout).status()).isEqualTo(JobStatus.CANCELLED);
    }

    /** A store that is no database has no clock of its own, so there the nodes must agree on the time. */
    @Check
    void nodesWhoseClocksAreTenMinutesOffRunEachTickOnceAndStealOrHastenNothing() throws Exception {
        boolean database = here.transport().isDurable() || here.transport() instanceof ISupportsInbox;
        Duration skew = database ? Duration.ofMinutes(10) : Duration.ZERO;
        Collection<Instant> ticks = new ConcurrentLinkedQueue<>();
        List<JobDefinition> beans = List.of(
                bean(New.class, (text, context) -> ticks.add(context.scheduledFor())),
                bean(Old.class, (text, context) -> {
                    ran.add(String.valueOf(text));
                    Thread.sleep(
                            store.leaseDuration().multipliedBy(3).dividedBy(2).toMillis());
                }));
        Jobs behind = node(skew.negated(), beans).jobs();
        node(Duration.ZERO, beans);
        Jobs ahead = node(skew, beans).jobs();
        Instant start = store.now();

        ahead.scheduler().schedule("often", "* * * * * *", ZoneOffset.UTC, New.class, "tick");
        JobHandle later =
                behind.client().submit(Old.class, "later", JobOptions.defaults().withDelay(Duration.ofMinutes(5)));
        behind.client().submit(Old.class, "outlasts its lease").await(timeout);
        eventually(() -> assertThat(ticks).hasSizeGreaterThanOrEqualTo(3));
        behind.scheduler().pause("often");

        assertThat(List.copyOf(ticks))
                .doesNotHaveDuplicates()
                .allMatch(tick -> tick.isAfter(start) && !tick.isAfter(store.now()));
        assertThat(ran).containsExactly("outlasts its lease");
        assertThat(later.state().orElseThrow().startedAt()).isNull();
    }

    private JobDefinition noting(Class<?> job) {
        return bean(job, (text, context) -> ran.add(text + " " + context.attempt()));
    }

    private static JobDefinition bean(Class<?> job, JobDefinition.IInvocation work) {
        return new JobDefinition(job, String.class, false, work);
    }

    private Messaging node(Duration skew, List<JobDefinition> beans) {
        PlainContext context = broker.context(PlainContext.parse(
                "transport=" + broker.provider().name(), "service=" + name("service"), "shutdown-timeout=200ms"));
        PlainHost host = new PlainHost(context) {
            @Override
            public Clock clock() {
                return Clock.offset(super.clock(), skew);
            }
        };
        Messaging node = new Messaging(host, new MessagingSetup(), List.of(), beans, List.of(broker.provider()));
        onClose(node::close);
        node.start();
        return node;
    }
}
