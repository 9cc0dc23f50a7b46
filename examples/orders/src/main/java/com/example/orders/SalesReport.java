package com.example.orders;

import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.Job;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** Runs every five seconds, on one node only however many there are. "0 6 * * *" would mean daily at six. */
@Job(name = "sales-report", cron = "*/5 * * * * *")
@ApplicationScoped
public class SalesReport implements IJob<Void> {
    @PersistenceContext
    EntityManager entities;

    @Inject
    Journal journal;

    @Override
    public void run(Void none, IJobContext context) {
        long invoices = entities.createQuery("select count(i) from Invoice i", Long.class)
                .getSingleResult();
        journal.report("The report of " + context.scheduledFor() + " counts " + invoices + " invoices");
    }
}
