package io.tidings.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AcknowledgementsTest {
    @Test
    void framesCoverEveryFinishedDeliveryOnceAndNoOther() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            Acknowledgements acknowledgements = new Acknowledgements();
            TreeSet<Long> atBroker = new TreeSet<>();
            List<Long> running = new ArrayList<>();
            Set<Long> finished = new HashSet<>();
            long lastTag = 0;
            for (int step = 0; step < 40; step++) {
                for (int n = random.nextInt(60); n > 0; n--) {
                    acknowledgements.arrived(++lastTag);
                    atBroker.add(lastTag);
                    running.add(lastTag);
                }
                Collections.shuffle(running, random);
                if (!running.isEmpty() && random.nextInt(4) == 0) {
                    long returned = running.remove(0);
                    acknowledgements.returned(returned);
                    atBroker.remove(returned);
                }
                List<Long> batch = running.subList(0, random.nextInt(running.size() + 1));
                finished.addAll(batch);
                apply(acknowledgements.finish(List.copyOf(batch), true), atBroker, finished);
                batch.clear();
            }
            apply(acknowledgements.finish(List.of(), false), atBroker, finished);
            assertThat(atBroker).as("seed %d", seed).isEqualTo(new TreeSet<>(running));
        }
    }

    @Test
    void manyDeliveriesBehindAStragglerWaitAndThenTakeOneFrame() {
        Acknowledgements acknowledgements = new Acknowledgements();
        List<Long> tags = Stream.iterate(1L, tag -> tag + 1).limit(100).toList();
        tags.forEach(acknowledgements::arrived);

        assertThat(acknowledgements.finish(tags.subList(1, 100), true))
                .isEqualTo(new Acknowledgements.Frames(0, List.of(), true));
        assertThat(acknowledgements.finish(List.of(1L), true))
                .isEqualTo(new Acknowledgements.Frames(100, List.of(), false));
    }

    @Test
    void aDeliveryThatIsNotYetRecordedIsNotCovered() {
        Acknowledgements acknowledgements = new Acknowledgements();
        acknowledgements.arrived(2);

        assertThat(acknowledgements.finish(List.of(2L), true))
                .isEqualTo(new Acknowledgements.Frames(0, List.of(2L), false));
    }

    private static void apply(Acknowledgements.Frames frames, NavigableSet<Long> atBroker, Set<Long> finished) {
        if (frames.upTo() > 0) {
            assertThat(atBroker.contains(frames.upTo())).isTrue();
            assertThat(finished.containsAll(atBroker.headSet(frames.upTo(), true)))
                    .isTrue();
            atBroker.headSet(frames.upTo(), true).clear();
        }
        for (Long tag : frames.singles()) {
            assertThat(finished.contains(tag) && atBroker.remove(tag)).isTrue();
        }
    }
}
