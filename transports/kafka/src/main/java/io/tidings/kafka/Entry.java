package io.tidings.kafka;

import io.tidings.spi.Envelope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record that was read and is not yet behind the commit point. Guarded by its ledger. */
final class Entry {
    private static final Envelope GONE = new Envelope(Map.of(), new byte[0]);

    final Lane lane;
    final long offset;
    final long timestamp;
    final int size;
    final @Nullable String key;

    Envelope envelope;

    /** How often it was handed out since it was written or last retried. */
    int count;

    /** Set while it waits for a retry, or runs as one. */
    @Nullable
    Note note;

    /** The receipt of the delivery that holds it, if one does. */
    @Nullable
    Receipt holder;

    boolean settled;

    Entry(Lane lane, long offset, long timestamp, int size, Envelope envelope) {
        this.lane = lane;
        this.offset = offset;
        this.timestamp = timestamp;
        this.size = size;
        this.key = envelope.partitionKey();
        this.envelope = envelope;
    }

    /** Takes on the headers and the due time of a retry. */
    void apply(Note retry) {
        note = retry;
        envelope = new Envelope(retry.headers(), envelope.body());
    }

    /** It stays in its lane until the commit point reaches it, and its body need not. */
    void settle() {
        settled = true;
        envelope = GONE;
        note = null;
    }
}
