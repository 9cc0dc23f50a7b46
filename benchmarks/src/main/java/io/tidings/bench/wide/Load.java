package io.tidings.bench.wide;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The parcels 0 to {@code count} - 1. Each is made when it is asked for. */
public record Load(int count, int bytes, int workMillis) {
    private static final int BATCH = 500;
    private static final int BATCH_BYTES = 8_000_000;

    public Parcel parcel(int number) {
        return Parcel.of(number, bytes, workMillis);
    }

    public void each(Consumer<Parcel> action) {
        IntStream.range(0, count).mapToObj(this::parcel).forEach(action);
    }

    public void inBatches(Consumer<List<Parcel>> action) {
        int size = Math.min(BATCH, BATCH_BYTES / bytes);
        for (int from = 0; from < count; from += size) {
            action.accept(IntStream.range(from, Math.min(count, from + size))
                    .mapToObj(this::parcel)
                    .toList());
        }
    }

    /** Runs something that deals with the whole load, and returns how many parcels that were each second. */
    public double time(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return count * 1e9 / (System.nanoTime() - start);
    }
}
