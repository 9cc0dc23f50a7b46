package io.tidings.core.json;

import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;

/** Puts Jackson's exceptions in words of a bounded length. */
final class Reasons {
    private static final int MAX_PATH = 120;
    private static final int MAX_TEXT = 500;

    private Reasons() {}

    static String of(JacksonException e) {
        StringBuilder path = new StringBuilder();
        for (JacksonException.Reference step : e.getPath()) {
            if (step.getPropertyName() != null) {
                path.append('.').append(step.getPropertyName());
            } else if (step.getIndex() >= 0) {
                path.append('[').append(step.getIndex()).append(']');
            }
        }
        String text = shorten(String.valueOf(e.getOriginalMessage()), MAX_TEXT);
        if (e instanceof StreamConstraintsException && text.contains("nesting depth")) {
            text = "it nests deeper than " + Mapping.MAX_DEPTH + " levels, or holds a cycle.";
        }
        return field(path.toString()) + text;
    }

    static String position(JacksonException e) {
        TokenStreamLocation at = e.getLocation();
        return at == null || at.getLineNr() < 1
                ? ""
                : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")";
    }

    /** Opens a reason with a path such as {@code .lines[2].sku}. */
    static String field(String path) {
        return path.isEmpty()
                ? ""
                : "field '" + shorten(path.substring(path.startsWith(".") ? 1 : 0), MAX_PATH) + "': ";
    }

    private static String shorten(String text, int max) {
        return text.length() <= max ? text : text.substring(0, max) + "...";
    }
}
