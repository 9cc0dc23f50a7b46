package io.tidings.servicebus.standin;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.message.Message;

/** A queue, topic, subscription or dead-letter queue. Guarded by its namespace. */
final class Store {
    final String path;
    final Description description;
    /** Null in a dead-letter queue. */
    final Store deadLetters;

    final List<Store> subscriptions = new ArrayList<>();
    /** Active, locked and scheduled messages by sequence number, as a peek sees them. */
    final NavigableMap<Long, Stored> messages = new TreeMap<>();

    final NavigableMap<Long, Stored> available = new TreeMap<>();
    final List<Stored> scheduled = new ArrayList<>();
    final Map<String, Binary> sessionStates = new HashMap<>();
    final Map<String, ConsumerLink> sessionOwners = new HashMap<>();

    private final Map<Object, Instant> seen = new HashMap<>();
    private long sequenceNumber;

    Store(String path, Description description, boolean hasDeadLetters) {
        this.path = path;
        this.description = description;
        this.deadLetters =
                hasDeadLetters ? new Store(path + "/$deadletterqueue", description.ofDeadLetters(), false) : null;
    }

    /** Notes a message's id, and says whether duplicate detection drops it. */
    boolean isDuplicate(Message message) {
        if (description.duplicateWindow().isZero() || message.getMessageId() == null) {
            return false;
        }
        Instant until = seen.get(message.getMessageId());
        if (until != null && until.isAfter(Instant.now())) {
            return true;
        }
        seen.put(message.getMessageId(), Instant.now().plus(description.duplicateWindow()));
        return false;
    }

    long nextSequenceNumber() {
        return ++sequenceNumber;
    }

    Stored add(Message message, boolean isScheduled) {
        Stored stored = new Stored(nextSequenceNumber(), message, isScheduled);
        messages.put(stored.sequenceNumber, stored);
        if (isScheduled) {
            scheduled.add(stored);
        } else {
            available.put(stored.sequenceNumber, stored);
        }
        return stored;
    }

    void remove(Stored stored) {
        messages.remove(stored.sequenceNumber);
        available.remove(stored.sequenceNumber);
        if (stored.scheduled) {
            scheduled.remove(stored);
        }
    }

    void giveBack(Stored stored, boolean counted) {
        if (counted && ++stored.deliveryCount >= description.maxDeliveryCount()) {
            park(
                    stored,
                    "MaxDeliveryCountExceeded",
                    "Message could not be consumed after " + stored.deliveryCount + " delivery attempts.");
        } else {
            available.put(stored.sequenceNumber, stored);
        }
    }

    void park(Stored stored, String reason, String detail) {
        park(stored, Map.of("DeadLetterReason", reason, "DeadLetterErrorDescription", detail));
    }

    /** A dead letter keeps its sequence number. */
    void park(Stored stored, Map<?, ?> properties) {
        remove(stored);
        stored.modify(properties);
        deadLetters.messages.put(stored.sequenceNumber, stored);
        deadLetters.available.put(stored.sequenceNumber, stored);
    }
}
