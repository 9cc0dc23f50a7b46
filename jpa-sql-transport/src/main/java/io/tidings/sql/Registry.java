package io.tidings.sql;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Knows which queues, topics and subscriptions exist, and keeps this node's temporary ones alive. */
final class Registry {
    /** How many lock durations a temporary subscription outlives its owner, who may only have paused. */
    private static final int GRACE = 4;

    private final Database database;
    private final long lockDuration;
    private final Set<Long> declaredTemporary = ConcurrentHashMap.newKeySet();

    /** Those of them that have not had a receiver yet, and so need this node to keep them alive. */
    private final Set<Long> temporaries = ConcurrentHashMap.newKeySet();

    Registry(Database database, SqlSettings settings) {
        this.database = database;
        this.lockDuration = Micros.of(settings.lockDuration());
    }

    static Set<Long> existing(Session session, Collection<Long> sourceIds) throws SQLException {
        Set<Long> found = new HashSet<>();
        for (List<Long> chunk : Session.chunks(List.copyOf(sourceIds))) {
            String jpql = "select s.sourceId from TransportSubscription s where s.sourceId in ?1";
            found.addAll(session.select(Long.class, jpql, chunk).getResultList());
        }
        return found;
    }

    /** A topic also exists while it has a subscription, so that a temporary one leaves nothing behind. */
    static boolean exists(Session session, Address address) throws SQLException {
        String jpql = "select count(s) from TransportSubscription s where s.sourceId = ?1 or s.topicId = ?1";
        return session.select(Long.class, jpql, Fingerprints.of(address)).getSingleResult() > 0;
    }

    static void require(Session session, Address address) throws SQLException {
        if (!exists(session, address)) {
            throw new DestinationNotFoundException(address);
        }
    }

    /** Creates a queue in the application's transaction, in a row that no other transaction can wait for. */
    static void createWithin(Session session, Address.Queue queue) throws SQLException {
        TransportSubscription row = new TransportSubscription(queue, session.now());
        row.id = session.nextIds(1).next();
        session.persist(List.of(row));
    }

    void ensure(List<DestinationDeclaration> declarations) {
        Map<Long, DestinationDeclaration> wanted = new TreeMap<>(); // in one order on all nodes, against deadlocks
        for (DestinationDeclaration declaration : declarations) {
            wanted.put(Fingerprints.of(declaration.address()), declaration);
            if (!declaration.temporary() && declaration.address() instanceof Address.Subscription subscription) {
                wanted.put(Fingerprints.of(subscription.topic()), DestinationDeclaration.of(subscription.topic()));
            }
        }
        database.run(session -> {
            Set<Long> existing = existing(session, wanted.keySet());
            for (DestinationDeclaration declaration : wanted.values()) {
                TransportSubscription row = new TransportSubscription(declaration.address(), session.now());
                if (!existing.contains(row.sourceId)) {
                    row.expiresAt = declaration.temporary() ? expiry(session) : null;
                    session.persist(List.of(row));
                }
            }
            return true;
        });
        wanted.forEach((id, declaration) -> {
            if (declaration.temporary()) {
                declaredTemporary.add(id);
                temporaries.add(id);
            }
        });
    }

    List<String> validate(List<DestinationDeclaration> declarations) {
        return database.run(session -> {
            List<String> problems = new ArrayList<>();
            for (DestinationDeclaration declaration : declarations) {
                if (!exists(session, declaration.address())) {
                    problems.add("The " + declaration.address() + " does not exist.");
                }
            }
            return problems;
        });
    }

    /** Deletes a source and its messages. Its dead letters stay until someone has looked at them. */
    void delete(long sourceId) {
        declaredTemporary.remove(sourceId);
        temporaries.remove(sourceId);
        database.runAtLength(session -> {
            session.change("delete from TransportSubscription s where s.sourceId = ?1", sourceId);
            return deleteMessages(session, sourceId);
        });
    }

    /** Notes that a receiver has opened. */
    void open(Address.Source source) {
        if (database.run(session -> markConsumed(session, List.of(Fingerprints.of(source)))) == 0) {
            throw new DestinationNotFoundException(source);
        }
    }

    /** Lets a source expire, if it is temporary, now that its last receiver on this node has closed. */
    void leave(long sourceId) {
        temporaries.remove(sourceId);
    }

    /** Says that these sources have a consumer, and that this node is alive. Due three times per lock duration. */
    void beat(Set<Long> consumed) {
        for (List<Long> chunk : Session.chunks(List.copyOf(consumed))) {
            database.run(session -> markConsumed(session, chunk));
        }
        for (List<Long> chunk : Session.chunks(List.copyOf(temporaries))) {
            database.run(session -> prolong(session, chunk));
        }
    }

    /** Deletes the temporary subscriptions whose owners have gone. */
    void expire() {
        database.run(session -> {
            String expired = " from TransportSubscription s where s.expiresAt < ?1";
            for (long id : session.select(Long.class, "select s.sourceId" + expired, session.now())
                    .getResultList()) {
                if (session.change("delete" + expired + " and s.sourceId = ?2", session.now(), id) > 0) {
                    deleteMessages(session, id);
                }
            }
            return true;
        });
    }

    /** Deletes the temporary subscriptions that this node declared. */
    void deleteTemporaries() {
        for (long id : List.copyOf(declaredTemporary)) {
            declaredTemporary.remove(id);
            database.run(session -> {
                String jpql = "delete from TransportSubscription s where s.sourceId = ?1 and s.expiresAt is not null";
                return session.change(jpql, id) > 0 && deleteMessages(session, id) > 0;
            });
        }
    }

    /** Each condition suits one index, and together they cover every row. */
    private static int deleteMessages(Session session, long sourceId) throws SQLException {
        String delete = "delete from TransportMessage m where m.sourceId = ?1 and ";
        return session.change(delete + "m.waitingKey is not null", sourceId)
                + session.change(delete + "m.visibleAt is not null", sourceId);
    }

    private int markConsumed(Session session, List<Long> sourceIds) throws SQLException {
        prolong(session, sourceIds);
        String jpql = "update TransportSubscription s set s.consumedUntil = ?1 where s.sourceId in ?2";
        return session.change(jpql, session.now() + lockDuration, sourceIds);
    }

    private int prolong(Session session, List<Long> sourceIds) throws SQLException {
        String jpql =
                "update TransportSubscription s set s.expiresAt = ?1 where s.sourceId in ?2 and s.expiresAt is not null";
        return session.change(jpql, expiry(session), sourceIds);
    }

    private long expiry(Session session) throws SQLException {
        return session.now() + GRACE * lockDuration;
    }
}
