package io.tidings.core.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Parses and formats {@code 2026-03-01T09:30:00[.fraction]Z}. The JDK's general way costs half a message or more. */
final class UtcInstants {
    private static final String LAYOUT = "0000-00-00T00:00:00.000000000";
    private static final int POINT = LAYOUT.indexOf('.');
    private static final byte[] BLANK = LAYOUT.getBytes(ISO_8859_1);
    private static final Instant FIVE_DIGIT_YEARS = Instant.parse("+10000-01-01T00:00:00Z");

    private UtcInstants() {}

    /** Returns null for any other text, valid or not. */
    static @Nullable Instant parse(char[] text, int start, int length) {
        int end = length - 1;
        if (end < POINT || end == POINT + 1 || end > LAYOUT.length() || text[start + end] != 'Z') {
            return null;
        }
        for (int i = 0; i < end; i++) {
            char c = text[start + i];
            if (LAYOUT.charAt(i) == '0' ? c < '0' || c > '9' : c != LAYOUT.charAt(i)) {
                return null;
            }
        }
        int year = pair(text, start) * 100 + pair(text, start + 2);
        int month = pair(text, start + 5);
        int day = pair(text, start + 8);
        int hour = pair(text, start + 11);
        int minute = pair(text, start + 14);
        int second = pair(text, start + 17);
        if (month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))
                || hour > 23
                || minute > 59
                || second > 59) {
            return null;
        }
        long nanos = 0;
        for (int i = POINT + 1; i < LAYOUT.length(); i++) {
            nanos = nanos * 10 + (i < end ? text[start + i] - '0' : 0);
        }
        long hours = LocalDate.of(year, month, day).toEpochDay() * 24 + hour;
        return Instant.ofEpochSecond((hours * 60 + minute) * 60 + second, nanos);
    }

    /** Gives the same text as {@link Instant#toString}. */
    static String format(Instant instant) {
        if (instant.isBefore(Instant.EPOCH) || !instant.isBefore(FIVE_DIGIT_YEARS)) {
            return instant.toString();
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, ZoneOffset.UTC);
        byte[] text = Arrays.copyOf(BLANK, BLANK.length + 1);
        putDigits(text, 4, time.getYear());
        putDigits(text, 7, time.getMonthValue());
        putDigits(text, 10, time.getDayOfMonth());
        putDigits(text, 13, time.getHour());
        putDigits(text, 16, time.getMinute());
        putDigits(text, POINT, time.getSecond());
        int nanos = instant.getNano();
        putDigits(text, BLANK.length, nanos);
        int end = nanos == 0 ? POINT : POINT + 1 + (nanos % 1_000_000 == 0 ? 3 : nanos % 1_000 == 0 ? 6 : 9);
        text[end] = 'Z';
        return new String(text, 0, end + 1, ISO_8859_1);
    }

    /** Writes a number so that it ends before a position, over zeros. */
    private static void putDigits(byte[] text, int end, int number) {
        for (int at = end - 1, rest = number; rest > 0; at--, rest /= 10) {
            text[at] = (byte) ('0' + rest % 10);
        }
    }

    private static int pair(char[] text, int at) {
        return (text[at] - '0') * 10 + text[at + 1] - '0';
    }
}
