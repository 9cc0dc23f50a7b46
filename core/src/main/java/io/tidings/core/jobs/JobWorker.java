package io.tidings.core.jobs;

import io.tidings.ConsumerStatus;
import io.tidings.DestinationDeclaration;
import io.tidings.core.connection.Connection;
import io.tidings.core.dispatch.Verdicts;
import io.tidings.core.host.Deadline;
import io.tidings.core.host.Environment;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.SafeText;
import io.tidings.core.loop.ReceiveLoop;
import io.tidings.jobs.IJobWorker;
import io.tidings.jobs.JobWorkerStatus;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The receive loops of the job types that this node runs. */
final class JobWorker implements IJobWorker {
    private static final Logger LOG = System.getLogger(JobWorker.class.getName());
    private static final Duration TIMEOUT_CHECK = Duration.ofMillis(100);

    private record Line(JobType type, JobQueue queue, ReceiveLoop loop) {
        ConsumerStatus status() {
            return loop.status(List.of());
        }
    }

    private final Environment environment;
    private final Store store;
    private final JobWatch watch;
    private final RunningJobs running;
    private final Map<String, Line> lines = new LinkedHashMap<>();
    private volatile boolean stopping;

    JobWorker(Environment environment, Store store, JobWatch watch, RunningJobs running) {
        this.environment = environment;
        this.store = store;
        this.watch = watch;
        this.running = running;
    }

    /** Adds a type, before {@link #start}. */
    void add(JobType type, Arguments arguments, Function<Connection, Verdicts> verdicts) {
        JobQueue queue = new JobQueue(type.name(), store.direct(), watch::lookSoon);
        Connection connection = store.connection().view(queue);
        ReceiveLoop loop = new ReceiveLoop(
                DestinationDeclaration.of(queue.address()),
                connection,
                environment,
                type.maxConcurrency(),
                task -> environment
                        .host()
                        .handlerExecutor()
                        .orElse(environment.threads())
                        .execute(task),
                new JobRunner(type, environment, queue, arguments, verdicts.apply(connection), running),
                IMessageObserver.NONE);
        lines.put(type.name(), new Line(type, queue, loop));
    }

    void start(Timetable timetable) {
        if (lines.isEmpty() || stopping) {
            return;
        }
        if (!store.connection().transport().isDurable()) {
            timetable.declareOnce(); // in memory, so that a test can move the clock as soon as it has started
        }
        lines.values().forEach(line -> line.loop().start());
        LOG.log(
                Level.INFO,
                lines.values().stream()
                        .map(line -> line.type().summary())
                        .collect(Collectors.joining("\n  ", "This node runs these jobs:\n  ", "")));
        JobWatch.Charges charges = new JobWatch.Charges(
                lines.values().stream().map(Line::queue).toList(),
                timetable,
                () -> lines.values().stream().anyMatch(line -> line.status().held() > 0),
                () -> !stopping);
        environment.threads().execute(() -> watch.run(charges));
        if (lines.values().stream().anyMatch(line -> line.type().timeout() != null)) {
            var _ = environment.threads().every(TIMEOUT_CHECK, running::interruptOverdue);
        }
    }

    /** Takes no more jobs and fires no more schedules. Running jobs can still report and be cancelled. */
    void stop() {
        stopping = true;
        lines.values().forEach(line -> line.loop().stop());
    }

    void awaitStop(Deadline deadline) {
        lines.values().forEach(line -> line.loop().awaitStop(deadline));
        watch.stop();
    }

    @Override
    public List<JobWorkerStatus> status() {
        return lines.values().stream().map(this::statusOf).toList();
    }

    @Override
    public void pause(String type) {
        line(type).loop().setPaused(true);
    }

    @Override
    public void resume(String type) {
        line(type).loop().setPaused(false);
    }

    private JobWorkerStatus statusOf(Line line) {
        ConsumerStatus loop = line.status();
        return new JobWorkerStatus(
                line.type().name(),
                line.type().maxConcurrency(),
                loop.state() == ConsumerStatus.State.PAUSED,
                loop.held(),
                loop.state() == ConsumerStatus.State.FAILING ? loop.problem() : watch.problem());
    }

    private Line line(String type) {
        Line line = lines.get(type.strip());
        if (line == null) {
            throw new IllegalArgumentException(
                    "This node runs no jobs of type '" + SafeText.line(type) + "'. It runs " + lines.keySet() + ".");
        }
        return line;
    }
}
