package io.tidings.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedWritesTest {
    private static final Address QUEUE = new Address.Queue("orders");

    private final List<List<Integer>> writes = Collections.synchronizedList(new ArrayList<>());
    private final CompletableFuture<Void> firstBegun = new CompletableFuture<>();
    private final CompletableFuture<Void> firstMayEnd = new CompletableFuture<>();

    @Test
    void everyPartIsWrittenOnceAndItsSenderGetsItsOwnResult() throws Exception {
        SharedWrites<Integer, Integer> shared = new SharedWrites<>(Duration.ofNanos(50_000), this::negate);
        ExecutorService pool = Executors.newFixedThreadPool(8);
        try {
            List<Future<Integer>> results = pool.invokeAll(IntStream.range(0, 20_000)
                    .<Callable<Integer>>mapToObj(part -> () -> shared.write(QUEUE, part))
                    .toList());
            for (int part = 0; part < results.size(); part++) {
                assertThat(results.get(part).get()).isEqualTo(-part);
            }
        } finally {
            pool.shutdownNow();
        }

        assertThat(writes.stream().flatMap(List::stream)).hasSize(20_000).doesNotHaveDuplicates();
    }

    @Test
    void aWriteThatHangsHoldsUpTheNextOnlyForAWhile() {
        SharedWrites<Integer, Integer> shared = new SharedWrites<>(Duration.ofMillis(1), this::negateAfterTheFirst);
        CompletableFuture<Integer> first = CompletableFuture.supplyAsync(() -> shared.write(QUEUE, 1));
        firstBegun.join();

        assertThat(shared.write(QUEUE, 2)).isEqualTo(-2);
        firstMayEnd.complete(null);
        assertThat(first.join()).isEqualTo(-1);
    }

    @Test
    void aLeaderKeepsItsInterruptAndItsGroupIsWrittenWithoutIt() throws Exception {
        SharedWrites<Integer, Boolean> shared = new SharedWrites<>(Duration.ofNanos(50_000), (to, parts) -> {
            assertThat(parts.size() > 1 && Thread.currentThread().isInterrupted())
                    .isFalse();
            writes.add(parts);
            return Collections.nCopies(parts.size(), Thread::interrupted);
        });
        Callable<Boolean> interruptedSender = () -> {
            Thread.currentThread().interrupt();
            return shared.write(QUEUE, 1);
        };
        ExecutorService pool = Executors.newFixedThreadPool(8);
        try {
            while (writes.stream().allMatch(parts -> parts.size() == 1)) {
                for (Future<Boolean> stillInterrupted :
                        pool.invokeAll(Collections.nCopies(10_000, interruptedSender))) {
                    assertThat(stillInterrupted.get()).isTrue();
                }
            }
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void aWriterThatThrowsLeavesTheDestinationUsable() {
        SharedWrites<Integer, Integer> shared = new SharedWrites<>(Duration.ofDays(1), (to, parts) -> {
            if (parts.contains(1)) {
                throw new IllegalStateException("broken");
            }
            return negate(to, parts);
        });

        assertThatThrownBy(() -> shared.write(QUEUE, 1)).hasMessage("broken");
        assertThat(shared.write(QUEUE, 2)).isEqualTo(-2);
    }

    private List<Supplier<Integer>> negateAfterTheFirst(Address destination, List<Integer> parts) {
        if (firstBegun.complete(null)) {
            firstMayEnd.join();
        }
        return negate(destination, parts);
    }

    private List<Supplier<Integer>> negate(Address destination, List<Integer> parts) {
        assertThat(destination).isEqualTo(QUEUE);
        writes.add(parts);
        return parts.stream().<Supplier<Integer>>map(part -> () -> -part).toList();
    }
}
