package io.tidings.core.admin;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.core.connection.Connection;
import io.tidings.spi.ISupportsDeadLetter;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The transport's dead letters. */
public final class DeadLetterStore implements IDeadLetterStore {
    /** Small, because a page holds the bodies. */
    private static final int PAGE = 200;

    private final Connection connection;

    public DeadLetterStore(Connection connection) {
        this.connection = connection;
    }

    @Override
    public List<DeadLetter> list(DeadLetterQuery query) {
        return call(sink -> sink.listDeadLetters(query, known(query)));
    }

    @Override
    public long count(DeadLetterQuery query) {
        return call(sink -> sink.countDeadLetters(query, known(query)));
    }

    @Override
    public int replay(Collection<DeadLetter> letters) {
        return letters.isEmpty()
                ? 0
                : call(sink ->
                        sink.replayDeadLetters(letters.stream().distinct().toList()));
    }

    @Override
    public long replayAll(DeadLetterQuery query) {
        return forAll(query, this::replay);
    }

    @Override
    public int delete(Collection<DeadLetter> letters) {
        return letters.isEmpty()
                ? 0
                : call(sink ->
                        sink.deleteDeadLetters(letters.stream().distinct().toList()));
    }

    @Override
    public long deleteAll(DeadLetterQuery query) {
        return forAll(query, this::delete);
    }

    /** Removes the oldest matches of each source, as many as it had at first, so what is parked again is not met again. */
    private long forAll(DeadLetterQuery query, Function<List<DeadLetter>, Integer> remove) {
        long removed = 0;
        Set<Address.Source> done = new HashSet<>();
        for (Address.Source source = nextSource(query, done); source != null; source = nextSource(query, done)) {
            done.add(source);
            DeadLetterQuery ofSource = query.withSource(source).withoutBodies();
            for (long left = count(ofSource); left > 0; left -= PAGE) {
                removed += remove.apply(list(ofSource.withPage(0, (int) Math.min(left, PAGE))));
            }
        }
        return removed;
    }

    private Address.@Nullable Source nextSource(DeadLetterQuery query, Set<Address.Source> done) {
        if (query.source() != null) {
            return done.isEmpty() ? query.source() : null;
        }
        for (DeadLetterQuery page = query.withoutBodies().withPage(0, PAGE); ; page = page.nextPage()) {
            List<DeadLetter> letters = list(page);
            Optional<Address.Source> next = letters.stream()
                    .map(DeadLetter::source)
                    .filter(source -> !done.contains(source))
                    .findFirst();
            if (next.isPresent() || letters.size() < PAGE) {
                return next.orElse(null);
            }
        }
    }

    private Set<Address.Source> known(DeadLetterQuery query) {
        return query.source() != null
                ? Set.of(query.source())
                : connection.destinations().knownSources();
    }

    private <T> T call(Function<ISupportsDeadLetter, T> operation) {
        ISupportsDeadLetter sink = connection.require(ISupportsDeadLetter.class, "browsing dead letters");
        return connection.call(() -> operation.apply(sink));
    }
}
