package io.tidings.chaos;

import io.tidings.testing.services.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a run left behind, set against what was promised.
 *
 * @param confirmed the sends that returned, or whose transaction committed
 * @param handled the notices that reached a handler
 * @param sales the sales that committed, whether or not their producer lived to hear it
 * @param invoices the effects of transactional handlers, in the order in which they were made
 * @param parked the dead letters
 */
record Ledger(List<Long> confirmed, List<Long> handled, List<Long> sales, List<Invoice> invoices, List<Long> parked) {
    /** @param account empty unless the invoice is for a posting */
    record Invoice(long number, String account) {}

    /** The counts. A run has kept its promises if the last four are zero. */
    record Balance(
            long sent,
            long transactional,
            long redelivered,
            long parked,
            long parkedByFaults,
            long lost,
            long phantom,
            long repeated,
            long disordered) {
        boolean holds() {
            return lost == 0 && phantom == 0 && repeated == 0 && disordered == 0;
        }

        @Override
        public String toString() {
            return "sent=%d transactional=%d redelivered=%d parked=%d parked-by-faults=%d lost=%d rolled-back-but-seen=%d repeated-effects=%d out-of-order=%d"
                    .formatted(
                            sent,
                            transactional,
                            redelivered,
                            parked,
                            parkedByFaults,
                            lost,
                            phantom,
                            repeated,
                            disordered);
        }
    }

    /** The sends are read first, so that what is in flight can only seem lost, never made up. */
    static Ledger read(Path folder, Database database, List<Long> parked) throws IOException {
        List<Long> confirmed = Journal.read(folder, Journal.CONFIRMED);
        List<Invoice> invoices =
                database.column("select number || ' ' || coalesce(account, '') from invoice order by position").stream()
                        .map(row -> row.split(" ", -1))
                        .map(fields -> new Invoice(Long.parseLong(fields[0]), fields[1]))
                        .toList();
        List<Long> sales = database.column("select number from sale").stream()
                .map(Long::valueOf)
                .toList();
        return new Ledger(confirmed, Journal.read(folder, Journal.HANDLED), sales, invoices, parked);
    }

    Balance balance() {
        Set<Long> sold = new HashSet<>(sales);
        Set<Long> sent = new HashSet<>(confirmed);
        sent.addAll(sold);
        Set<Long> noticed = new HashSet<>(handled);
        Set<Long> invoiced = invoices.stream().map(Invoice::number).collect(Collectors.toSet());
        Set<Long> dead = new HashSet<>(parked);
        return new Balance(
                sent.size(),
                sold.size(),
                handled.size() - noticed.size(),
                dead.size(),
                dead.stream().filter(number -> !Handlers.failsAlways(number)).count(),
                sent.stream()
                        .filter(number ->
                                !noticed.contains(number) && !invoiced.contains(number) && !dead.contains(number))
                        .count(),
                invoiced.stream().filter(number -> !sold.contains(number)).count(),
                invoices.size() - invoiced.size(),
                disordered());
    }

    private long disordered() {
        Map<String, Long> latest = new HashMap<>();
        long count = 0;
        for (Invoice invoice : invoices) {
            if (!invoice.account().isEmpty()
                    && latest.merge(invoice.account(), invoice.number(), Math::max) > invoice.number()) {
                count++;
            }
        }
        return count;
    }
}
