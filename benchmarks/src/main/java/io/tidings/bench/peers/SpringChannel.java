package io.tidings.bench.peers;

import com.zaxxer.hikari.HikariDataSource;
import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.postgresql.jdbc.PgConnection;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.jdbc.channel.PostgresChannelMessageTableSubscriber;
import org.springframework.integration.jdbc.channel.PostgresSubscribableChannel;
import org.springframework.integration.jdbc.store.JdbcChannelMessageStore;
import org.springframework.integration.jdbc.store.channel.PostgresChannelMessageStoreQueryProvider;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.support.GenericMessage;

/** Spring Integration's transactional channel on PostgreSQL, woken by a trigger. */
public final class SpringChannel implements IContender {
    private final HikariDataSource pool;
    private final ExecutorService handlers = Executors.newFixedThreadPool(CONCURRENCY);
    private final PostgresChannelMessageTableSubscriber subscriber;
    private final PostgresSubscribableChannel channel;

    public SpringChannel(Service service) throws SQLException {
        pool = Sql.pool(service);
        new ResourceDatabasePopulator(
                        new ClassPathResource("org/springframework/integration/jdbc/schema-postgresql.sql"))
                .execute(pool);
        new Sql(pool).execute("""
                create function int_channel_notify() returns trigger language plpgsql as
                $$ begin perform pg_notify('int_channel_message_notify', new.region || ' ' || new.group_key); return new; end $$;
                create trigger int_channel_notify after insert on int_channel_message for each row execute function int_channel_notify()""");
        JdbcChannelMessageStore store = new JdbcChannelMessageStore(pool);
        store.setChannelMessageStoreQueryProvider(new PostgresChannelMessageStoreQueryProvider());
        store.afterPropertiesSet();
        subscriber = new PostgresChannelMessageTableSubscriber(
                () -> DriverManager.getConnection(service.jdbcUrl(), service.user(), service.password())
                        .unwrap(PgConnection.class));
        subscriber.setNotificationTimeout(Duration.ofSeconds(1)); // bounds only how long it takes to stop
        channel = new PostgresSubscribableChannel(store, "orders", subscriber);
        channel.setTransactionManager(new DataSourceTransactionManager(pool));
        channel.setDispatcherExecutor(handlers);
    }

    @Override
    public void send(Order order) {
        channel.send(new GenericMessage<>(order.toJson()));
    }

    @Override
    public void sendBatch(List<Order> orders) {
        orders.forEach(this::send);
    }

    @Override
    public AutoCloseable consume() {
        MessageHandler handler = message ->
                Arrivals.record(Order.fromJson((byte[]) message.getPayload()).number());
        subscriber.start();
        channel.subscribe(handler);
        return () -> {
            channel.unsubscribe(handler);
            subscriber.stop();
        };
    }

    @Override
    public void takeAll(int count) throws SQLException {
        new Sql(pool).takeAll("int_channel_message", count);
    }

    @Override
    public void close() {
        handlers.shutdownNow();
        pool.close();
    }
}
