package io.tidings.core.jobs;

import io.tidings.Limits;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobSchedule;
import io.tidings.spi.StoredSchedule;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes and steers schedules at the application's request. */
final class JobScheduler implements IJobScheduler {
    private final Timetable timetable;
    private final JobTypes types;
    private final Arguments arguments;
    private final IJobMonitor monitor;
    private final Runnable onChange;

    JobScheduler(Timetable timetable, JobTypes types, Arguments arguments, IJobMonitor monitor, Runnable onChange) {
        this.timetable = timetable;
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
        JobSchedule saved = timetable.define(own, ticks, typeName, arguments.write(type, value), false);
        onChange.run();
        return saved;
    }

    @Override
    public boolean unschedule(String name) {
        return timetable.delete(undeclared(name));
    }

    @Override
    public List<JobSchedule> schedules() {
        timetable.declareOnce();
        return timetable.all().stream()
                .map(StoredSchedule::state)
                .sorted(Comparator.comparing(JobSchedule::name))
                .toList();
    }

    @Override
    public Optional<JobSchedule> find(String name) {
        return read(name).map(StoredSchedule::state);
    }

    @Override
    public void pause(String name) {
        StoredSchedule old;
        do {
            old = require(name);
        } while (!old.state().isPaused() && !timetable.pause(old));
    }

    @Override
    public void resume(String name) {
        StoredSchedule old;
        do {
            old = require(name);
        } while (old.state().isPaused() && !timetable.resume(old));
        onChange.run();
    }

    @Override
    public JobHandle trigger(String name) {
        Optional<String> run;
        do {
            run = timetable.trigger(require(name));
        } while (run.isEmpty());
        return new JobHandle(run.get(), monitor);
    }

    private Optional<StoredSchedule> read(String name) {
        timetable.declareOnce();
        return timetable.read(checked(name));
    }

    private StoredSchedule require(String name) {
        return read(name)
                .orElseThrow(() -> new NoSuchElementException("There is no schedule named '" + checked(name) + "'."));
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

    private static String checked(String name) {
        return Limits.checkName("schedule name", name);
    }
}
