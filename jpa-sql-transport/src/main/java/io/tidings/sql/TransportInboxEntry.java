package io.tidings.sql;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A broker's message that has had its effect on this database. */
@Entity
@Table(name = "tidings_inbox")
public class TransportInboxEntry {
    /** The fingerprint of the service, the source and the message id. */
    @Id
    @Column(name = "id", nullable = false, length = 32)
    String id = "";

    @Column(name = "service_id", nullable = false)
    long serviceId;

    /** Microseconds since 1970 on the database's clock. */
    @Column(name = "handled_at", nullable = false)
    long handledAt;

    protected TransportInboxEntry() {}
}
