package io.tidings.memory;

import io.tidings.Address;
import io.tidings.MessagingException;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The deduplication ids that are still within their window. Guarded by the broker's lock. */
final class RecentIds {
    private static final int LIMIT = 1_000_000;

    private record Id(Address destination, String id) {}

    /** When each id is forgotten, earliest first. */
    private final Map<Id, Instant> expiries = new LinkedHashMap<>();

    /** Forgets what has expired, and refuses a send rather than forget an id early. */
    void checkRoom(Instant now) {
        Iterator<Instant> oldest = expiries.values().iterator();
        while (oldest.hasNext() && !oldest.next().isAfter(now)) {
            oldest.remove();
        }
        if (expiries.size() >= LIMIT) {
            throw new MessagingException("The memory transport already remembers " + LIMIT
                    + " deduplication ids, so nothing was sent. Shorten tidings.deduplication-window.");
        }
    }

    /** Remembers an id, and returns false if it is a duplicate. */
    boolean add(Address destination, String deduplicationId, Instant now, Duration window) {
        Id id = new Id(destination, deduplicationId);
        Instant expiry = expiries.get(id);
        if (expiry != null && expiry.isAfter(now)) {
            return false;
        }
        expiries.remove(id);
        expiries.put(id, now.plus(window));
        return true;
    }
}
