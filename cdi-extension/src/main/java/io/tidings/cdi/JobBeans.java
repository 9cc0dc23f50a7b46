package io.tidings.cdi;

import io.tidings.core.jobs.Jobs;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobScheduler;
import io.tidings.jobs.IJobTypeRegistry;
import io.tidings.jobs.IJobWorker;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;

/** Makes the jobs API injectable, as {@link MessagingBeans} does the rest. */
@Dependent
class JobBeans {
    @Inject
    Lifecycle lifecycle;

    @Produces
    @ApplicationScoped
    IJobClient client() {
        return jobs().client();
    }

    @Produces
    @ApplicationScoped
    IJobMonitor monitor() {
        return jobs().monitor();
    }

    @Produces
    @ApplicationScoped
    IJobScheduler scheduler() {
        return jobs().scheduler();
    }

    @Produces
    @ApplicationScoped
    IJobWorker worker() {
        return jobs().worker();
    }

    @Produces
    @ApplicationScoped
    IJobTypeRegistry types() {
        return jobs().types();
    }

    private Jobs jobs() {
        return lifecycle.messaging().jobs();
    }
}
