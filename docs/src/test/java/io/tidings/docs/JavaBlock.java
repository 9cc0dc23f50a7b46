package io.tidings.docs;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A fenced Java example. It is compiled if a source file holds the same code, whatever the layout, comments and imports.
 * A line that holds only {@code // ...} stands for any code.
 *
 * @param line where the block begins on its page
 */
record JavaBlock(int line, String code) {
    private static final Pattern FENCED =
            Pattern.compile("^ *```java\\s*$(.*?)^ *```", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern GAP = Pattern.compile("^\\s*// *(\\.\\.\\.|…)\\s*$", Pattern.MULTILINE);

    /** Group 1 is a string literal, which stays as it is. */
    private static final Pattern NOISE = Pattern.compile(
            "(\"(?:[^\"\\\\\\n]++|\\\\.)*+\")|//[^\\n]*|/\\*(?s:.*?)\\*/|\\b(?:import|package) [\\w .*]+;|\\s+");

    static List<JavaBlock> in(String page) {
        return FENCED.matcher(page)
                .results()
                .map(block -> new JavaBlock(
                        (int) page.substring(0, block.start() + 1).lines().count(), block.group(1)))
                .toList();
    }

    static String essence(String source) {
        return NOISE.matcher(source).replaceAll("$1");
    }

    /** Whether the {@link #essence} of a source file holds this block's parts in order. */
    boolean isPartOf(String essence) {
        int from = 0;
        for (String part : GAP.splitAsStream(code).map(JavaBlock::essence).toList()) {
            int at = essence.indexOf(part, from);
            if (at < 0) {
                return false;
            }
            from = at + part.length();
        }
        return true;
    }
}
