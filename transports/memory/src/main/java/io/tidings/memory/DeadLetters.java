package io.tidings.memory;

import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.spi.Envelope;
import io.tidings.spi.ITransportContext;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds, replays and deletes what was parked. */
final class DeadLetters {
    private final MemoryBroker broker;
    private final ITransportContext context;

    DeadLetters(MemoryBroker broker, ITransportContext context) {
        this.broker = broker;
        this.context = context;
    }

    int replay(List<DeadLetter> letters) {
        return unpark(letters, (buffer, letter) -> {
            Instant now = context.clock().instant();
            buffer.add(new Stored(Envelope.replayOf(letter), now, null), now);
        });
    }

    int delete(List<DeadLetter> letters) {
        return unpark(letters, (buffer, letter) -> broker.roomFreed.signalAll());
    }

    /** Filters a copy, so that a text search does not hold the lock. */
    Stream<DeadLetter> matches(DeadLetterQuery query) {
        List<DeadLetter> all = broker.locked(() -> broker.buffers().stream()
                .flatMap(buffer -> buffer.deadLetters.values().stream())
                .toList());
        return all.stream().filter(query::matches);
    }

    private int unpark(List<DeadLetter> letters, BiConsumer<Buffer, DeadLetter> then) {
        return broker.locked(() -> {
            int count = 0;
            for (DeadLetter letter : letters) {
                Buffer buffer = broker.find(letter.source());
                DeadLetter parked = buffer == null ? null : buffer.deadLetters.remove(letter.entryId());
                if (buffer != null && parked != null) {
                    then.accept(buffer, parked);
                    count++;
                }
            }
            return count;
        });
    }
}
