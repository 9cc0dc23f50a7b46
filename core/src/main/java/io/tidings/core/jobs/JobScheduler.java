package io.tidings.core.jobs;

import static java.util.Objects.requireNonNull;

import io.tidings.Limits;
import io.tidings.core.send.MessageIds;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.Job;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobSchedule;
import io.tidings.jobs.JobState;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.NewJob;
import io.tidings.spi.StoredSchedule;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps schedules and turns their ticks into jobs. Every change is a compare-and-set on the schedule, which stores the
 * run with it. So all nodes may try the same tick, and one succeeds.
 */
final class JobScheduler implements IJobScheduler {
    private static final Logger LOG = System.getLogger(JobScheduler.class.getName());

    /** After this long without a node that fires it, a schedule counts as removed from its {@link Job}. */
    private static final Duration ABANDONED = Duration.ofDays(7);

    private final Store store;
    private final JobTypes types;
    private final Arguments arguments;
    private final IJobMonitor monitor;
    private final Runnable onChange;
    private volatile boolean declared;

    JobScheduler(Store store, JobTypes types, Arguments arguments, IJobMonitor monitor, Runnable onChange) {
        this.store = store;
        this.types = types;
        this.arguments = arguments;
        this.monitor = monitor;
        this.onChange = onChange;
    }

    @Override
    public <A> JobSchedule schedule(
            String name, String cron, ZoneId zone, Class<? extends IJob<A>> type, @Nullable A value) {
        String own = undeclared(name);
        Ticks ticks = new Ticks(cron, zone);
        String typeName = types.nameOf(type);
        JobSchedule saved = define(own, ticks, typeName, arguments.write(type, value), false);
        onChange.run();
        return saved;
    }

    @Override
    public boolean unschedule(String name) {
        String own = undeclared(name);
        return store.call(jobs -> jobs.deleteSchedule(own));
    }

    @Override
    public List<JobSchedule> schedules() {
        declareOnce();
        return store.call(jobs -> jobs.schedules(null)).stream()
                .map(StoredSchedule::state)
                .sorted(Comparator.comparing(JobSchedule::name))
                .toList();
    }

    @Override
    public Optional<JobSchedule> find(String name) {
        declareOnce();
        return read(checked(name)).map(StoredSchedule::state);
    }

    @Override
    public void pause(String name) {
        StoredSchedule old;
        do {
            old = require(name);
        } while (!old.state().isPaused() && !advance(old, null, null));
    }

    @Override
    public void resume(String name) {
        StoredSchedule old;
        do {
            old = require(name);
        } while (old.state().isPaused() && !advance(old, ticksOf(old).after(now()), null));
        onChange.run();
    }

    @Override
    public JobHandle trigger(String name) {
        while (true) {
            StoredSchedule old = require(name);
            Optional<JobState> unfinished = unfinishedRun(old);
            NewJob run = runOf(old, null);
            if (unfinished.isPresent() || advance(old, old.state().nextTick(), run)) {
                return new JobHandle(unfinished.map(JobState::id).orElse(run.id()), monitor);
            }
        }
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
                store.call(jobs -> jobs.deleteSchedule(schedule.state().name()));
            }
        }
        return earliest;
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
            advance(schedule, null, null);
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

    /** While its times stay the same a schedule keeps its next tick, so that a restart loses no missed one. */
    private JobSchedule define(String name, Ticks ticks, String type, String stored, boolean byAnnotation) {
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

    private StoredSchedule require(String name) {
        declareOnce();
        String checked = checked(name);
        return read(checked)
                .orElseThrow(() -> new NoSuchElementException("There is no schedule named '" + checked + "'."));
    }

    private Optional<StoredSchedule> read(String name) {
        return store.call(jobs -> jobs.findSchedule(name));
    }

    private Instant now() {
        return store.call(IJobRuntimeStore::now);
    }

    private String undeclared(String name) {
        String checked = checked(name);
        if (types.type(checked).map(JobType::ticks).isPresent()) {
            throw new IllegalArgumentException(
                    "The schedule '" + checked + "' is declared by its job's cron expression."
                            + " Change that, set tidings.job." + checked + ".cron, or pause the schedule.");
        }
        return checked;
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

    private static String checked(String name) {
        return Limits.checkName("schedule name", name);
    }
}
