package io.tidings.core.json;

import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Parses {@code 2026-03-01T09:30:00[.fraction]Z}. The JDK's general parser costs as much as the rest of a message. */
final class UtcInstants {
    private static final String LAYOUT = "0000-00-00T00:00:00.000000000";
    private static final int POINT = LAYOUT.indexOf('.');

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

    private static int pair(char[] text, int at) {
        return (text[at] - '0') * 10 + text[at + 1] - '0';
    }
}
