package io.tidings.bench.peers;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.zaxxer.hikari.HikariDataSource;
import io.tidings.bench.Arrivals;
import io.tidings.bench.Charges;
import io.tidings.bench.IContender;
import io.tidings.bench.Order;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** db-scheduler's one-time tasks, with lock-and-fetch polling. */
public final class DbScheduler implements IContender {
    private static final int THREADS = 20;
    private static final Serializer JSON = new Serializer() {
        @Override
        public byte[] serialize(Object order) {
            return ((Order) order).toJson();
        }

        @Override
        public <T> T deserialize(Class<T> type, byte[] json) {
            return type.cast(Order.fromJson(json));
        }
    };

    private final HikariDataSource pool;
    private final Sql sql;
    private final boolean charges;
    private final OneTimeTask<Order> task;
    private final SchedulerClient client;

    public DbScheduler(Service service) throws SQLException {
        this(Sql.pool(service), false);
        sql.execute("""
                create table scheduled_tasks (
                  task_name text not null, task_instance text not null, task_data bytea, execution_time timestamptz not null,
                  picked boolean not null, picked_by text, last_success timestamptz, last_failure timestamptz,
                  consecutive_failures int, last_heartbeat timestamptz, version bigint not null, priority smallint,
                  primary key (task_name, task_instance));
                create index execution_time_idx on scheduled_tasks (execution_time);
                create index last_heartbeat_idx on scheduled_tasks (last_heartbeat)""");
    }

    private DbScheduler(HikariDataSource pool, boolean charges) {
        this.pool = pool;
        this.sql = new Sql(pool);
        this.charges = charges;
        this.task = Tasks.oneTime("order", Order.class).execute((instance, context) -> {
            if (charges) {
                new Charges(pool).insert(instance.getData());
            }
            Arrivals.record(instance.getData().number());
        });
        this.client =
                SchedulerClient.Builder.create(pool, task).serializer(JSON).build();
    }

    @Override
    public void send(Order order) {
        client.scheduleIfNotExists(instance(order), Instant.now());
    }

    @Override
    public void sendBatch(List<Order> orders) {
        client.scheduleBatch(
                orders.stream().<TaskInstance<?>>map(this::instance).toList(), Instant.now());
    }

    @Override
    public AutoCloseable consume() {
        Scheduler scheduler = Scheduler.create(pool, task)
                .serializer(JSON)
                .threads(THREADS)
                .pollUsingLockAndFetch(1.0, 4.0)
                .pollingInterval(Duration.ofMillis(100))
                .build();
        scheduler.start();
        return scheduler::stop;
    }

    @Override
    public double drain(int count) throws Exception {
        double rate = IContender.super.drain(count);
        if (charges) {
            sql.takeAll("charge", count);
        }
        return rate;
    }

    @Override
    public void takeAll(int count) throws SQLException {
        sql.takeAll("scheduled_tasks", count);
    }

    /** Its insert and the task's removal are two commits, so a crash between them repeats the charge. */
    @Override
    public IContender charging() throws SQLException {
        new Charges(pool).create();
        return new DbScheduler(pool, true);
    }

    @Override
    public void close() {
        if (!charges) {
            pool.close();
        }
    }

    private TaskInstance<Order> instance(Order order) {
        return task.instance(order.orderId(), order);
    }
}
