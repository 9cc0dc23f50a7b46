package io.tidings.jobs;

import java.util.List;
import java.util.Optional;

/** The names under which job types are stored. */
public interface IJobTypeRegistry {
    /** The name in the class's {@link Job}, else the class name. The class need not be a bean on this node. */
    String nameOf(Class<? extends IJob<?>> type);

    /** The bean with a name, if this node has one. */
    Optional<Class<?>> find(String name);

    /** The names of this node's job beans, sorted. */
    List<String> names();
}
