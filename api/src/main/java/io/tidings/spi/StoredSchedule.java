package io.tidings.spi;

import io.tidings.jobs.Job;
import io.tidings.jobs.JobSchedule;

/**
 * A schedule as a store keeps it.
 *
 * @param declared whether {@link Job#cron} made it
 * @param revision changes with every write
 */
public record StoredSchedule(JobSchedule state, String arguments, boolean declared, long revision) {}
