package io.tidings.servicebus;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of a session: what has happened to the message at its head, which Service Bus cannot rewrite in place.
 *
 * @param deliveries how often it has been handed out since it was sent or redelivered
 * @param headers what replaces its own
 */
record Progress(long sequenceNumber, int deliveries, Instant due, Map<String, String> headers) {
    private static final String FORMAT = "tidings/1";

    Progress handedOut() {
        return new Progress(sequenceNumber, deliveries + 1, due, headers);
    }

    byte[] write() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(FORMAT);
            out.writeLong(sequenceNumber);
            out.writeInt(deliveries);
            out.writeUTF(due.toString());
            out.writeInt(headers.size());
            for (Map.Entry<String, String> header : headers.entrySet()) {
                out.writeUTF(header.getKey());
                out.writeUTF(header.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Returns null for a state that another program wrote. */
    static @Nullable Progress read(byte[] state) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(state))) {
            if (!in.readUTF().equals(FORMAT)) {
                return null;
            }
            long sequenceNumber = in.readLong();
            int deliveries = in.readInt();
            Instant due = Instant.parse(in.readUTF());
            Map<String, String> headers = new HashMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                headers.put(in.readUTF(), in.readUTF());
            }
            return new Progress(sequenceNumber, deliveries, due, headers);
        } catch (IOException | DateTimeParseException e) {
            return null;
        }
    }
}
