package io.tidings.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.IQueue;
import io.tidings.InvalidMessageException;
import io.tidings.SendOptions;
import io.tidings.testing.application.Application;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Input far past each limit is refused by a JVM that could not hold it. */
class SmallHeapTest {
    record Lines(List<String> lines) {}

    record Tree(List<Tree> children) {}

    @Test
    void inputFarPastEachLimitIsRefusedWithoutFillingTheHeap() {
        ProcessBuilder shop = Programs.java(List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError"), Sender.class.getName());

        assertThat(ChildProcess.run(shop, Duration.ofMinutes(3)).lines().filter(line -> line.startsWith("> ")))
                .satisfiesExactly(
                        body -> assertThat(body).contains("max-message-size"),
                        nesting -> assertThat(nesting).contains("200"),
                        batch -> assertThat(batch).contains("the limit is 100000"),
                        headerCount -> assertThat(headerCount).contains("number of headers"),
                        headerSize -> assertThat(headerSize).contains("the limit is 16384"),
                        name -> assertThat(name).contains("1 to 200"),
                        fine -> assertThat(fine).isEqualTo("> accepted"));
    }

    static final class Sender {
        public static void main(String[] arguments) {
            try (Application shop = new Application(Map.of("transport", "memory"), () -> null)) {
                IQueue queue = shop.bean(IQueue.class);
                Lines small = new Lines(List.of("a line"));
                Tree deep = Stream.iterate(new Tree(List.of()), tree -> new Tree(List.of(tree)))
                        .skip(100_000)
                        .findFirst()
                        .orElseThrow();
                Map<String, String> many =
                        IntStream.range(0, 50_000).boxed().collect(Collectors.toMap(n -> "h" + n, n -> "v"));
                String huge = "x".repeat(4 << 20);

                report(() -> queue.enqueue(new Lines(Collections.nCopies(1_000_000_000, "a line"))));
                report(() -> queue.enqueue(deep));
                report(() -> queue.enqueueBatch(Collections.nCopies(1_000_000_000, small)));
                report(() -> queue.enqueue(small, SendOptions.defaults().withHeaders(many)));
                report(() -> queue.enqueue(small, SendOptions.defaults().withHeader("h", huge)));
                report(() -> queue.enqueue(small, SendOptions.defaults().withDestination(huge)));
                report(() -> queue.enqueue(small));
            }
        }

        private static void report(Runnable send) {
            try {
                send.run();
                System.out.println("> accepted");
            } catch (InvalidMessageException | IllegalArgumentException e) {
                System.out.println("> " + e.getMessage());
            }
        }
    }
}
