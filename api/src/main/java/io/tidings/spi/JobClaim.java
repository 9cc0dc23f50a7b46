package io.tidings.spi;

import java.time.Instant;

/**
 * One worker's hold on a job.
 *
 * @param token what tells this claim from every other of the same job
 * @param scheduledFor when the job was first due
 * @param count how often it has been claimed since it was submitted or last settled, as in {@link Delivery#count()}
 * @param isolated as the last {@link JobOutcome} left it
 */
public record JobClaim(
        String id,
        long token,
        String arguments,
        Instant scheduledFor,
        int failedAttempts,
        int count,
        boolean isolated) {}
