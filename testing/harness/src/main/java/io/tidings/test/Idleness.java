package io.tidings.test;

import io.tidings.Address;
import io.tidings.ConsumerStatus;
import io.tidings.Limits;
import io.tidings.cdi.ForTidings;
import io.tidings.core.Messaging;
import io.tidings.core.connection.Connection;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.IJobWorker;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import io.tidings.jobs.JobStatus;
import io.tidings.jobs.JobWorkerStatus;
import io.tidings.spi.ISupportsInspection;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells whether messages or jobs are due or running. */
@Dependent
class Idleness {
    @Inject
    Instance<Messaging> core;

    @Inject
    Recording recording;

    @Inject
    Instance<IJobMonitor> jobs;

    @Inject
    Instance<IJobScheduler> schedules;

    @Inject
    Instance<IJobWorker> worker;

    @Inject
    @ForTidings
    Clock clock;

    /** Work can move between two places while they are looked at in turn, so a look counts only if nothing changed. */
    boolean isIdle() {
        List<Object> before = progress();
        return work().isEmpty() && progress().equals(before);
    }

    boolean isInMemory() {
        return core.get().connections().stream().allMatch(Idleness::isMemory);
    }

    /** What is going on, in words. */
    List<String> work() {
        List<String> work = new ArrayList<>();
        if (recording.pendingSends() > 0) {
            work.add(recording.pendingSends() + " send(s) under way");
        }
        Messaging messaging = core.get();
        List<Connection> connections = messaging.connections();
        connections.stream()
                .skip(1)
                .forEach(store -> findBacklog(store, store.destinations().knownSources(), work));
        findBacklog(connections.get(0), activeSources(), work);
        // A message is held until its outcome has been recorded, which is after it has left its source.
        messaging.admin().consumers().stream()
                .filter(consumer -> consumer.held() > 0)
                .forEach(consumer -> work.add(consumer.held() + " message(s) held by " + consumer.handlers()));
        if (hasJobs()) {
            findJobs(work);
        }
        return work;
    }

    String consumers() {
        List<ConsumerStatus> consumers = core.get().admin().consumers();
        return consumers.isEmpty()
                ? "There is no consumer."
                : consumers.stream()
                        .map(consumer ->
                                "\n  " + consumer.source() + ": " + consumer.state() + " " + consumer.handlers())
                        .collect(Collectors.joining("", "Consumers:", ""));
    }

    private List<Object> progress() {
        return List.of(recording.changes(), hasJobs() ? jobs.get().counts(JobQuery.all()) : Map.of());
    }

    private Set<Address.Source> activeSources() {
        return core.get().admin().consumers().stream()
                .filter(consumer -> consumer.state() != ConsumerStatus.State.PAUSED)
                .map(ConsumerStatus::source)
                .collect(Collectors.toSet());
    }

    /** Only the memory transport's age is sure to cover every message that is due or held. */
    private static void findBacklog(Connection connection, Set<Address.Source> sources, List<String> work) {
        ISupportsInspection inspection = connection.require(ISupportsInspection.class, "waiting for idle");
        connection.call(() -> inspection.inspect(sources)).stream()
                .filter(status -> sources.contains(status.source()))
                .filter(status -> isMemory(connection) ? status.oldestAge() != null : status.backlog() > 0)
                .forEach(status -> work.add(status.backlog() + " message(s) in " + status.source()));
    }

    private void findJobs(List<String> work) {
        Instant now = clock.instant();
        Map<String, Boolean> pausedByType = worker.get().status().stream()
                .collect(Collectors.toMap(JobWorkerStatus::type, JobWorkerStatus::paused));
        // A node fires the schedules of the types that it runs, also while they are paused.
        schedules.get().schedules().stream()
                .filter(schedule -> pausedByType.containsKey(schedule.type()))
                .filter(schedule ->
                        schedule.nextTick() != null && !schedule.nextTick().isAfter(now))
                .forEach(schedule -> work.add("schedule " + schedule.name() + " is due"));
        Stream<JobState> due = jobs(JobStatus.QUEUED)
                .filter(job -> !pausedByType.getOrDefault(job.type(), true)
                        && !job.dueAt().isAfter(now));
        Stream.concat(due, jobs(JobStatus.RUNNING))
                .map(job -> "job " + job.type() + " is " + job.status())
                .distinct()
                .forEach(work::add);
    }

    private Stream<JobState> jobs(JobStatus status) {
        JobQuery first = JobQuery.all().withStatus(status).withPage(0, Limits.MAX_PAGE_SIZE);
        return Stream.iterate(first, JobQuery::nextPage)
                .map(query -> jobs.get().list(query))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(List::stream);
    }

    private boolean hasJobs() {
        return jobs.isResolvable() && jobs.get().isAvailable();
    }

    private static boolean isMemory(Connection connection) {
        return connection.name().startsWith("memory ");
    }
}
