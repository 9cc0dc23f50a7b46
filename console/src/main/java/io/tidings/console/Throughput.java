package io.tidings.console;

import io.tidings.Address;
import io.tidings.ConsumerStatus;
import io.tidings.core.Messaging;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Remembers how many messages this node settled per second in the last ten minutes. */
final class Throughput {
    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final int SAMPLES = 300;
    private static final int SAMPLES_PER_SOURCE = 30;

    /** Rates per second, in the period that ended at {@code time}. */
    record Sample(long time, double completed, double retried, double parked) {}

    // Guarded by this.
    private final Deque<Sample> total = new ArrayDeque<>();
    private final Map<Address.Source, Deque<Double>> bySource = new HashMap<>();
    private Map<Address.Source, ConsumerStatus> previous = Map.of();
    private Instant previousTime;

    Throughput(Instant start) {
        previousTime = start;
    }

    /** Samples until the core's threads stop. */
    @SuppressWarnings("FutureReturnValueIgnored") // never cancelled
    static Throughput start(Messaging messaging) {
        Throughput throughput = new Throughput(Instant.now());
        messaging
                .environment()
                .threads()
                .every(PERIOD, () -> throughput.sample(messaging.admin().consumers(), Instant.now()));
        return throughput;
    }

    synchronized void sample(List<ConsumerStatus> consumers, Instant now) {
        double seconds = Duration.between(previousTime, now).toMillis() / 1000.0;
        if (seconds <= 0) {
            previousTime = now;
            return;
        }
        double completed = 0;
        double retried = 0;
        double parked = 0;
        for (ConsumerStatus consumer : consumers) {
            double rate = growth(consumer, ConsumerStatus::completed) / seconds;
            append(bySource.computeIfAbsent(consumer.source(), source -> new ArrayDeque<>()), rate, SAMPLES_PER_SOURCE);
            completed += rate;
            retried += growth(consumer, ConsumerStatus::retried) / seconds;
            parked += growth(consumer, ConsumerStatus::parked) / seconds;
        }
        append(total, new Sample(now.toEpochMilli(), completed, retried, parked), SAMPLES);
        previous = consumers.stream().collect(Collectors.toMap(ConsumerStatus::source, consumer -> consumer));
        previousTime = now;
        bySource.keySet().retainAll(previous.keySet());
    }

    synchronized List<Sample> total() {
        return List.copyOf(total);
    }

    /** The rates of completion in the last minute, oldest first. */
    synchronized List<Double> of(Address.Source source) {
        return List.copyOf(bySource.getOrDefault(source, new ArrayDeque<>()));
    }

    /** A consumer that was started again counts from zero again. */
    private long growth(ConsumerStatus consumer, ToLongFunction<ConsumerStatus> counter) {
        ConsumerStatus before = previous.get(consumer.source());
        long now = counter.applyAsLong(consumer);
        return before == null || now < counter.applyAsLong(before) ? now : now - counter.applyAsLong(before);
    }

    private static <T> void append(Deque<T> samples, T sample, int limit) {
        samples.addLast(sample);
        if (samples.size() > limit) {
            samples.removeFirst();
        }
    }
}
