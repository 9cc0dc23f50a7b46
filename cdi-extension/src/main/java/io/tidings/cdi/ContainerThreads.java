package io.tidings.cdi;

import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes threads with the server's {@code ManagedThreadFactory}, or plain ones where there is none. */
final class ContainerThreads implements ThreadFactory {
    private final ClassLoader application;
    private volatile @Nullable ThreadFactory managed;

    ContainerThreads(ClassLoader application) {
        this.application = application;
    }

    /** A managed factory gives its threads the context of the component that looked it up: from now on, the caller's. */
    void adoptCallersContext() {
        Jndi.find("java:comp/DefaultManagedThreadFactory", ThreadFactory.class).ifPresent(found -> managed = found);
    }

    @Override
    public @Nullable Thread newThread(Runnable task) {
        if (managed == null) {
            adoptCallersContext();
        }
        ThreadFactory factory = managed;
        if (factory != null) {
            return factory.newThread(task);
        }
        Thread thread = new Thread(null, task, "tidings", 0, false);
        thread.setDaemon(false);
        thread.setContextClassLoader(application);
        return thread;
    }
}
