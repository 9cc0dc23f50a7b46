package io.tidings.sql;

import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A message or a turn to insert; see {@link TransportMessage}.
 *
 * @param delay in {@link Micros}
 * @param key the fingerprint of the partition key
 * @param headers empty for a turn
 */
record NewRow(short priority, long delay, long key, byte[] headers, byte[] body) {
    static final long NO_KEY = 0;
    private static final byte[] NOTHING = {};

    private record Turn(short priority, long delay, long key) {}

    /** The rows for messages that commit together. Those of a key that fall due together share one turn. */
    static List<NewRow> of(List<OutgoingMessage> messages) {
        List<NewRow> rows = new ArrayList<>(messages.size());
        Set<Turn> turns = new HashSet<>();
        for (OutgoingMessage message : messages) {
            Envelope envelope = message.envelope();
            String key = envelope.partitionKey();
            NewRow row = new NewRow(
                    (short) envelope.priority(),
                    message.delay().isZero() ? 0 : Micros.of(message.delay()),
                    key == null ? NO_KEY : Fingerprints.number(key),
                    HeaderCodec.encode(envelope.headers()),
                    envelope.body());
            rows.add(row);
            // A large batch takes several statements, each with its own time, so a delayed turn serves one message.
            if (key != null && (row.delay > 0 || turns.add(new Turn(row.priority, row.delay, row.key)))) {
                rows.add(turn(row.priority, row.delay, row.key));
            }
        }
        return rows;
    }

    static NewRow turn(short priority, long delay, long key) {
        return new NewRow(priority, delay, key, NOTHING, NOTHING);
    }

    boolean isTurn() {
        return headers.length == 0;
    }

    int size() {
        return headers.length + body.length;
    }
}
