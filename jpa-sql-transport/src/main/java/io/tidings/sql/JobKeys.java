package io.tidings.sql;

import io.tidings.Limits;
import io.tidings.spi.JobClaim;
import java.util.HexFormat;
import java.util.List;

/**
 * How one service's jobs and schedules are told from those of others. The service is part of each row's key, so a
 * statement on known rows names nothing else that an index has, and the planner cannot pick the wrong one.
 */
final class JobKeys {
    private static final int PREFIX_LENGTH = 16;

    static final int MAX_LENGTH = PREFIX_LENGTH + Limits.MAX_NAME_LENGTH;

    private final String service;
    private final long serviceId;
    private final String prefix;

    JobKeys(String service) {
        this.service = service;
        this.serviceId = Fingerprints.number(service);
        this.prefix = HexFormat.of().toHexDigits(serviceId);
    }

    long serviceId() {
        return serviceId;
    }

    long typeId(String type) {
        return Fingerprints.number("job", service, type);
    }

    /** The key of a job's id or a schedule's name. */
    String of(String id) {
        return prefix + id;
    }

    List<String> of(List<JobClaim> claims) {
        return claims.stream().map(claim -> of(claim.id())).toList();
    }

    static String idOf(String key) {
        return key.substring(PREFIX_LENGTH);
    }
}
