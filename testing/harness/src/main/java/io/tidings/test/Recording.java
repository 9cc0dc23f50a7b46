package io.tidings.test;

import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import io.tidings.IReceivedMessage;
import io.tidings.MessageHeaders;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.SafeText;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.test.Sighting.Kind;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps what the core reports. The core settles bytes, so the objects are remembered from the send or the attempt. */
@ApplicationScoped
class Recording implements IMessageObserver {
    private static final int SHOWN = 30;

    private record Copy(Address.Source source, String id) {
        static Copy of(Delivery delivery) {
            return new Copy(delivery.source(), delivery.envelope().id());
        }
    }

    // All guarded by this.
    private final List<Sighting> sightings = new ArrayList<>();
    private final Map<String, Object> sentById = new HashMap<>();
    private final Map<Copy, Object> received = new HashMap<>();
    private final Map<Copy, String> failures = new HashMap<>();
    private final Set<Copy> ignored = new HashSet<>();
    private int pendingSends;
    private long changes;

    @Override
    public synchronized IObservation sending(Address destination, Object message, Map<String, String> headers) {
        sentById.put(headers.get(MessageHeaders.ID), message);
        countSend(1);
        return failure -> countSend(-1);
    }

    @Override
    public synchronized void sent(Address destination, Object message, Envelope envelope) {
        add(new Sighting(Kind.SENT, message, destination, null));
    }

    @Override
    public synchronized IObservation handling(IReceivedMessage<?> message, String handler) {
        Copy copy = new Copy(message.source(), message.id());
        received.put(copy, message.body());
        return failure -> {
            if (failure != null) {
                noteFailure(copy, handler + " threw " + SafeText.describe(failure));
            }
        };
    }

    @Override
    public void unhandled(Delivery delivery) {
        noteFailure(Copy.of(delivery), "no handler takes its type");
    }

    @Override
    public synchronized void skipped(Delivery delivery) {
        ignored.add(Copy.of(delivery));
    }

    @Override
    public synchronized void settled(Delivery delivery, Result result, Envelope envelope) {
        Copy copy = Copy.of(delivery);
        Object message = requireNonNullElse(received.remove(copy), sentById.getOrDefault(copy.id(), envelope.body()));
        String failure = failures.remove(copy);
        switch (result) {
            case COMPLETED ->
                add(new Sighting(ignored.remove(copy) ? Kind.SKIPPED : Kind.HANDLED, message, copy.source(), null));
            case RETRIED -> add(new Sighting(Kind.RETRIED, message, copy.source(), failure));
            case PARKED ->
                add(new Sighting(
                        Kind.PARKED,
                        message,
                        copy.source(),
                        envelope.headers().get(MessageHeaders.DEAD_LETTER_REASON)));
            case RELEASED, LOST -> changes++;
        }
    }

    synchronized <T> List<T> messages(Kind kind, Class<T> type) {
        return sightings.stream()
                .filter(sighting -> sighting.kind() == kind)
                .map(Sighting::message)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    synchronized String summary() {
        int hidden = Math.max(0, sightings.size() - SHOWN);
        return sightings.isEmpty()
                ? "Nothing was sent or received."
                : sightings.stream()
                        .skip(hidden)
                        .map(sighting -> "\n  " + sighting)
                        .collect(Collectors.joining(
                                "", hidden == 0 ? "Seen:" : "Seen, after " + hidden + " earlier ones:", ""));
    }

    synchronized int pendingSends() {
        return pendingSends;
    }

    /** Grows with everything that happens. */
    synchronized long changes() {
        return changes;
    }

    synchronized void clear() {
        sightings.clear();
    }

    private synchronized void countSend(int change) {
        pendingSends += change;
        changes++;
    }

    private synchronized void noteFailure(Copy copy, String reason) {
        failures.put(copy, reason);
    }

    private void add(Sighting sighting) {
        sightings.add(sighting);
        changes++;
    }
}
