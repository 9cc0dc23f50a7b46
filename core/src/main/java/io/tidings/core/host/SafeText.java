package io.tidings.core.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Makes text from messages and exceptions fit for a header or a log line, whatever it holds and however long it is. */
public final class SafeText {
    private static final int LINE_BYTES = 1_000;
    private static final int TRACE_BYTES = 8_000;
    private static final int MAX_CAUSES = 6;

    private SafeText() {}

    /** One line of at most 1,000 UTF-8 bytes, with a space for each character that is not printable. */
    public static String line(@Nullable String text) {
        return line(String.valueOf(text), LINE_BYTES);
    }

    /** One line with an exception's class and message. */
    public static String describe(Throwable failure) {
        try {
            return line(failure.toString());
        } catch (RuntimeException | StackOverflowError e) {
            return failure.getClass().getName();
        }
    }

    /** At most 8,000 bytes of stack trace, shared between the causes, so that the root cause is never cut off. */
    public static String stackTrace(Throwable failure) {
        List<Throwable> causes = causes(failure);
        if (causes.size() > MAX_CAUSES) {
            causes.subList(MAX_CAUSES - 1, causes.size() - 1).clear();
        }
        StringJoiner trace = new StringJoiner("\nCaused by: ");
        for (Throwable cause : causes) {
            StringBuilder part = new StringBuilder(describe(cause));
            int room = TRACE_BYTES / causes.size() - "\nCaused by: ".length() - utf8Length(part.toString());
            for (StackTraceElement frame : cause.getStackTrace()) {
                String next = "\n\tat " + line(frame.toString());
                room -= utf8Length(next);
                if (room < 0) {
                    break;
                }
                part.append(next);
            }
            trace.add(part);
        }
        return trace.toString();
    }

    /** An exception and its causes, outermost first. A cycle or an endless chain is cut. */
    public static List<Throwable> causes(Throwable failure) {
        List<Throwable> causes = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure;
                cause != null && causes.size() < 100 && seen.add(cause);
                cause = causeOf(cause)) {
            causes.add(cause);
        }
        return causes;
    }

    public static int utf8Length(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static @Nullable Throwable causeOf(Throwable failure) {
        try {
            return failure.getCause();
        } catch (RuntimeException e) {
            return null; // the message must reach its verdict, however broken its handler's exception is
        }
    }

    private static String line(String text, int maxBytes) {
        StringBuilder line = new StringBuilder();
        int room = maxBytes - "...".length();
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            String next = isPrintable(text.codePointAt(i)) ? Character.toString(text.codePointAt(i)) : " ";
            room -= utf8Length(next);
            if (room < 0) {
                return line + "...";
            }
            line.append(next);
        }
        return line.toString();
    }

    private static boolean isPrintable(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL, Character.SURROGATE, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                false;
            default -> true;
        };
    }
}
