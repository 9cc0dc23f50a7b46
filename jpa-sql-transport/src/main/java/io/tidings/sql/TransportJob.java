package io.tidings.sql;

import io.tidings.Limits;
import io.tidings.jobs.JobStatus;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** A job, from its submission until it expires. Times are microseconds since 1970 on the database's clock. */
@Entity
@Table(name = "tidings_job")
public class TransportJob {
    /** As {@link JobKeys#of} makes it. */
    @Id
    @Column(name = "id", nullable = false, length = JobKeys.MAX_LENGTH)
    String id = "";

    @Column(name = "service_id", nullable = false)
    long serviceId;

    /** The fingerprint of the service and the type. */
    @Column(name = "type_id", nullable = false)
    long typeId;

    @Column(name = "created_at", nullable = false)
    long createdAt;

    @Column(name = "scheduled_for", nullable = false)
    long scheduledFor;

    /** Its place in the queue, which a claim leaves alone. */
    @Column(name = "due_at", nullable = false)
    long dueAt;

    @Column(name = "started_at")
    @Nullable
    Long startedAt;

    @Column(name = "finished_at")
    @Nullable
    Long finishedAt;

    /** The token of its claim. This and its end are set exactly while the job is running. */
    @Column(name = "lease")
    @Nullable
    Long lease;

    @Column(name = "lease_until")
    @Nullable
    Long leaseUntil;

    @Column(name = "claims", nullable = false)
    int claims;

    @Column(name = "failed_attempts", nullable = false)
    int failedAttempts;

    @Column(name = "progress", nullable = false)
    int progress;

    /** In characters, so that a claim can be bounded without reading the arguments. */
    @Column(name = "arguments_size", nullable = false)
    int argumentsSize;

    @Column(name = "isolated", nullable = false)
    boolean isolated;

    @Column(name = "cancel_requested", nullable = false)
    boolean cancelRequested;

    /** The name of a {@link JobStatus}. */
    @Column(name = "status", nullable = false, length = 9)
    String status = "";

    @Column(name = "job_type", nullable = false, length = Limits.MAX_NAME_LENGTH)
    String jobType = "";

    @Column(name = "schedule_name", length = Limits.MAX_NAME_LENGTH)
    @Nullable
    String scheduleName;

    @Column(name = "progress_message", nullable = false, length = Entities.UNBOUNDED)
    String progressMessage = "";

    @Column(name = "failure", length = Entities.UNBOUNDED)
    @Nullable
    String failure;

    @Column(name = "arguments", nullable = false, length = Entities.UNBOUNDED)
    String arguments = "";

    protected TransportJob() {}
}
