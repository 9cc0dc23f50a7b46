package io.tidings.core.jobs;

import io.tidings.Limits;
import io.tidings.core.send.MessageIds;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.JobHandle;
import io.tidings.jobs.JobOptions;
import io.tidings.jobs.JobState;
import io.tidings.spi.IJobRuntimeStore;
import io.tidings.spi.NewJob;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Names, encodes and stores jobs. */
final class JobClient implements IJobClient {
    private static final Logger LOG = System.getLogger(JobClient.class.getName());

    private final Store store;
    private final JobTypes types;
    private final Arguments arguments;
    private final IJobMonitor monitor;
    private final Set<String> reportedTypes = ConcurrentHashMap.newKeySet();

    JobClient(Store store, JobTypes types, Arguments arguments, IJobMonitor monitor) {
        this.store = store;
        this.types = types;
        this.arguments = arguments;
        this.monitor = monitor;
    }

    @Override
    public <A> JobHandle submit(Class<? extends IJob<A>> type, @Nullable A value, JobOptions options) {
        return store(type, Collections.singletonList(value), options).get(0);
    }

    @Override
    public <A> List<JobHandle> submitBatch(
            Class<? extends IJob<A>> type, List<? extends A> values, JobOptions options) {
        if (options.id().isPresent()) {
            throw new IllegalArgumentException("The jobs of a batch cannot share an id. Submit them one by one.");
        }
        Limits.checkRange("The number of jobs in a batch", values.size(), 0, Limits.MAX_BATCH_SIZE);
        return store(type, values, options);
    }

    @Override
    public JobHandle handle(String id) {
        return new JobHandle(Limits.checkName("job id", id), monitor);
    }

    private List<JobHandle> store(Class<? extends IJob<?>> type, List<?> values, JobOptions options) {
        boolean doomed = store.isDoomed() && !options.outsideTransaction();
        String name = types.nameOf(type);
        List<NewJob> jobs = values.stream()
                .map(value -> new NewJob(
                        options.id().orElseGet(MessageIds::next),
                        name,
                        arguments.write(type, value),
                        null,
                        options.runAt().orElse(null),
                        options.delay()))
                .toList();
        if (!doomed && !jobs.isEmpty()) {
            Function<IJobRuntimeStore, Boolean> insert = jobStore -> {
                jobStore.submit(jobs).forEach(taken -> jobStore.find(taken).ifPresent(job -> checkSameType(job, name)));
                return true;
            };
            if (options.outsideTransaction()) {
                store.call(insert);
            } else {
                store.join(insert);
            }
        }
        if (types.type(name).isEmpty() && reportedTypes.add(name)) {
            LOG.log(
                    Level.WARNING,
                    type.getName() + " is no bean on this node, so its jobs wait for a node that has it."
                            + " If this one should run them, give the class a scope such as @ApplicationScoped.");
        }
        return jobs.stream().map(job -> new JobHandle(job.id(), monitor)).toList();
    }

    private static void checkSameType(JobState existing, String type) {
        if (!existing.type().equals(type)) {
            throw new IllegalArgumentException(
                    "The id '" + existing.id() + "' belongs to a job of type '" + existing.type() + "', so this '"
                            + type + "' was not submitted. Give each type its own ids, for example with a prefix.");
        }
    }
}
