package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.agroal.api.AgroalDataSource;
import io.tidings.MessagingSetup;
import io.tidings.conformance.PlainContext;
import io.tidings.core.Messaging;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobOptions;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.spi.ITransportContext;
import io.tidings.testing.services.Database;
import io.tidings.testing.services.Postgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.persistence.jpa.PersistenceProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Jobs in real JTA transactions, on one datasource without XA. */
class JobTransactionsTest {
    @Job(name = "charge")
    interface Charge extends IJob<String> {}

    @Nested
    class OnPostgresWithAutoCommitOff extends Cases {
        @Override
        AgroalDataSource pool() throws SQLException {
            Database database = Postgres.shared().createDatabase();
            return Jta.pool(database.url(), database.user(), database.password(), 8, false);
        }
    }

    @Nested
    class OnH2 extends Cases {
        @Override
        AgroalDataSource pool() throws SQLException {
            return Jta.pool(Pools.newH2Url(), "sa", "", 8, true);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Cases {
        private static final JobOptions LATER = JobOptions.defaults().withDelay(Duration.ofHours(1));

        private AgroalDataSource pool;
        private Messaging node;
        private IJobClient jobs;
        private volatile JobDefinition.IInvocation afterCharging;

        abstract AgroalDataSource pool() throws SQLException;

        @BeforeAll
        void start() throws Exception {
            pool = pool();
            Jta.commit(() -> execute("create table charges (id varchar(40))"));
            ITransportContext context = Jta.context(
                    PlainContext.parse(
                            "transport=sql",
                            "service=shop",
                            "sql.datasource=pool",
                            "sql.polling-interval=100ms",
                            "retry.initial-delay=0"),
                    Map.of("pool", pool, "jpa", new PersistenceProvider()));
            JobDefinition charge = new JobDefinition(Charge.class, String.class, true, (order, job) -> {
                execute("insert into charges values ('" + order + "')");
                afterCharging.run(order, job);
            });
            node = new Messaging(new JtaHost(context), new MessagingSetup(), List.of(), List.of(charge), List.of());
            node.start();
            jobs = node.jobs().client();
        }

        @BeforeEach
        void reset() throws Exception {
            afterCharging = (order, job) -> {};
            Jta.commit(() -> execute("delete from charges"));
        }

        @AfterAll
        void stop() {
            node.close();
            pool.close();
        }

        @Test
        void aRowAMessageAndAJobAllCommitOrNone() throws Exception {
            Jta.rollBack(() -> order("rolled back"));
            Jta.Open open = Jta.begin(() -> order("committed"));
            assertThat(jobs.handle("committed").state()).isEmpty();
            open.commit();

            jobs.handle("committed").await(Node.PATIENCE);

            assertThat(jobs.handle("rolled back").state()).isEmpty();
            assertThat(charges()).containsExactly("committed", "row of committed");
            assertThat(node.queue().receive(Order.class).orElseThrow().body()).isEqualTo(new Order("committed"));
        }

        @Test
        void aRepeatedIdLeavesTheTransactionUsableAndACancelRollsBack() throws Exception {
            JobHandle job = jobs.submit(Charge.class, "first", LATER.withId("once"));

            Jta.rollBack(() -> assertThat(job.cancel()).isTrue());
            Jta.commit(() -> {
                jobs.submit(Charge.class, "second", LATER.withId("once"));
                execute("insert into charges values ('after the duplicate')");
            });

            assertThat(job.state().orElseThrow())
                    .extracting(JobState::status, JobState::arguments)
                    .containsExactly(JobStatus.QUEUED, "\"first\"");
            assertThat(charges()).containsExactly("after the duplicate");
        }

        @Test
        void aFailedAttemptsWorkRollsBack() throws Exception {
            afterCharging = (order, job) -> {
                if (job.attempt() == 1) {
                    throw new IOException("declined");
                }
            };

            assertThat(jobs.submit(Charge.class, "order").await(Node.PATIENCE).failedAttempts())
                    .isOne();

            assertThat(charges()).containsExactly("order");
        }

        @Test
        void aWorkerThatHasLostItsLeaseCommitsNothing() throws Exception {
            AtomicInteger runs = new AtomicInteger();
            CountDownLatch takenOver = new CountDownLatch(1);
            afterCharging = (order, job) -> {
                if (runs.incrementAndGet() == 1) {
                    takenOver.await();
                }
            };
            JobHandle job = jobs.submit(Charge.class, "order");
            await().atMost(Node.PATIENCE).until(() -> runs.get() == 1);

            Jta.commit(() -> execute("update tidings_job set lease_until = 0 where status = 'RUNNING'"));
            JobState done = job.await(Node.PATIENCE);
            takenOver.countDown();

            await().atMost(Node.PATIENCE)
                    .until(() -> node.jobs().worker().status().get(0).held() == 0);
            assertThat(charges()).containsExactly("order");
            assertThat(job.state()).contains(done);
        }

        @Test
        void progressShowsBeforeTheCommitAndACancelledJobsWorkRollsBack() throws Exception {
            afterCharging = (order, job) -> {
                job.progress(50);
                await().atMost(Node.PATIENCE).pollInSameThread().until(job::isCancellationRequested);
            };
            JobHandle job = jobs.submit(Charge.class, "order");
            await().atMost(Node.PATIENCE)
                    .until(() -> job.state().orElseThrow().progress().percent() == 50);

            job.cancel();

            assertThat(job.await(Node.PATIENCE).status()).isEqualTo(JobStatus.CANCELLED);
            assertThat(charges()).isEmpty();
        }

        private void order(String id) throws SQLException {
            execute("insert into charges values ('row of " + id + "')");
            node.queue().enqueue(new Order(id));
            jobs.submit(Charge.class, id, JobOptions.defaults().withId(id));
        }

        private void execute(String sql) throws SQLException {
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        }

        private List<String> charges() throws Exception {
            List<String> ids = new ArrayList<>();
            Jta.commit(() -> {
                try (Connection connection = pool.getConnection();
                        Statement statement = connection.createStatement();
                        ResultSet rows = statement.executeQuery("select id from charges order by id")) {
                    while (rows.next()) {
                        ids.add(rows.getString(1));
                    }
                }
            });
            return ids;
        }
    }

    record Order(String id) {}
}
