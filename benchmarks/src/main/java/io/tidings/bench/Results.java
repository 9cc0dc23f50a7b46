package io.tidings.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The figures of all rounds, and their medians as CSV. */
final class Results {
    static final String HEADER = "case,tidings,peer,peer_name,bare,ratio\n";

    private final Map<Case, Map<String, List<Double>>> figures = new EnumMap<>(Case.class);

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    static String format(@Nullable Double value) {
        return value == null ? "" : String.format(Locale.ROOT, value < 100 ? "%.2f" : "%.0f", value);
    }

    void add(Case measured, String contender, double value) {
        figures.computeIfAbsent(measured, key -> new TreeMap<>())
                .computeIfAbsent(contender, key -> new ArrayList<>())
                .add(value);
    }

    /** Whether the contender ran in any case. */
    boolean has(String contender) {
        return figures.values().stream().anyMatch(byContender -> byContender.containsKey(contender));
    }

    /** @param client the bare or the laden one, for the column {@code bare} */
    String toCsv(String client) {
        StringBuilder csv = new StringBuilder(HEADER);
        figures.forEach((measured, byContender) -> {
            Map<String, Double> peers = new TreeMap<>();
            byContender.forEach((contender, values) -> peers.put(contender, median(values)));
            Double tidings = peers.remove(Entry.TIDINGS);
            Double bare = peers.get(client);
            peers.keySet().removeAll(List.of(Entry.BARE, Entry.LADEN));
            Optional<Map.Entry<String, Double>> best = peers.entrySet().stream()
                    .max(Comparator.comparingDouble(peer -> measured.ratio(peer.getValue(), 1)));
            Double peer = best.map(Map.Entry::getValue).orElse(null);
            Double ratio = tidings == null || peer == null ? null : measured.ratio(tidings, peer);
            csv.append(String.join(
                            ",",
                            measured.label,
                            format(tidings),
                            format(peer),
                            best.map(Map.Entry::getKey).orElse(""),
                            format(bare),
                            format(ratio)))
                    .append('\n');
        });
        return csv.toString();
    }
}
