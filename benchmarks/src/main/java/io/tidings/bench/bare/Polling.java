package io.tidings.bench.bare;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Repeats a step on a thread of its own until it is closed. */
final class Polling implements AutoCloseable {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Future<?> done;
    private volatile boolean closed;

    Polling(Callable<?> step) {
        done = thread.submit(() -> {
            while (!closed) {
                step.call();
            }
            return null;
        });
    }

    @Override
    public void close() throws ExecutionException, InterruptedException {
        closed = true;
        thread.shutdown();
        done.get();
    }
}
