package io.tidings.memory;

import static java.util.Objects.requireNonNull;

import io.tidings.Address;
import io.tidings.DestinationNotFoundException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The queues and subscriptions of the memory transport. Each application has its own, unless it provides one as a bean:
 * applications in one JVM that provide the same instance exchange messages through it.
 */
public final class MemoryBroker {
    /**
     * Guards everything that the broker holds, buffers and receivers included. Callers work in batches, so one lock is
     * cheap, and it makes a publish to several subscriptions atomic.
     */
    final ReentrantLock lock = new ReentrantLock();

    /** Signalled when a buffer shrinks or goes. */
    final Condition roomFreed = lock.newCondition();

    final RecentIds recentIds = new RecentIds();

    /** The jobs of each service. These have locks of their own. */
    final Map<String, JobTable> jobTables = new ConcurrentHashMap<>();

    private final Map<Address.Source, Buffer> buffers = new LinkedHashMap<>();
    private final Map<Address.Topic, List<Buffer>> topics = new HashMap<>();

    <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    void change(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    boolean exists(Address address) {
        return buffers.containsKey(address) || topics.containsKey(address);
    }

    void create(Address address, Instant now) {
        if (address instanceof Address.Topic topic) {
            topics.putIfAbsent(topic, new ArrayList<>());
        } else if (address instanceof Address.Source source && !buffers.containsKey(source)) {
            Buffer buffer = new Buffer(source, lock.newCondition(), now);
            buffers.put(source, buffer);
            if (source instanceof Address.Subscription subscription) {
                topics.computeIfAbsent(subscription.topic(), topic -> new ArrayList<>())
                        .add(buffer);
            }
        }
    }

    void delete(Address.Source source) {
        Buffer buffer = buffers.remove(source);
        if (buffer != null) {
            buffer.delete();
            if (source instanceof Address.Subscription subscription) {
                requireNonNull(topics.get(subscription.topic())).remove(buffer);
            }
            roomFreed.signalAll();
        }
    }

    @Nullable
    Buffer find(Address.Source source) {
        return buffers.get(source);
    }

    Buffer buffer(Address.Source source) {
        Buffer buffer = buffers.get(source);
        if (buffer == null) {
            throw new DestinationNotFoundException(source);
        }
        return buffer;
    }

    Collection<Buffer> buffers() {
        return buffers.values();
    }

    /** The buffers that get what is sent to an address. */
    List<Buffer> targets(Address destination) {
        return destination instanceof Address.Source source
                ? List.of(buffer(source))
                : topics.getOrDefault(destination, List.of());
    }
}
