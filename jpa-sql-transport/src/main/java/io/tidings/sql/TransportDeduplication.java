package io.tidings.sql;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A deduplication id that a destination has taken. */
@Entity
@Table(name = "tidings_deduplication")
public class TransportDeduplication {
    /** The fingerprint of the destination and the deduplication id. */
    @Id
    @Column(name = "id", nullable = false, length = 32)
    String id = "";

    /** Microseconds since 1970 on the database's clock. */
    @Column(name = "expires_at", nullable = false)
    long expiresAt;

    protected TransportDeduplication() {}
}
