package io.tidings.kafka;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a group knows of one partition: the committed offset, and the rest in that commit's metadata.
 *
 * @param offset the oldest unsettled record, or else the next to come
 * @param owner the member that is handing out records; null once it has let go in good order
 * @param reach how many offsets from {@code offset} on the owner may hand out for the first time without saying so here
 * @param notesFrom where in the retry topic the notes on this partition's records begin, or {@link #NO_NOTES}
 * @param states for each offset from {@code offset} on, {@link #SETTLED} or how often it was handed out, unsigned
 */
record Checkpoint(long offset, @Nullable String owner, int reach, long notesFrom, byte[] states) {
    static final int SETTLED = 255;
    static final int MAX_COUNT = 254;
    static final int MAX_SPAN = 131_072;
    static final long NO_NOTES = Long.MAX_VALUE;

    /** The default of the broker's {@code offset.metadata.max.bytes}. */
    private static final int MAX_LENGTH = 4_096;

    private static final Pattern FORMAT = Pattern.compile("tidings1 (\\d{1,6}) (\\d{0,18}) (\\S*) (.*)");

    static Checkpoint at(long offset) {
        return new Checkpoint(offset, null, 0, NO_NOTES, new byte[0]);
    }

    /** An offset that some other tool committed stands by itself. */
    static Checkpoint decode(OffsetAndMetadata committed) {
        Matcher parts = FORMAT.matcher(committed.metadata());
        if (!parts.matches()) {
            return at(committed.offset());
        }
        try (InputStream states = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(parts.group(3))))) {
            return new Checkpoint(
                    committed.offset(),
                    parts.group(4).isEmpty() ? null : parts.group(4),
                    Integer.parseInt(parts.group(1)),
                    parts.group(2).isEmpty() ? NO_NOTES : Long.parseLong(parts.group(2)),
                    states.readNBytes(MAX_SPAN));
        } catch (IOException | IllegalArgumentException damaged) {
            return at(committed.offset());
        }
    }

    /** States that do not fit are dropped from the far end, so those records may come again, but none is passed over. */
    OffsetAndMetadata encode() {
        for (int length = states.length; ; length = length * 3 / 4) {
            String text = String.join(
                    " ",
                    "tidings1",
                    Integer.toString(reach),
                    notesFrom == NO_NOTES ? "" : Long.toString(notesFrom),
                    deflate(length),
                    requireNonNullElse(owner, ""));
            if (text.length() <= MAX_LENGTH || length == 0) {
                return new OffsetAndMetadata(offset, text);
            }
        }
    }

    int state(long of) {
        return of >= offset && of - offset < states.length ? Byte.toUnsignedInt(states[(int) (of - offset)]) : 0;
    }

    /** How many records between two offsets are unsettled, if every offset has one. */
    long backlog(long start, long end) {
        long from = Math.max(start, offset);
        long settled = LongStream.range(from, Math.min(end, offset + states.length))
                .filter(each -> state(each) == SETTLED)
                .count();
        return Math.max(0, end - from - settled);
    }

    /**
     * Counts one delivery for each record that an owner who vanished may have handed out in silence.
     *
     * @param end the partition's end
     * @param noted records that wait for a retry, which are never handed out in silence
     */
    Checkpoint afterCrash(long end, Set<Long> noted) {
        int silent = (int) Math.max(0, Math.min(reach, end - offset));
        byte[] suspected = Arrays.copyOf(states, Math.max(states.length, silent));
        for (int i = 0; i < silent; i++) {
            if (suspected[i] == 0 && !noted.contains(offset + i)) {
                suspected[i] = 1;
            }
        }
        return new Checkpoint(offset, null, 0, notesFrom, suspected);
    }

    private String deflate(int length) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater quick = new Deflater(Deflater.BEST_SPEED);
        try (OutputStream out = new DeflaterOutputStream(packed, quick)) {
            out.write(states, 0, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            quick.end();
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }
}
