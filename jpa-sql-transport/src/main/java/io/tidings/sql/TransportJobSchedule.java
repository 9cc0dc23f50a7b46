package io.tidings.sql;

import io.tidings.Limits;
import io.tidings.jobs.JobSchedule;
import io.tidings.spi.StoredSchedule;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A recurring job. */
@Entity
@Table(name = "tidings_job_schedule")
public class TransportJobSchedule {
    /** As {@link JobKeys#of} makes it from the name. */
    @Id
    @Column(name = "id", nullable = false, length = JobKeys.MAX_LENGTH)
    String id = "";

    @Column(name = "service_id", nullable = false)
    long serviceId;

    @Column(name = "revision", nullable = false)
    long revision;

    /** Microseconds since 1970, or null while it is paused. */
    @Column(name = "next_tick")
    @Nullable
    Long nextTick;

    @Column(name = "declared", nullable = false)
    boolean declared;

    @Column(name = "job_type", nullable = false, length = Limits.MAX_NAME_LENGTH)
    String jobType = "";

    @Column(name = "cron", nullable = false, length = Limits.MAX_NAME_LENGTH)
    String cron = "";

    @Column(name = "time_zone", nullable = false, length = Limits.MAX_NAME_LENGTH)
    String timeZone = "";

    @Column(name = "last_job_id", length = Limits.MAX_NAME_LENGTH)
    @Nullable
    String lastJobId;

    @Column(name = "arguments", nullable = false, length = Entities.UNBOUNDED)
    String arguments = "";

    protected TransportJobSchedule() {}

    TransportJobSchedule(JobKeys keys, StoredSchedule schedule) {
        JobSchedule state = schedule.state();
        this.id = keys.of(state.name());
        this.serviceId = keys.serviceId();
        this.revision = schedule.revision();
        this.nextTick = state.nextTick() == null ? null : Micros.of(state.nextTick());
        this.declared = schedule.declared();
        this.jobType = state.type();
        this.cron = state.cron();
        this.timeZone = state.zone().getId();
        this.lastJobId = state.lastJobId();
        this.arguments = schedule.arguments();
    }

    StoredSchedule toSchedule() {
        Instant tick = nextTick == null ? null : Micros.toInstant(nextTick);
        JobSchedule state = new JobSchedule(JobKeys.idOf(id), jobType, cron, ZoneId.of(timeZone), tick, lastJobId);
        return new StoredSchedule(state, arguments, declared, revision);
    }
}
