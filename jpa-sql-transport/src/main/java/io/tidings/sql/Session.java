package io.tidings.sql;

import jakarta.persistence.EntityManager;
import jakarta.persistence.Query;
import jakarta.persistence.TypedQuery;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One operation's use of one connection. Inside the application's transaction it only adds statements. Outside, a lone
 * native statement commits by itself, in one round trip, and {@link #begin} makes what follows a transaction.
 */
final class Session {
    /** Well below the 2,100 parameters that SQL Server takes, also when a provider pads the list. */
    private static final int CHUNK = 500;

    private final Connection connection;
    private final Product product;
    private final boolean joined;
    private final Supplier<EntityManager> entityManagers;
    private @Nullable EntityManager entities;
    private boolean begun;
    private long now;

    interface IRowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Session(Connection connection, Product product, boolean joined, Supplier<EntityManager> entityManagers) {
        this.connection = connection;
        this.product = product;
        this.joined = joined;
        this.entityManagers = entityManagers;
    }

    /** Cuts a list into pieces that fit an {@code in} clause. */
    static <T> List<List<T>> chunks(List<T> items) {
        return IntStream.iterate(0, start -> start < items.size(), start -> start + CHUNK)
                .mapToObj(start -> items.subList(start, Math.min(items.size(), start + CHUNK)))
                .toList();
    }

    Product product() {
        return product;
    }

    /** Whether this is part of the application's transaction. */
    boolean isJoined() {
        return joined;
    }

    /** Makes the rest of the operation atomic. */
    void begin() throws SQLException {
        if (!joined && !begun) {
            connection.setAutoCommit(false);
            begun = true;
        }
    }

    /** The entities, in this session's transaction, which this begins. */
    EntityManager entities() throws SQLException {
        if (entities == null) {
            begin();
            entities = entityManagers.get();
            entities.getTransaction().begin();
        }
        return entities;
    }

    /** Prepares JPQL whose parameters are {@code ?1}, {@code ?2} and so on. */
    <T> TypedQuery<T> select(Class<T> type, String jpql, Object... parameters) throws SQLException {
        TypedQuery<T> query = entities().createQuery(jpql, type);
        bind(query, parameters);
        return query;
    }

    <T> Optional<T> first(Class<T> type, String jpql, Object... parameters) throws SQLException {
        return select(type, jpql, parameters).setMaxResults(1).getResultList().stream()
                .findFirst();
    }

    /** Runs a JPQL update or delete, and returns the number of rows. */
    int change(String jpql, Object... parameters) throws SQLException {
        Query query = entities().createQuery(jpql);
        bind(query, parameters);
        return query.executeUpdate();
    }

    /** Inserts entities now, and forgets all that this session has loaded. */
    void persist(List<?> created) throws SQLException {
        created.forEach(entities()::persist);
        entities().flush();
        entities().clear();
    }

    <T> List<T> query(String sql, IRowReader<T> reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<T> result = new ArrayList<>();
            while (rows.next()) {
                result.add(reader.read(rows));
            }
            return result;
        }
    }

    int update(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    /** Runs one or more statements with no parameters. */
    void execute(String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // SQL Server reports the failure of a later statement only when its result is reached.
            boolean rows = statement.execute(script);
            while (rows || statement.getUpdateCount() != -1) {
                rows = statement.getMoreResults();
            }
        }
    }

    /**
     * Runs a one-row insert, and returns false if its key is taken. It waits for a transaction that is inserting the
     * same key, and leaves this one usable, which an insert through JPA would not.
     */
    boolean insertIfAbsent(String insert, Object... parameters) throws SQLException {
        if (product == Product.POSTGRESQL) {
            return update(insert + " on conflict do nothing", parameters) == 1;
        }
        for (int waits = 0; ; waits++) {
            try {
                return update(insert, parameters) == 1;
            } catch (SQLException e) {
                if (Fault.of(e) == Fault.DUPLICATE) {
                    return false;
                }
                // H2 gives up on a lock after two seconds.
                if (Fault.of(e) != Fault.LOCK_TIMEOUT || waits == 30) {
                    throw e;
                }
            }
        }
    }

    /** The database's time in {@link Micros}, read once per session. */
    long now() throws SQLException {
        if (now == 0) {
            now = query(product.now, row -> row.getLong(1)).get(0);
        }
        return now;
    }

    /** Unused ids, ascending, for one {@linkplain #chunks chunk} of rows. */
    Iterator<Long> nextIds(int count) throws SQLException {
        return query(product.nextIds, row -> row.getLong(1), count).stream()
                .sorted()
                .iterator();
    }

    /** Whether nothing that this session did can have been committed yet. */
    boolean isUncommitted() {
        return begun;
    }

    void commit() throws SQLException {
        if (entities != null) {
            entities.getTransaction().commit();
        }
        if (begun) {
            begun = false;
            connection.commit();
        }
    }

    /** Rolls back what was begun and not committed. */
    void end() throws SQLException {
        try {
            if (entities != null) {
                if (entities.getTransaction().isActive()) {
                    entities.getTransaction().rollback();
                }
                entities.close();
            }
        } finally {
            if (begun) {
                connection.rollback();
            }
        }
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    private static void bind(Query query, Object... parameters) {
        for (int i = 0; i < parameters.length; i++) {
            query.setParameter(i + 1, parameters[i]);
        }
    }
}
