package io.tidings.core.jobs;

import io.tidings.ConfigurationException;
import io.tidings.core.connection.Connection;
import io.tidings.core.dispatch.Verdicts;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.send.Codec;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.IJobTypeRegistry;
import io.tidings.jobs.IJobWorker;
import java.util.List;
import java.util.function.Function;

/** One application's jobs. Submitting works as soon as this is made; running waits for {@link #start}. */
public final class Jobs {
    private final JobTypes types;
    private final JobMonitor monitor;
    private final JobClient client;
    private final Timetable timetable;
    private final JobScheduler scheduler;
    private final JobWorker worker;

    /**
     * Checks the beans and their settings, and does no I/O.
     *
     * @param connection the SQL store, or else the transport
     * @param verdicts applies the retry policy to what comes from a connection
     * @throws ConfigurationException if a job is wrong, or has no store to run from
     */
    public Jobs(
            Environment environment,
            Connection connection,
            List<JobDefinition> definitions,
            Codec codec,
            int defaultAttempts,
            Function<Connection, Verdicts> verdicts) {
        Store store = new Store(environment, connection);
        RunningJobs running = new RunningJobs();
        JobWatch watch = new JobWatch(store, running, environment.settings());
        types = new JobTypes(definitions, environment.settings(), defaultAttempts);
        Arguments arguments = new Arguments(codec, definitions);
        monitor = new JobMonitor(store, watch::lookSoon);
        client = new JobClient(store, types, arguments, monitor);
        timetable = new Timetable(store, types);
        scheduler = new JobScheduler(timetable, types, arguments, monitor, watch::lookSoon);
        worker = new JobWorker(environment, store, watch, running);
        for (JobType type : types.all()) {
            try {
                if (type.enabled()) {
                    worker.add(type, arguments, verdicts);
                }
            } catch (ConfigurationException e) {
                throw new ConfigurationException(
                        type.definition().bean().getName() + " is a job. " + e.getMessage(), e);
            }
        }
    }

    public void start() {
        worker.start(timetable);
    }

    /** Takes no more jobs. {@link #awaitStop} does the rest. */
    public void stop() {
        worker.stop();
    }

    /** Waits for running jobs until the deadline, then interrupts them and gives them back with no attempt spent. */
    public void awaitStop(Deadline deadline) {
        worker.awaitStop(deadline);
    }

    public IJobClient client() {
        return client;
    }

    public IJobMonitor monitor() {
        return monitor;
    }

    public IJobScheduler scheduler() {
        return scheduler;
    }

    public IJobWorker worker() {
        return worker;
    }

    public IJobTypeRegistry types() {
        return types;
    }
}
