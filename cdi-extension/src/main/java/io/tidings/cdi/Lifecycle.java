package io.tidings.cdi;

import static java.util.Objects.requireNonNullElse;

import io.tidings.ConfigurationException;
import io.tidings.MessagingSetup;
import io.tidings.core.Messaging;
import io.tidings.core.dispatch.HandlerMethod;
import io.tidings.core.jobs.JobDefinition;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Shutdown;
import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the application's {@link Messaging}, starts its handlers once the application is ready, and stops it.
 *
 * <p>A web application is ready when CDI and the servlet container have both said so, in either order: on some servers
 * transactions and datasources do not work yet at {@link Startup}. Handlers stop at the first sign of the end, and the
 * transport at the last, so that the application can send while it shuts down.
 */
@ApplicationScoped
class Lifecycle {
    private static final Logger LOG = System.getLogger(Lifecycle.class.getName());

    private record Deployment(CdiHost host, Messaging messaging) {}

    @Inject
    TidingsExtension extension;

    @Inject
    BeanManager beanManager;

    @Inject
    @Any
    Instance<Object> beans;

    @Inject
    Event<MessagingSetup> setupEvent;

    private volatile @Nullable Deployment deployment;
    // Guarded by this.
    private boolean deploying;
    private boolean cdiRunning;
    private boolean webRunning;
    private boolean started;

    public Messaging messaging() {
        return deployment().messaging();
    }

    synchronized void cdiStarted(@Observes @Priority(Integer.MAX_VALUE) Startup event) {
        cdiRunning = true;
        startIfReady();
    }

    public synchronized void webStarted() {
        webRunning = true;
        deployment().host().adoptCallersContext();
        startIfReady();
    }

    void cdiStopping(@Observes @Priority(0) Shutdown event) {
        ifDeployed(Messaging::stopHandlers);
    }

    void cdiStopped(@Observes @Priority(Integer.MAX_VALUE) Shutdown event) {
        closeIfLast(() -> cdiRunning = false);
    }

    public void webStopped() {
        ifDeployed(Messaging::stopHandlers);
        closeIfLast(() -> webRunning = false);
    }

    /** For a deployment that failed after it had sent something. */
    @PreDestroy
    public void close() {
        ifDeployed(Messaging::close);
    }

    private void startIfReady() {
        if (started || !cdiRunning || (!webRunning && isInWar())) {
            return;
        }
        started = true;
        try {
            if (!webRunning) {
                deployment().host().adoptCallersContext();
            }
            messaging().start();
        } catch (RuntimeException e) {
            close(); // a container that fails to start need not say that it stops
            throw e;
        }
        LOG.log(Level.INFO, StartupTable.of(messaging()));
    }

    /** Closes without the lock, since closing waits for threads that run application code. */
    private void closeIfLast(Runnable noteStop) {
        synchronized (this) {
            noteStop.run();
            if (cdiRunning || webRunning) {
                return;
            }
        }
        close();
    }

    private void ifDeployed(Consumer<Messaging> action) {
        Deployment made = deployment;
        if (made != null) {
            action.accept(made.messaging());
        }
    }

    private Deployment deployment() {
        Deployment made = deployment;
        return made != null ? made : deploy();
    }

    private synchronized Deployment deploy() {
        Deployment made = deployment;
        if (made != null) {
            return made;
        }
        if (deploying) {
            throw new ConfigurationException(
                    "Messaging is used while it is being set up. Send from a Startup observer, not from one of MessagingSetup.");
        }
        deploying = true;
        try {
            ClassLoader application = requireNonNullElse(
                    Thread.currentThread().getContextClassLoader(), Lifecycle.class.getClassLoader());
            CdiHost host = new CdiHost(beans, application);
            List<HandlerMethod> handlers =
                    new IncomingMethods(beanManager, host.hasTransactions()).of(extension.handlerBeans());
            List<JobDefinition> jobs = new JobMethods(beanManager, host.hasTransactions()).of(extension.jobBeans());
            MessagingSetup setup = new MessagingSetup();
            setupEvent.fire(setup);
            made = new Deployment(host, new Messaging(host, setup, handlers, jobs, List.of()));
            deployment = made;
            return made;
        } finally {
            deploying = false;
        }
    }

    /** Only there is {@link WebLifecycle} sure to be heard from, and CDI may start before it could say so. */
    private static boolean isInWar() {
        return String.valueOf(Lifecycle.class.getResource("Lifecycle.class")).contains("/WEB-INF/");
    }
}
