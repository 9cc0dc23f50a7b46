package io.tidings.rabbitmq;

import static java.util.Objects.requireNonNull;

import io.tidings.spi.Delivery;
import io.tidings.spi.KeyGate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The messages that an {@link OrderedIntake} holds, and whose turn it is. Does no I/O, and is not thread-safe. */
final class HeldMessages {
    private static final int MAX_SHELVED = 10_000;
    private static final long MAX_SHELVED_BYTES = 32L << 20;
    private static final long STUCK_NANOS = Duration.ofMillis(200).toNanos();

    private final KeyGate<HeldMessage> gate = new KeyGate<>();
    /** By number, in order of sequence. */
    private final Map<Long, HeldMessage> all = new LinkedHashMap<>();
    /** Those that use up the queue's prefetch, in order. */
    private final Set<HeldMessage> unshelved = new LinkedHashSet<>();

    private final Map<String, HeldMessage> turns = new HashMap<>();
    /** By reminder. */
    private final Map<String, HeldMessage> sleeping = new HashMap<>();

    private final List<HeldMessage> runnable = new ArrayList<>();
    private long shelvedBytes;
    private long nextSequence;
    private long nextNumber;

    void add(Arrival arrival) {
        add(new HeldMessage(nextSequence, arrival));
    }

    /** Adds what an earlier consumer left on the shelf, and returns the tags of the copies that later ones replace. */
    List<Long> restore(List<HeldMessage> oldestCopyFirst) {
        Map<HeldMessage.Identity, HeldMessage> newest = new LinkedHashMap<>();
        List<Long> replaced = new ArrayList<>();
        for (HeldMessage copy : oldestCopyFirst) {
            HeldMessage older = newest.put(new HeldMessage.Identity(copy.sequence, copy.envelope.id()), copy);
            if (older != null) {
                replaced.add(older.tag);
            }
        }
        newest.values().stream()
                .sorted(Comparator.comparingLong(message -> message.sequence))
                .forEach(this::add);
        return replaced;
    }

    private void add(HeldMessage message) {
        nextSequence = message.sequence + 1;
        message.number = nextNumber++;
        all.put(message.number, message);
        if (message.shelved) {
            shelvedBytes += message.envelope.body().length;
        } else {
            unshelved.add(message);
        }
        if (gate.admit(message.key, message)) {
            startTurn(message);
        } else {
            // It has only ever waited behind another, so no earlier crash was its doing.
            message.count = 1;
        }
    }

    HeldMessage get(Delivery delivery) {
        return requireNonNull(all.get(Receipt.of(delivery).number));
    }

    void remove(HeldMessage message) {
        all.remove(message.number);
        if (!unshelved.remove(message)) {
            shelvedBytes -= message.envelope.body().length;
        }
        turns.remove(message.key);
        HeldMessage next = gate.release(message.key);
        if (next != null) {
            startTurn(next);
        }
    }

    void shelved(HeldMessage message, long tag) {
        if (unshelved.remove(message)) {
            shelvedBytes += message.envelope.body().length;
        }
        message.shelved = true;
        message.tag = tag;
    }

    /** Lets a message whose turn it is run, now or after its sleep. */
    void schedule(HeldMessage message) {
        if (message.sleep == null) {
            runnable.add(message);
        } else {
            sleeping.put(message.sleep.reminder(), message);
        }
    }

    /** Ends the sleeps that are over or have had their reminder, and returns those messages. */
    List<HeldMessage> wake(Set<String> reminders, long now) {
        List<HeldMessage> woken = sleeping.values().stream()
                .filter(message -> message.sleep != null
                        && (message.sleep.isOver(now) || reminders.contains(message.sleep.reminder())))
                .sorted(Comparator.comparingLong(message -> message.sequence))
                .toList();
        for (HeldMessage message : woken) {
            sleeping.remove(requireNonNull(message.sleep).reminder());
            message.sleep = null;
            schedule(message);
        }
        return woken;
    }

    boolean hasTurn(HeldMessage message) {
        return message.key == null || message.equals(turns.get(message.key));
    }

    List<HeldMessage> takeRunnable() {
        List<HeldMessage> taken = List.copyOf(runnable);
        runnable.clear();
        return taken;
    }

    List<HeldMessage> all() {
        return List.copyOf(all.values());
    }

    List<HeldMessage> unshelved() {
        return List.copyOf(unshelved);
    }

    /** The messages of the keys that stand still, if at least so many of them wait and use up the prefetch. */
    List<HeldMessage> clogging(int least, long now) {
        if (gate.size() < least) {
            return List.of();
        }
        List<HeldMessage> stuck = new ArrayList<>();
        int waiting = 0;
        for (HeldMessage message : unshelved) {
            HeldMessage turn = turns.get(message.key);
            if (turn != null && now - turn.turnSince > STUCK_NANOS) {
                stuck.add(message);
                waiting += turn.number == message.number ? 0 : 1;
            }
        }
        return waiting >= least ? stuck : List.of();
    }

    /** All of the shelf is in memory, so it is bounded. */
    boolean isShelfFull() {
        return all.size() - unshelved.size() >= MAX_SHELVED || shelvedBytes >= MAX_SHELVED_BYTES;
    }

    private void startTurn(HeldMessage message) {
        message.turnSince = System.nanoTime();
        if (message.key != null) {
            turns.put(message.key, message);
        }
        schedule(message);
    }
}
