package io.tidings.servicebus;

import static java.nio.charset.StandardCharsets.UTF_8;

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
                writeText(out, header.getKey());
                writeText(out, header.getValue());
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
                headers.put(readText(in), readText(in));
            }
            return new Progress(sequenceNumber, deliveries, due, headers);
        } catch (IOException | DateTimeParseException e) {
            return null;
        }
    }

    /** A foreign header may be longer than {@code writeUTF} takes. */
    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), UTF_8);
    }
}
