package com.example.orders;

import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.Job;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

/** A job is work with a state that can be watched, retried and cancelled. Checkout submits one for each order. */
@Job(name = "send-receipt")
@ApplicationScoped
public class SendReceipt implements IJob<String> {
    @Inject
    Journal journal;

    @Override
    public void run(String orderId, IJobContext context) {
        journal.note("A job sent the receipt for " + orderId);
    }
}
