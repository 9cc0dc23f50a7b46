package io.tidings.bench.wide;

import java.util.Optional;

/**
 * One result, which travels from a trial to the suite as a line of text.
 *
 * @param peer what it is compared with, if {@code peerName} is not empty
 * @param ratio above 1 if {@code value} is the better
 */
public record Figure(String label, double value, double peer, String peerName, double ratio) {
    private static final String MARK = "figure,";

    public static Figure alone(String label, double value) {
        return new Figure(label, value, 0, "", 0);
    }

    public static Optional<Figure> parse(String line) {
        return Optional.of(line)
                .filter(text -> text.startsWith(MARK))
                .map(text -> text.split(",", -1))
                .map(cells -> new Figure(
                        cells[1],
                        Double.parseDouble(cells[2]),
                        Double.parseDouble(cells[3]),
                        cells[4],
                        Double.parseDouble(cells[5])));
    }

    public String toLine() {
        return MARK + label + "," + value + "," + peer + "," + peerName + "," + ratio;
    }
}
