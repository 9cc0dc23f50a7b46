package io.tidings.servicebus;

import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Ends the threads of the SDK and of Reactor, which both keep in static pools that nothing else would end at undeploy.
 * It does so only if they came in the application's archive: on the class path they may be anyone's, and end with the
 * process.
 */
final class SdkThreads {
    private static final String CONNECTION_POOL = "reactor-executor";
    private static final String RECEIVER_POOL = "receiverPump";
    /** The SDK keeps a closed connection's thread for up to four seconds. */
    private static final Duration LINGER = Duration.ofSeconds(6);

    private static final boolean BUNDLED = Schedulers.class.getClassLoader() == SdkThreads.class.getClassLoader()
            && SdkThreads.class.getClassLoader() != ClassLoader.getSystemClassLoader();

    /** The SDK's pools, which it has no way to reach or to end. */
    private static final Set<Scheduler> POOLS =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static int users;

    private SdkThreads() {}

    @SuppressWarnings("deprecation") // only start() revives a pool, and the SDK never replaces this one
    static synchronized void retain() {
        if (BUNDLED && users++ == 0) {
            pools(RECEIVER_POOL).forEach(Scheduler::start);
            Schedulers.addExecutorServiceDecorator(SdkThreads.class.getName(), (pool, executor) -> {
                POOLS.add(pool);
                return executor;
            });
        }
    }

    static synchronized void release() {
        if (!BUNDLED || --users > 0) {
            return;
        }
        // A connection frees its sockets last, and must do so while its classes can still be loaded.
        Flux.interval(Duration.ZERO, Duration.ofMillis(50))
                .takeUntil(tick -> pools(CONNECTION_POOL).allMatch(Scheduler::isDisposed))
                .take(LINGER)
                .onErrorComplete()
                .blockLast();
        Stream.concat(pools(CONNECTION_POOL), pools(RECEIVER_POOL)).forEach(Scheduler::dispose);
        Schedulers.shutdownNow();
    }

    private static Stream<Scheduler> pools(String name) {
        return Stream.of(POOLS.toArray(Scheduler[]::new))
                .filter(pool -> pool.toString().contains(name));
    }
}
