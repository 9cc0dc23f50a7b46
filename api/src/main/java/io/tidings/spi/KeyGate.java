package io.tidings.spi;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets one message of each partition key through at a time, and keeps the others in order of arrival. For transports
 * that hold a source's keyed messages in one process. Not thread-safe.
 */
public final class KeyGate<T> {
    /** Has an entry for each key whose turn is taken. */
    private final Map<String, ArrayDeque<T>> waiting = new HashMap<>();

    private int size;

    /** Returns true if the message may go now, as one without a key always may. Otherwise it waits for its turn. */
    public boolean admit(@Nullable String key, T message) {
        if (key == null) {
            return true;
        }
        ArrayDeque<T> line = waiting.get(key);
        if (line == null) {
            waiting.put(key, new ArrayDeque<>(0));
            return true;
        }
        line.add(message);
        size++;
        return false;
    }

    /** Ends the turn of a message that was completed or parked, and returns the one whose turn it is now. */
    public @Nullable T release(@Nullable String key) {
        ArrayDeque<T> line = key == null ? null : waiting.get(key);
        T next = line == null ? null : line.poll();
        if (next == null) {
            waiting.remove(key);
        } else {
            size--;
        }
        return next;
    }

    /** How many messages wait for their turn. */
    public int size() {
        return size;
    }

    /** Removes and returns the waiting messages, each key's in order. The turns that are taken stay so. */
    public List<T> drain() {
        List<T> all = new ArrayList<>(size);
        for (ArrayDeque<T> line : waiting.values()) {
            all.addAll(line);
            line.clear();
        }
        size = 0;
        return all;
    }
}
