package io.tidings.servicebus.standin;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.qpid.proton.message.Message;

/** The entities, and what moves messages between them. Its monitor guards the whole stand-in. */
final class Namespace {
    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9._/-]{0,258}[a-z0-9])?");
    private static final Pattern SUBSCRIPTION_NAME = Pattern.compile("[a-z0-9]([a-z0-9._-]{0,48}[a-z0-9])?");
    private static final String SUBSCRIPTIONS = "/subscriptions/";
    private static final String DEAD_LETTERS = "/$deadletterqueue";

    final List<ConsumerLink> consumers = new ArrayList<>();
    final Map<UUID, Lock> locks = new LinkedHashMap<>();

    /** By path in lower case. Queues and topics share their names. */
    private final NavigableMap<String, Store> entities = new TreeMap<>();

    private int passing;
    private int throttled;

    Optional<Store> find(String path) {
        String key = path.toLowerCase(Locale.ROOT);
        return key.endsWith(DEAD_LETTERS)
                ? find(key.substring(0, key.length() - DEAD_LETTERS.length())).map(store -> store.deadLetters)
                : Optional.ofNullable(entities.get(key));
    }

    Store get(String path) {
        return find(path).orElseThrow(() -> Refusal.notFound(path));
    }

    List<Store> list(Description.Kind kind) {
        return entities.values().stream()
                .filter(store -> store.description.kind() == kind)
                .toList();
    }

    Store create(String path, Description description) {
        String key = path.toLowerCase(Locale.ROOT);
        String[] names = key.split(SUBSCRIPTIONS, 2);
        Refusal.check(
                NAME.matcher(names[0]).matches()
                        && (names.length == 1
                                || SUBSCRIPTION_NAME.matcher(names[1]).matches()),
                "The name is not valid.");
        if (entities.containsKey(key)) {
            throw new Refusal(
                    409, "com.microsoft:entity-already-exists", "The messaging entity '" + path + "' already exists.");
        }
        Refusal.check(
                description.forwardTo().map(target -> find(target).isPresent()).orElse(true),
                "ForwardTo does not exist.");
        Store store = new Store(key, description, true);
        if (names.length == 2) {
            get(names[0]).subscriptions.add(store);
        }
        entities.put(key, store);
        return store;
    }

    void delete(String path) {
        Store store = get(path);
        List.copyOf(store.subscriptions).forEach(subscription -> delete(subscription.path));
        entities.remove(store.path);
        entities.values().forEach(topic -> topic.subscriptions.remove(store));
        List.copyOf(consumers).stream()
                .filter(consumer -> consumer.store == store || consumer.store == store.deadLetters)
                .forEach(consumer -> consumer.refuse(Refusal.notFound(path)));
    }

    /** Stores all of one transfer or none of it, and returns the sequence numbers. */
    long[] accept(Store target, List<Message> messages) {
        if (passing-- <= 0 && throttled > 0) {
            throttled--;
            throw new Refusal(
                    503,
                    "com.microsoft:server-busy",
                    "The request was terminated because the namespace is being throttled.");
        }
        Refusal.check(messages.size() <= 4_500, "The batch has too many messages.");
        for (Message message : messages) {
            Stored.checkLimits(message);
            if (target.description.requiresSession() && message.getGroupId() == null) {
                throw Refusal.notAllowed("The SessionId was not set on a message.");
            }
        }
        return messages.stream().mapToLong(message -> accept(target, message)).toArray();
    }

    /** Ends a lock with the outcome that its holder asks for. */
    void settle(UUID token, boolean inSession, String outcome, Map<?, ?> properties) {
        Lock lock = locks.remove(token);
        if (lock == null) {
            throw Refusal.lockLost(inSession);
        }
        Store store = lock.owner.store;
        switch (outcome) {
            case "completed" -> store.remove(lock.stored);
            case "suspended" -> store.park(lock.stored, properties);
            default -> {
                lock.stored.modify(properties);
                store.giveBack(lock.stored, outcome.equals("abandoned"));
            }
        }
    }

    void unlock(Predicate<Lock> which, boolean counted) {
        for (Lock lock : locks.values().stream().filter(which).toList()) {
            locks.remove(lock.token);
            lock.owner.store.giveBack(lock.stored, counted);
        }
    }

    /** Lets time take effect, and hands out what consumers have credit for. */
    void advance() {
        Instant now = Instant.now();
        expire(now);
        for (Store store : entities.values()) {
            if (!store.scheduled.isEmpty()) {
                activate(store, now);
            }
        }
        List.copyOf(consumers).forEach(consumer -> consumer.serve(now));
    }

    synchronized void throttle(int passingTransfers, int refusedTransfers) {
        passing = passingTransfers;
        throttled = refusedTransfers;
    }

    synchronized void expireLocks() {
        expire(Instant.MAX);
    }

    private void expire(Instant now) {
        unlock(lock -> lock.owner.session == null && lock.until.isBefore(now), true);
        List.copyOf(consumers).forEach(consumer -> consumer.expireSession(now));
    }

    /** A message gets a new sequence number when it falls due. */
    private void activate(Store store, Instant now) {
        store.scheduled.stream()
                .filter(stored -> !Stored.due(stored.message).isAfter(now))
                .sorted(Comparator.comparing(stored -> Stored.due(stored.message)))
                .toList()
                .forEach(stored -> {
                    store.remove(stored);
                    route(store, stored.message);
                });
    }

    private long accept(Store target, Message message) {
        if (target.isDuplicate(message)) {
            return target.nextSequenceNumber();
        }
        if (Stored.due(message).isAfter(Instant.now())) {
            return target.add(message, true).sequenceNumber;
        }
        route(target, message);
        return target.nextSequenceNumber();
    }

    private void route(Store store, Message message) {
        if (store.description.kind() == Description.Kind.TOPIC) {
            store.subscriptions.forEach(subscription -> route(subscription, message));
            return;
        }
        Optional<Store> holder = store.description.forwardTo().map(this::find).orElse(Optional.of(store));
        if (holder.isEmpty()) {
            store.park(
                    store.add(message, false), "MessagingEntityNotFound", "The entity to forward to does not exist.");
        } else if (holder.get().description.requiresSession() && message.getGroupId() == null) {
            store.park(
                    store.add(message, false),
                    "Session id is null.",
                    "An entity with sessions takes no message without one.");
        } else if (holder.get() == store) {
            store.add(message, false);
        } else {
            accept(holder.get(), message);
        }
    }
}
