package io.tidings.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.IQueue;
import io.tidings.Limits;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobOptions;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@TidingsTest({Shop.class, JobHarnessTest.NightlyOrder.class, JobHarnessTest.Reminder.class})
class JobHarnessTest {
    @Job(cron = "15 2 * * *", zone = "Europe/Berlin")
    @ApplicationScoped
    static class NightlyOrder implements IJob<Void> {
        @Inject
        IQueue queue;

        @Override
        public void run(Void none, IJobContext context) {
            queue.enqueue(new Shop.Order("nightly"));
        }
    }

    @ApplicationScoped
    static class Reminder implements IJob<Integer> {
        @Inject
        IQueue queue;

        @Inject
        IJobClient jobs;

        @Override
        public void run(Integer left, IJobContext context) {
            if (left > 0) {
                jobs.submit(Reminder.class, left - 1);
            } else {
                queue.enqueue(new Shop.Order("reminded"));
            }
        }
    }

    @Inject
    IJobClient jobs;

    @Inject
    IJobScheduler scheduler;

    @Inject
    MessagingHarness harness;

    @BeforeEach
    void bePatient() {
        harness.setTimeout(Duration.ofMinutes(1));
    }

    @Test
    void aNightlyJobAndWhatItSendsHaveRunWhenAdvanceReturns() {
        for (int night = 1; night <= 5; night++) {
            harness.clear();

            harness.advance(Duration.ofHours(25));

            assertThat(harness.sent(Shop.Invoice.class)).contains(new Shop.Invoice("nightly"));
        }
    }

    @Test
    void idleWaitsForJobsThatSubmitJobs() {
        jobs.submit(Reminder.class, 30);

        harness.awaitIdle();

        assertThat(harness.sent(Shop.Invoice.class)).contains(new Shop.Invoice("reminded"));
    }

    @Test
    void aDueJobIsSeenBehindMoreThanAPageOfLaterOnes() {
        Instant inAMinute = harness.clock().instant().plusSeconds(60);
        jobs.submit(Reminder.class, 0, JobOptions.defaults().withRunAt(inAMinute));
        jobs.submitBatch(
                Reminder.class,
                Collections.nCopies(Limits.MAX_PAGE_SIZE, 0),
                JobOptions.defaults().withDelay(Duration.ofDays(1)));

        harness.advance(Duration.ofMinutes(1));

        assertThat(harness.sent(Shop.Invoice.class)).contains(new Shop.Invoice("reminded"));
    }

    /** Not a bean of this application. */
    static class Elsewhere implements IJob<Void> {
        @Override
        public void run(Void none, IJobContext context) {}
    }

    @Test
    void aScheduleThatThisNodeDoesNotRunDoesNotKeepItBusy() {
        scheduler.schedule("foreign", "* * * * *", ZoneOffset.UTC, Elsewhere.class, null);

        harness.advance(Duration.ofMinutes(2));

        assertThat(scheduler.find("foreign").orElseThrow().lastJobId()).isNull();
    }
}
