package io.tidings.servicebus;

import com.azure.core.amqp.exception.AmqpException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * The threads on which the SDK is called, and the end of those that it starts itself.
 *
 * <p>Calls get threads of their own for two reasons. An interrupt during a call ends the whole connection, and Reactor's
 * schedulers interrupt a task that is cancelled. And the SDK leaves thread-locals behind, which would tie an undeployed
 * application to threads that outlive it.
 */
final class SdkThreads {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final ThreadPoolExecutor CALLING = pool(CORES, CORES, new LinkedBlockingQueue<>());
    private static final ThreadPoolExecutor WAITING = pool(0, Integer.MAX_VALUE, new SynchronousQueue<>());

    /** For calls that return at once. Reactor gets a bare executor, as it would interrupt the tasks of a service. */
    static final Scheduler CALLS = Schedulers.fromExecutor(task -> CALLING.execute(task));

    static final Scheduler BLOCKING = Schedulers.fromExecutor(task -> WAITING.execute(task));

    private static final String CONNECTION_POOL = "reactor-executor";
    private static final String RECEIVER_POOL = "receiverPump";
    /** The SDK keeps a closed connection's thread for up to four seconds. */
    private static final Duration LINGER = Duration.ofSeconds(6);

    private static final ClassLoader APPLICATION = SdkThreads.class.getClassLoader();
    private static final String DECORATOR = SdkThreads.class.getName() + UUID.randomUUID();

    /** The SDK's pools, which it has no way to reach or to end. */
    private static final Set<Scheduler> POOLS =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static int users;

    private SdkThreads() {}

    @SuppressWarnings("deprecation") // only start() revives a pool, and the SDK never replaces this one
    static synchronized void retain() {
        if (isBundled(AmqpException.class) && users++ == 0) {
            pools(RECEIVER_POOL).forEach(Scheduler::start);
        }
    }

    /** Starts taking note of the SDK's pools. A server's Reactor also reports those of its other applications. */
    static void watch() {
        if (isBundled(AmqpException.class)) {
            Schedulers.addExecutorServiceDecorator(DECORATOR, (pool, executor) -> {
                if (StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                        .walk(frames -> frames.map(StackWalker.StackFrame::getDeclaringClass)
                                .anyMatch(caller -> caller.getName().startsWith("com.azure.") && isBundled(caller)))) {
                    POOLS.add(pool);
                }
                return executor;
            });
        }
    }

    /** After the last transport, ends the pools of what came in the application's archive. */
    static synchronized void release() {
        if (!isBundled(AmqpException.class) || --users > 0) {
            return;
        }
        // A connection frees its sockets last, and must do so while its classes can still be loaded.
        long deadline = System.nanoTime() + LINGER.toNanos();
        while (!isQuiet()
                && deadline - System.nanoTime() > 0
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        Schedulers.removeExecutorServiceDecorator(DECORATOR);
        Stream.concat(pools(CONNECTION_POOL), pools(RECEIVER_POOL)).forEach(Scheduler::dispose);
        if (isBundled(Schedulers.class)) {
            Schedulers.shutdownNow();
        }
    }

    /** A library on the class path or in the server may have other users, and its threads end with the process. */
    private static boolean isBundled(Class<?> library) {
        return APPLICATION.equals(library.getClassLoader()) && !APPLICATION.equals(ClassLoader.getSystemClassLoader());
    }

    private static boolean isQuiet() {
        return pools(CONNECTION_POOL).allMatch(Scheduler::isDisposed)
                && CALLING.getPoolSize() + WAITING.getPoolSize() == 0;
    }

    private static Stream<Scheduler> pools(String name) {
        return Stream.of(POOLS.toArray(Scheduler[]::new))
                .filter(pool -> pool.toString().contains(name));
    }

    /** Its threads end after a second without work, so it is never shut down. */
    private static ThreadPoolExecutor pool(int threads, int maxThreads, BlockingQueue<Runnable> queue) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(threads, maxThreads, 1, TimeUnit.SECONDS, queue, work -> {
            Thread thread = new Thread(work, "tidings-servicebus");
            thread.setDaemon(true);
            return thread;
        });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
