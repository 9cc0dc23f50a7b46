package io.tidings.core.jobs;

import io.tidings.ConfigurationException;
import io.tidings.core.host.SafeText;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobTypeRegistry;
import io.tidings.jobs.Job;
import io.tidings.spi.Settings;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** This node's job beans, by name. */
final class JobTypes implements IJobTypeRegistry {
    private static final Logger LOG = System.getLogger(JobTypes.class.getName());

    private final Map<String, JobType> byName = new TreeMap<>();
    private final Map<Class<?>, JobType> byClass = new HashMap<>();

    JobTypes(List<JobDefinition> definitions, Settings settings, int defaultAttempts) {
        for (JobDefinition definition : definitions) {
            JobType type = JobType.of(definition, settings, defaultAttempts);
            JobType earlier = byName.put(type.name(), type);
            if (earlier != null) {
                throw new ConfigurationException(earlier.definition().bean().getName() + " and "
                        + definition.bean().getName() + " both have the job name '" + type.name()
                        + "'. Rename one in its @Job.");
            }
            byClass.put(definition.bean(), type);
        }
        settings.keys().stream()
                .filter(key ->
                        key.startsWith("job.") && byName.keySet().stream().noneMatch(name -> isKeyOf(name, key)))
                .forEach(key -> LOG.log(
                        Level.WARNING,
                        Settings.PREFIX + SafeText.line(key) + " has no effect on this node, whose jobs are "
                                + byName.keySet() + "."));
    }

    @Override
    public String nameOf(Class<? extends IJob<?>> named) {
        Class<?> type = named;
        while (type.isSynthetic() && IJob.class.isAssignableFrom(type.getSuperclass())) {
            type = type.getSuperclass(); // getClass() of an intercepted bean is a subclass that the container has made
        }
        JobType known = byClass.get(type);
        if (known != null) {
            return known.name();
        }
        if (Modifier.isAbstract(type.getModifiers()) && type.getDeclaredAnnotation(Job.class) == null) {
            throw new IllegalArgumentException(
                    type.getName() + " is abstract, so no node could run it. Name the job's bean class.");
        }
        return JobType.nameOf(type);
    }

    @Override
    public Optional<Class<?>> find(String name) {
        return type(name.strip()).map(type -> type.definition().bean());
    }

    @Override
    public List<String> names() {
        return List.copyOf(byName.keySet());
    }

    Optional<JobType> type(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    Collection<JobType> all() {
        return byName.values();
    }

    private static boolean isKeyOf(String name, String key) {
        String prefix = "job." + name + ".";
        return key.startsWith(prefix) || key.startsWith(Settings.dotted(prefix));
    }
}
