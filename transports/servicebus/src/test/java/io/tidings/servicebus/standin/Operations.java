package io.tidings.servicebus.standin;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.qpid.proton.amqp.Binary;

/** The requests that an entity's {@code $management} node answers. */
final class Operations {
    private static final int MAX_PEEK = 250;

    private final Namespace namespace;
    private final AmqpConnection connection;

    Operations(Namespace namespace, AmqpConnection connection) {
        this.namespace = namespace;
        this.connection = connection;
    }

    /** Returns the body of the answer. */
    Map<String, ?> perform(Store store, String operation, Map<?, ?> request) {
        return switch (operation.replace("com.microsoft:", "")) {
            case "peek-message" ->
                peek(store, (Long) request.get("from-sequence-number"), (Integer) request.get("message-count"));
            case "schedule-message" -> schedule(store, (List<?>) request.get("messages"));
            case "cancel-scheduled-message" -> cancel(store, (long[]) request.get("sequence-numbers"));
            case "renew-lock" ->
                Map.of("expirations", new Date[] {Date.from(lock(request).renew())});
            case "update-disposition" -> settle(store, request);
            case "renew-session-lock" ->
                Map.of("expiration", Date.from(owner(store, request).renewSession()));
            case "get-session-state" ->
                Collections.singletonMap("session-state", store.sessionStates.get(owner(store, request).session));
            case "set-session-state" -> {
                store.sessionStates.compute(
                        owner(store, request).session, (session, old) -> (Binary) request.get("session-state"));
                yield Map.of();
            }
            default -> throw new Refusal(501, "amqp:not-implemented", operation + " is not implemented.");
        };
    }

    /** May return fewer messages than there are, as the answer has a size limit. */
    private static Map<String, ?> peek(Store store, long from, int count) {
        List<Map<String, Binary>> page = new ArrayList<>();
        int size = 0;
        for (Stored stored : store.messages.tailMap(from, true).values()) {
            if (page.size() == Math.min(count, MAX_PEEK) || size > Stored.MAX_SIZE) {
                break;
            }
            Binary bytes = stored.forClient(null);
            page.add(Map.of("message", bytes));
            size += bytes.getLength();
        }
        return Map.of("messages", page);
    }

    private Map<String, ?> schedule(Store store, List<?> entries) {
        long[] numbers = namespace.accept(
                store,
                entries.stream()
                        .map(entry -> Stored.decode((Binary) ((Map<?, ?>) entry).get("message")))
                        .toList());
        // Proton cannot encode an array of primitives inside a map.
        return Map.of("sequence-numbers", Arrays.stream(numbers).boxed().toArray(Long[]::new));
    }

    private static Map<String, ?> cancel(Store store, long[] sequenceNumbers) {
        for (long number : sequenceNumbers) {
            Stored stored = store.messages.get(number);
            if (stored == null || !stored.scheduled) {
                throw new Refusal(404, "com.microsoft:message-not-found", "Missing sequence numbers: " + number);
            }
            store.remove(stored);
        }
        return Map.of();
    }

    private Map<String, ?> settle(Store store, Map<?, ?> request) {
        Map<Object, Object> properties =
                new HashMap<>(requireNonNullElse((Map<?, ?>) request.get("properties-to-modify"), Map.of()));
        properties.compute("DeadLetterReason", (name, old) -> request.get("deadletter-reason"));
        namespace.settle(
                token(request),
                store.description.requiresSession(),
                (String) request.get("disposition-status"),
                properties);
        return Map.of();
    }

    private Lock lock(Map<?, ?> request) {
        return Optional.ofNullable(namespace.locks.get(token(request))).orElseThrow(() -> Refusal.lockLost(false));
    }

    private static UUID token(Map<?, ?> request) {
        return ((UUID[]) request.get("lock-tokens"))[0];
    }

    private ConsumerLink owner(Store store, Map<?, ?> request) {
        return Optional.ofNullable(store.sessionOwners.get((String) request.get("session-id")))
                .filter(owner -> owner.connection == connection)
                .orElseThrow(() -> Refusal.lockLost(true));
    }
}
