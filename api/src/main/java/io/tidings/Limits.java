package io.tidings;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/** The limits that hold on every transport. Input past one of them is refused at the call. */
public final class Limits {
    /** Characters in the name of a queue, topic, subscription or header, and in a key or id. */
    public static final int MAX_NAME_LENGTH = 200;

    /** Headers that a sender may add to one message. */
    public static final int MAX_HEADER_COUNT = 64;

    /** UTF-8 bytes in the names and values of the headers that a sender adds to one message. */
    public static final int MAX_HEADER_BYTES = 16 * 1024;

    /** Messages in one batch. */
    public static final int MAX_BATCH_SIZE = 100_000;

    /** Dead letters or jobs in one page. */
    public static final int MAX_PAGE_SIZE = 1_000;

    /** Bytes in the stored arguments of one job. */
    public static final int MAX_JOB_ARGUMENT_BYTES = 256 * 1024;

    /** The longest delay or time to live. */
    public static final Duration MAX_DURATION = Duration.ofDays(36_500);

    private Limits() {}

    /**
     * Returns a name without the spaces around it.
     *
     * @param what what the name is for, for the error message
     * @throws IllegalArgumentException if it is blank, too long or holds a control character
     */
    public static String checkName(String what, String name) {
        return checkKey(what, requireNonNull(name, what).strip());
    }

    /**
     * Returns a key or an id unchanged.
     *
     * @param what what the key is for, for the error message
     * @throws IllegalArgumentException if it is empty, too long or holds a control character
     */
    public static String checkKey(String what, String key) {
        if (requireNonNull(key, what).isEmpty() || key.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "The " + what + " has " + key.length() + " characters; it needs 1 to " + MAX_NAME_LENGTH + ".");
        }
        for (int i = 0; i < key.length(); i += Character.charCount(key.codePointAt(i))) {
            int type = Character.getType(key.codePointAt(i));
            if (type == Character.CONTROL || type == Character.SURROGATE) {
                throw new IllegalArgumentException("The %s holds U+%04X at index %d, which is not printable."
                        .formatted(what, key.codePointAt(i), i));
            }
        }
        return key;
    }

    /** Returns a duration of 0 to {@link #MAX_DURATION}, or throws {@link IllegalArgumentException}. */
    public static Duration checkDuration(String what, Duration duration) {
        if (requireNonNull(duration, what).isNegative() || duration.compareTo(MAX_DURATION) > 0) {
            throw new IllegalArgumentException("The " + what + " is " + duration + "; it must be 0 to 100 years.");
        }
        return duration;
    }

    /** Returns a value within the bounds, both included, or throws {@link IllegalArgumentException}. */
    public static int checkRange(String what, int value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            throw new IllegalArgumentException(
                    what + " is " + value + "; it must be " + lowest + " to " + highest + ".");
        }
        return value;
    }

    static int checkPositive(String what, int value) {
        if (value < 1) {
            throw new IllegalArgumentException(what + " is " + value + "; it must be at least 1.");
        }
        return value;
    }
}
