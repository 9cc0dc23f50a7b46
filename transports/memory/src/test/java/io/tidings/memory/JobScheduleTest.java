package io.tidings.memory;

import static io.tidings.memory.JobNodes.PATIENCE;
import static io.tidings.memory.JobNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.ConfigurationException;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.core.jobs.Jobs;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.TimeZone;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JobScheduleTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @RegisterExtension
    final JobNodes nodes = new JobNodes();

    private final List<Instant> runs = new CopyOnWriteArrayList<>();

    @Job(name = "nightly", cron = "15 2 * * *", zone = "Europe/Berlin")
    interface Nightly extends IJob<Void> {}

    @Job(name = "report")
    interface Report extends IJob<String> {}

    @Test
    void aNightlyJobRunsOnceADayOnThreeNodesThroughBothClockChangesAndAnOutage() {
        TimeZone original = TimeZone.getDefault();
        try {
            LocalDate first = LocalDate.parse("2030-03-29");
            LocalDate last = LocalDate.parse("2030-10-29");
            LocalDate outage = LocalDate.parse("2030-07-01");
            nodes.moveClockTo(first.atStartOfDay(BERLIN).toInstant());
            Jobs jobs = startInThreeZones();
            for (LocalDate day : first.datesUntil(last.plusDays(1)).toList()) {
                if (day.equals(outage)) {
                    nodes.stop();
                    nodes.moveClockTo(day.atTime(9, 0).atZone(BERLIN).toInstant());
                    jobs = startInThreeZones();
                    awaitQuiet(jobs);
                } else {
                    passNight(jobs, day);
                }
            }

            assertThat(runs)
                    .map(run -> LocalDate.ofInstant(run, BERLIN))
                    .isEqualTo(first.datesUntil(last.plusDays(1)).toList());
            assertThat(runs).contains(at("2030-03-31T03:00+02:00"), at("2030-10-27T02:15+02:00"));
        } finally {
            TimeZone.setDefault(original);
        }
    }

    @Test
    void manyMissedTicksMakeOneRun() {
        Jobs jobs = nightly();

        nodes.clock.advance(Duration.ofDays(5));

        awaitQuiet(jobs);
        assertThat(runs).containsExactly(at("2030-01-01T02:15+01:00"));
        assertThat(nextTick(jobs)).isEqualTo(at("2030-01-06T02:15+01:00"));
    }

    @Test
    void neitherATickNorATriggerOverlapsAnUnfinishedRun() throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        Jobs jobs = nodes.start(Nightly.class, Void.class, (none, context) -> finish.await());
        JobHandle running = jobs.scheduler().trigger("nightly");

        nodes.clock.advance(Duration.ofDays(1));
        eventually(() -> assertThat(nextTick(jobs)).isAfter(nodes.clock.instant()));

        assertThat(jobs.scheduler().trigger("nightly").id()).isEqualTo(running.id());
        finish.countDown();
        running.await(PATIENCE);
        assertThat(jobs.monitor().count(JobQuery.all().withSchedule("nightly"))).isEqualTo(1);
    }

    @Test
    void aPauseOutlastsARestartAndIsNotMadeUpFor() throws Exception {
        nightly().scheduler().pause("nightly");
        nodes.stop();
        nodes.clock.advance(Duration.ofDays(3));
        Jobs jobs = nightly("job.nightly.cron=30 4 * * *");

        jobs.scheduler().trigger("nightly").await(PATIENCE);
        assertThat(jobs.scheduler().find("nightly").orElseThrow().isPaused()).isTrue();
        jobs.scheduler().resume("nightly");

        assertThat(nextTick(jobs)).isEqualTo(at("2030-01-04T04:30+01:00"));
        assertThat(runs).containsExactly(nodes.clock.instant());
    }

    @Test
    void aScheduleThatIsNoLongerDeclaredStopsFiringAndGoesInTheEnd() {
        nightly();
        nodes.stop();
        Jobs jobs = nightly("job.nightly.cron=off");

        nodes.clock.advance(Duration.ofDays(8));

        eventually(() -> assertThat(jobs.scheduler().schedules()).isEmpty());
        assertThat(jobs.monitor().count(JobQuery.all())).isZero();
    }

    @Test
    void aScheduleMadeInCodePassesItsArgumentsAndKeepsItsTickWhenMadeAgain() {
        List<Object> reports = new CopyOnWriteArrayList<>();
        JobDefinition.IInvocation work = (region, context) -> reports.add(region);
        IJobScheduler scheduler = nodes.start(Report.class, String.class, work, "jobs.worker=false")
                .scheduler();
        JobSchedule made = scheduler.schedule("north", "@hourly", BERLIN, Report.class, "old");
        nodes.clock.advance(Duration.ofHours(2));

        assertThat(scheduler.schedule(" north ", "@hourly", BERLIN, Report.class, "new"))
                .isEqualTo(made);
        nodes.start(Report.class, String.class, work);

        eventually(() -> assertThat(reports).containsExactly("new"));
        assertThat(scheduler.unschedule("north")).isTrue();
        assertThatThrownBy(() -> scheduler.trigger("north")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void aDeclaredScheduleCannotBeRemovedAndAWrongOneFailsTheDeployment() {
        assertThatThrownBy(() -> nightly().scheduler().unschedule("nightly"))
                .hasMessageContaining("tidings.job.nightly.cron");
        assertThatThrownBy(() -> nightly("job.nightly.zone=Europe/Bonn"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("Nightly", "Europe/Bonn");
        assertThatThrownBy(
                        () -> nodes.start(Report.class, String.class, (text, context) -> {}, "job.report.cron=@daily"))
                .hasMessageContainingAll("Report", "takes arguments");
    }

    /** A night with a clock change passes by the half hour, so that a second run would have its chance. */
    private void passNight(Jobs jobs, LocalDate day) {
        Instant midnight = day.atStartOfDay(BERLIN).toInstant();
        Instant morning = day.atTime(5, 0).atZone(BERLIN).toInstant();
        boolean clocksChange = Duration.between(midnight, morning).toHours() != 5;
        for (Instant time = clocksChange ? midnight : morning; !time.isAfter(morning); time = time.plusSeconds(1_800)) {
            nodes.moveClockTo(time);
            awaitQuiet(jobs);
        }
    }

    private Jobs startInThreeZones() {
        return Stream.of("America/Los_Angeles", "Asia/Kolkata", "UTC")
                .map(zone -> {
                    TimeZone.setDefault(TimeZone.getTimeZone(zone));
                    return nightly();
                })
                .toList()
                .get(0);
    }

    private Jobs nightly(String... settings) {
        return nodes.start(Nightly.class, Void.class, (none, context) -> runs.add(context.scheduledFor()), settings);
    }

    private void awaitQuiet(Jobs jobs) {
        jobs.scheduler().resume("nightly"); // changes nothing, but makes the node look now
        eventually(() -> {
            assertThat(nextTick(jobs)).isAfter(nodes.clock.instant());
            assertThat(jobs.monitor().list(JobQuery.all()))
                    .allMatch(job -> job.status().isFinished());
        });
    }

    private static Instant nextTick(Jobs jobs) {
        return jobs.scheduler().find("nightly").orElseThrow().nextTick();
    }

    private static Instant at(String time) {
        return OffsetDateTime.parse(time).toInstant();
    }
}
