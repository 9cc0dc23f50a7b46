package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.tidings.MessagingSetup;
import io.tidings.conformance.PlainContext;
import io.tidings.conformance.PlainHost;
import io.tidings.core.Messaging;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.core.jobs.Jobs;
import io.tidings.jobs.IJob;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobOptions;
import io.tidings.jobs.JobProgress;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsJobs;
import io.tidings.spi.JobClaim;
import io.tidings.spi.JobOutcome;
import io.tidings.spi.NewJob;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Database;
import io.tidings.testing.services.Loopback;
import io.tidings.testing.services.Postgres;
import io.tidings.testing.services.Programs;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.eclipse.persistence.jpa.PersistenceProvider;
import org.junit.jupiter.api.Test;

/** Jobs on PostgreSQL, where that takes another process, a notification or many rows. */
class PostgresJobsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Database database = Postgres.shared().createDatabase();

    @Job(name = "work")
    interface Work extends IJob<Integer> {}

    /** A node whose job never ends. */
    public static final class HangingNode {
        public static void main(String[] arguments) throws InterruptedException {
            Database shared = new Database(
                    Loopback.HOST, Integer.parseInt(arguments[0]), arguments[1], arguments[2], arguments[3]);
            CountDownLatch never = new CountDownLatch(1);
            JobDefinition.IInvocation hang = (number, context) -> {
                System.out.println("began");
                never.await();
            };
            start(shared.dataSource(), hang, "sql.lock-duration=2s")
                    .jobs()
                    .client()
                    .submit(Work.class, 1, JobOptions.defaults().withId("job"));
            never.await();
        }
    }

    @Test
    void theJobOfAKilledProcessIsTakenOverWithNoAttemptSpent() throws Exception {
        List<Integer> attempts = new CopyOnWriteArrayList<>();
        try (ChildProcess doomed = ChildProcess.start(Programs.java(
                        HangingNode.class,
                        "" + database.port(),
                        database.name(),
                        database.user(),
                        database.password()));
                HikariDataSource pool = Pools.on(database)) {
            doomed.awaitOutput("began").kill();

            try (Messaging heir = start(pool, (number, context) -> attempts.add(context.attempt()))) {
                assertThat(heir.jobs().client().handle("job").await(PATIENCE).status())
                        .isEqualTo(JobStatus.SUCCEEDED);
            }
        }
        assertThat(attempts).containsExactly(1);
    }

    @Test
    void aJobWakesAnotherNodeThatWouldNotPollForAnHour() throws Exception {
        try (HikariDataSource pool = Pools.on(database);
                Messaging worker = start(pool, (number, context) -> {}, "sql.polling-interval=1h");
                Messaging submitter = start(pool, (number, context) -> {}, "jobs.worker=false")) {
            for (int round = 0; round < 3; round++) {
                String id = submitter.jobs().client().submit(Work.class, round).id();

                assertThat(worker.jobs().monitor().await(id, PATIENCE).status()).isEqualTo(JobStatus.SUCCEEDED);
            }
        }
    }

    @Test
    void aBacklogDrainsInBatchesAndTheMonitorPagesAHundredThousandJobs() {
        int due = 20_000;
        AtomicInteger operations = new AtomicInteger();
        Set<Object> ran = ConcurrentHashMap.newKeySet();
        try (HikariDataSource pool = new HikariDataSource(Pools.config(database)) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        operations.incrementAndGet();
                        return super.getConnection();
                    }
                };
                Messaging node = start(pool, (number, context) -> ran.add(number))) {
            Jobs jobs = node.jobs();
            jobs.client()
                    .submitBatch(
                            Work.class,
                            Collections.nCopies(80_000, -1),
                            JobOptions.defaults().withDelay(Duration.ofDays(1)));
            operations.set(0);

            jobs.client()
                    .submitBatch(Work.class, IntStream.range(0, due).boxed().toList());
            await().atMost(PATIENCE)
                    .until(() ->
                            ran.size() >= due && jobs.worker().status().get(0).held() == 0);

            assertThat(operations).hasValueLessThan(due / 20);
            assertThat(jobs.monitor().counts(JobQuery.all()))
                    .containsEntry(JobStatus.SUCCEEDED, (long) due)
                    .containsEntry(JobStatus.QUEUED, 80_000L);
            assertThat(jobs.monitor().list(JobQuery.all().withPage(due - 1, 1_000)))
                    .hasSize(1_000)
                    .extracting(JobState::status)
                    .startsWith(JobStatus.SUCCEEDED, JobStatus.QUEUED);
        }
    }

    @Test
    void statementsThatWerePlannedForOneRowReadFewWhenThereAreMany() {
        HikariConfig oneConnection = Pools.config(database);
        oneConnection.setMaximumPoolSize(1);
        Map<String, String> settings =
                PlainContext.parse("service=shop", "sql.datasource=pool", "sql.notifications=false");
        try (HikariDataSource pool = new HikariDataSource(oneConnection);
                IMessageTransport transport = new SqlTransportProvider()
                        .create(new PlainContext(settings, Map.of("pool", pool, "jpa", new PersistenceProvider())))) {
            transport.connect();
            IJobRuntimeStore store = ((ISupportsJobs) transport).jobStore();
            store.submit(newJobs(0, 1));
            database.execute("alter table tidings_job set (autovacuum_enabled = false)");
            database.execute("vacuum analyze tidings_job");
            runOne(store);

            store.submit(newJobs(1, 3_000));
            runOne(store);
        }

        // A connection reports what it has read when it ends.
        String statistics = " from pg_stat_user_tables where relname = 'tidings_job'";
        await().atMost(PATIENCE).until(() -> database.number("select n_tup_upd" + statistics) == 6);
        assertThat(database.number("select seq_tup_read + idx_tup_fetch" + statistics))
                .isLessThan(100);
    }

    private static List<NewJob> newJobs(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> new NewJob("job" + i, "work", "1", null, null, Duration.ZERO))
                .toList();
    }

    private static void runOne(IJobRuntimeStore store) {
        List<JobClaim> claims = store.claim("work", 1, 1);
        assertThat(store.renew(claims)).isEmpty();
        store.reclaim(Set.of("work"));
        JobOutcome success =
                new JobOutcome(claims.get(0), JobStatus.SUCCEEDED, Duration.ZERO, 0, false, JobProgress.NONE, null);
        assertThat(store.settle(List.of(success))).isEmpty();
    }

    private static Messaging start(DataSource pool, JobDefinition.IInvocation work, String... settings) {
        Map<String, String> all = PlainContext.parse("transport=sql", "service=shop", "sql.datasource=pool");
        all.putAll(PlainContext.parse(settings));
        Messaging node = new Messaging(
                new PlainHost(new PlainContext(all, Map.of("pool", pool, "jpa", new PersistenceProvider()))),
                new MessagingSetup(),
                List.of(),
                List.of(new JobDefinition(Work.class, Integer.class, false, work)),
                List.of());
        node.start();
        return node;
    }
}
