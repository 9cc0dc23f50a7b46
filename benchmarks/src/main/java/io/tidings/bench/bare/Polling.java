package io.tidings.bench.bare;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Repeats a step on threads of its own until it is closed. */
final class Polling implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> loops = new ArrayList<>();
    private volatile boolean closed;

    Polling(int count, Callable<?> step) {
        for (int i = 0; i < count; i++) {
            loops.add(threads.submit(() -> {
                while (!closed) {
                    step.call();
                }
                return null;
            }));
        }
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        closed = true;
        threads.shutdown();
        for (Future<?> loop : loops) {
            loop.get();
        }
    }
}
