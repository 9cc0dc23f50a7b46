package io.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.IJobTypeRegistry;
import io.tidings.jobs.IJobWorker;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobOptions;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.Transactional;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobBeanTest {
    @RegisterExtension
    final Application application = new Application();

    abstract static class Listing<T> implements IJob<List<T>> {
        @Inject
        Journal journal;

        @Inject
        Visit visit;

        @Override
        public void run(List<T> items, IJobContext context) {
            visit.begin();
            journal.add(items.toString());
        }
    }

    @Dependent
    @Job(name = "orders.list")
    static class OrderListing extends Listing<Order> {}

    @RequestScoped
    static class Visit {
        @Inject
        Journal journal;

        void begin() {
            journal.add("begin");
        }

        @PreDestroy
        void end() {
            journal.add("end");
        }
    }

    @Test
    void aJobBeanGetsTypedArgumentsAndARequestScopeForEachRun() throws Exception {
        application.start(OrderListing.class, Visit.class, Nightly.class);

        for (String id : List.of("1", "2")) {
            JobState done =
                    client().submit(OrderListing.class, List.of(new Order(id))).await(Application.PATIENCE);
            assertThat(done.type()).isEqualTo("orders.list");
        }

        assertThat(application.awaitEntries(6))
                .containsExactly("begin", "[Order[id=1]]", "end", "begin", "[Order[id=2]]", "end");
        IJobTypeRegistry types = application.get(IJobTypeRegistry.class);
        assertThat(types.names()).containsExactly(Nightly.class.getName(), "orders.list");
        assertThat(types.find("orders.list")).contains(OrderListing.class);
        assertThat(application.get(IJobWorker.class).status()).hasSize(2);
    }

    @ApplicationScoped
    @Job(cron = "15 2 * * *", zone = " europe/berlin ")
    static class Nightly implements IJob<Void> {
        @Override
        public void run(Void none, IJobContext context) {}
    }

    @Test
    void aCronAttributeDeclaresASchedule() throws Exception {
        IJobScheduler scheduler = application.start(Nightly.class).get(IJobScheduler.class);

        assertThat(scheduler.schedules()).singleElement().satisfies(schedule -> {
            assertThat(schedule.zone()).isEqualTo(ZoneId.of("Europe/Berlin"));
            assertThat(schedule.nextTick()).isInTheFuture();
        });
        assertThat(scheduler
                        .trigger(Nightly.class.getName())
                        .await(Application.PATIENCE)
                        .status())
                .isEqualTo(JobStatus.SUCCEEDED);
    }

    @ApplicationScoped
    static class Note implements IJob<String> {
        @Inject
        Journal journal;

        @Override
        public void run(String text, IJobContext context) {
            journal.add(text);
        }
    }

    @ApplicationScoped
    static class FailingOnce implements IJob<Void> {
        @Inject
        IJobClient jobs;

        @Inject
        IJobTypeRegistry types;

        @Override
        @Transactional
        public void run(Void none, IJobContext context) throws IOException {
            assertThat(types.nameOf(getClass())).isEqualTo(FailingOnce.class.getName());
            jobs.submit(Note.class, "from attempt " + context.attempt());
            if (context.attempt() == 1) {
                throw new IOException("checked, and rolled back all the same");
            }
        }
    }

    @Test
    void aTransactionalJobsWorkCommitsWithItsSuccessAlone() throws Exception {
        application.withJta().start(Note.class, FailingOnce.class);

        assertThat(client().submit(FailingOnce.class)
                        .await(Application.PATIENCE)
                        .failedAttempts())
                .isEqualTo(1);

        assertThat(application.awaitEntries(1)).containsExactly("from attempt 2");
        assertThat(application.get(IJobMonitor.class).count(JobQuery.all())).isEqualTo(2);
    }

    @Test
    void submittingAndCancellingFollowTheCallersTransaction() throws Exception {
        TransactionManager transactions =
                application.withJta().start(Note.class).get(TransactionManager.class);
        JobHandle later =
                client().submit(Note.class, "later", JobOptions.defaults().withDelay(Duration.ofHours(1)));

        transactions.begin();
        JobHandle rolledBack = client().submit(Note.class, "rolled back");
        client().submit(Note.class, "outside", JobOptions.defaults().withOutsideTransaction(true));
        assertThat(later.cancel()).isTrue();
        assertThatThrownBy(() -> rolledBack.await(Application.PATIENCE)).hasMessageContaining("has not committed");
        transactions.setRollbackOnly();
        JobHandle doomed = client().submit(Note.class, "doomed");
        transactions.rollback();
        assertThat(later.state().orElseThrow().status()).isEqualTo(JobStatus.QUEUED);
        transactions.begin();
        client().submit(Note.class, "committed");
        later.cancel();
        transactions.commit();

        assertThat(application.awaitEntries(2)).containsExactlyInAnyOrder("outside", "committed");
        assertThat(rolledBack.state()).isEmpty();
        assertThat(doomed.state()).isEmpty();
        assertThat(later.state().orElseThrow().status()).isEqualTo(JobStatus.CANCELLED);
    }

    @Dependent
    @Job(cron = "61 * * * *")
    static class BadCron extends Nightly {}

    @Dependent
    @Job
    static class NoJob {}

    @Test
    void aWrongJobFailsTheDeploymentAndIsNamed() {
        assertThatThrownBy(() -> application.start(BadCron.class)).hasMessageContainingAll("BadCron", "'61 * * * *'");
        application.stop();
        assertThatThrownBy(() -> application.start(NoJob.class)).hasMessageContainingAll("NoJob", "implements IJob");
    }

    private IJobClient client() {
        return application.get(IJobClient.class);
    }
}
