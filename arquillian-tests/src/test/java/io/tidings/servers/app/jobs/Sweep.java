package io.tidings.servers.app.jobs;

import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.Job;
import io.tidings.servers.app.common.Effects;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.io.IOException;

/**
 * Each first attempt throws a checked exception, for which the container alone would commit. The list in its expression
 * makes the cron library load its logger.
 */
@Stateless
@Job(name = "sweep", cron = "0-29,30-59 * * * * *", zone = "Europe/Berlin")
public class Sweep implements IJob<Void> {
    @Inject
    Effects effects;

    @Override
    public void run(Void none, IJobContext context) throws IOException {
        effects.add("sweep", context.scheduledFor() + " attempt " + context.attempt());
        if (context.attempt() == 1) {
            throw new IOException("The broom is taken");
        }
    }
}
