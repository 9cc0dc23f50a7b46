package io.tidings.core.jobs;

import static java.util.Objects.requireNonNull;

import io.tidings.core.send.MessageIds;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobSchedule;
import io.tidings.jobs.JobState;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.NewJob;
import io.tidings.spi.StoredSchedule;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps schedules and turns their ticks into jobs. Every change is a compare-and-set on the schedule, which stores the
 * run with it. So all nodes may try the same tick, and one succeeds.
 */
final class Timetable {
    private static final Logger LOG = System.getLogger(Timetable.class.getName());

    /** After this long without a node that fires it, a schedule counts as removed from its {@link Job}. */
    private static final Duration ABANDONED = Duration.ofDays(7);

    private final Store store;
    private final JobTypes types;
    private volatile boolean declared;

    Timetable(Store store, JobTypes types) {
        this.store = store;
        this.types = types;
    }

    /** Brings the stored schedules in line with this node's beans. Of nodes that disagree, the last to start wins. */
    void declareOnce() {
        if (!declared) {
            declare(name -> true);
            declared = true;
        }
    }

    /** Puts back the declared schedules that someone has deleted. */
    void restoreDeclared() {
        declare(name -> read(name).isEmpty());
    }

    /** Fires the schedules that are due, and returns the next tick of this node's schedules, or else the horizon. */
    Instant fire(Instant now, Instant horizon) {
        Instant earliest = horizon;
        for (StoredSchedule schedule : store.call(jobs -> jobs.schedules(horizon))) {
            Instant tick = requireNonNull(schedule.state().nextTick());
            JobType type =
                    types.type(schedule.state().type()).filter(JobType::enabled).orElse(null);
            if (type != null && (!schedule.declared() || type.ticks() != null)) {
                Instant next =
                        tick.isAfter(now) ? tick : fire(schedule, tick, now).orElse(horizon);
                earliest = next.isBefore(earliest) ? next : earliest;
            } else if (type != null && tick.plus(ABANDONED).isBefore(now)) {
                delete(schedule.state().name());
            }
        }
        return earliest;
    }

    /** While its times stay the same a schedule keeps its next tick, so that a restart loses no missed one. */
    JobSchedule define(String name, Ticks ticks, String type, String stored, boolean byAnnotation) {
        while (true) {
            StoredSchedule old = read(name).orElse(null);
            JobSchedule was = old == null ? null : old.state();
            boolean keepsTick = was != null
                    && (was.isPaused()
                            || (was.cron().equals(ticks.expression())
                                    && was.zone().equals(ticks.zone())));
            JobSchedule state = new JobSchedule(
                    name,
                    type,
                    ticks.expression(),
                    ticks.zone(),
                    was != null && keepsTick ? was.nextTick() : ticks.after(now()),
                    was == null ? null : was.lastJobId());
            if ((old != null && old.equals(new StoredSchedule(state, stored, byAnnotation, old.revision())))
                    || store.call(jobs -> jobs.saveSchedule(old, revised(state, stored, byAnnotation), null))) {
                return state;
            }
        }
    }

    /** Like {@link #resume}, returns false if the schedule has changed since it was read. */
    boolean pause(StoredSchedule old) {
        return advance(old, null, null);
    }

    boolean resume(StoredSchedule old) {
        return advance(old, ticksOf(old).after(now()), null);
    }

    /** Returns the id of the unfinished run, or else of a new one; nothing if the schedule has changed since it was read. */
    Optional<String> trigger(StoredSchedule old) {
        return unfinishedRun(old).map(JobState::id).or(() -> {
            NewJob run = runOf(old, null);
            return advance(old, old.state().nextTick(), run) ? Optional.of(run.id()) : Optional.empty();
        });
    }

    boolean delete(String name) {
        return store.call(jobs -> jobs.deleteSchedule(name));
    }

    List<StoredSchedule> all() {
        return store.call(jobs -> jobs.schedules(null));
    }

    Optional<StoredSchedule> read(String name) {
        return store.call(jobs -> jobs.findSchedule(name));
    }

    private Optional<Instant> fire(StoredSchedule schedule, Instant tick, Instant now) {
        String name = schedule.state().name();
        try {
            Instant next = ticksOf(schedule).after(now);
            boolean overlaps = unfinishedRun(schedule).isPresent();
            if (advance(schedule, next, overlaps ? null : runOf(schedule, tick)) && overlaps) {
                LOG.log(
                        Level.INFO,
                        "The schedule '" + name + "' skips its tick of " + tick + ", because its last run, the job "
                                + schedule.state().lastJobId() + ", is unfinished.");
            }
            return Optional.of(next);
        } catch (IllegalArgumentException e) {
            LOG.log(Level.ERROR, "The schedule '" + name + "' is paused until it is replaced. " + e.getMessage());
            pause(schedule);
            return Optional.empty();
        }
    }

    private void declare(Predicate<String> needed) {
        for (JobType type : types.all()) {
            if (type.ticks() != null && needed.test(type.name())) {
                define(type.name(), type.ticks(), type.name(), "", true);
            }
        }
    }

    private boolean advance(StoredSchedule old, @Nullable Instant nextTick, @Nullable NewJob run) {
        JobSchedule was = old.state();
        JobSchedule state = new JobSchedule(
                was.name(), was.type(), was.cron(), was.zone(), nextTick, run == null ? was.lastJobId() : run.id());
        return store.call(jobs -> jobs.saveSchedule(old, revised(state, old.arguments(), old.declared()), run));
    }

    private Optional<JobState> unfinishedRun(StoredSchedule schedule) {
        return Optional.ofNullable(schedule.state().lastJobId())
                .flatMap(id -> store.call(jobs -> jobs.find(id)))
                .filter(job -> !job.status().isFinished());
    }

    private Instant now() {
        return store.call(IJobRuntimeStore::now);
    }

    /** A random revision cannot come round again when a schedule is deleted and made anew. */
    private static StoredSchedule revised(JobSchedule state, String stored, boolean byAnnotation) {
        return new StoredSchedule(
                state, stored, byAnnotation, ThreadLocalRandom.current().nextLong());
    }

    private static NewJob runOf(StoredSchedule schedule, @Nullable Instant tick) {
        JobSchedule state = schedule.state();
        return new NewJob(MessageIds.next(), state.type(), schedule.arguments(), state.name(), tick, Duration.ZERO);
    }

    private static Ticks ticksOf(StoredSchedule schedule) {
        return new Ticks(schedule.state().cron(), schedule.state().zone());
    }
}
