package io.tidings.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyGateTest {
    private record Item(String key, int number) {}

    private final KeyGate<Item> gate = new KeyGate<>();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void underAnyInterleavingEachKeyGoesOneAtATimeInOrderAndNothingIsLost(long seed) {
        Random random = new Random(seed);
        List<Item> arrived = new ArrayList<>();
        List<Item> finished = new ArrayList<>();
        List<Item> running = new ArrayList<>();

        while (arrived.size() < 500 || !running.isEmpty()) {
            if (arrived.size() < 500 && (running.isEmpty() || random.nextBoolean())) {
                Item item = new Item("k" + random.nextInt(6), arrived.size());
                arrived.add(item);
                if (gate.admit(item.key(), item)) {
                    running.add(item);
                }
            } else {
                Item item = running.remove(random.nextInt(running.size()));
                finished.add(item);
                Optional.ofNullable(gate.release(item.key())).ifPresent(running::add);
            }
            assertThat(running).extracting(Item::key).doesNotHaveDuplicates();
            assertThat(gate.size()).isEqualTo(arrived.size() - finished.size() - running.size());
        }

        assertThat(byKey(finished)).isEqualTo(byKey(arrived));
    }

    @Test
    void messagesWithoutAKeyNeverWait() {
        assertThat(gate.admit(null, new Item(null, 1))).isTrue();
        assertThat(gate.admit(null, new Item(null, 2))).isTrue();
        assertThat(gate.release(null)).isNull();
        assertThat(gate.size()).isZero();
    }

    @Test
    void drainingTakesTheWaitingMessagesInOrderAndLeavesTheTurnTaken() {
        IntStream.range(0, 3).forEach(number -> gate.admit("a", new Item("a", number)));

        assertThat(gate.drain()).extracting(Item::number).containsExactly(1, 2);

        assertThat(gate.size()).isZero();
        assertThat(gate.admit("a", new Item("a", 3))).isFalse();
    }

    private static Map<String, List<Item>> byKey(List<Item> items) {
        return items.stream().collect(Collectors.groupingBy(Item::key));
    }
}
