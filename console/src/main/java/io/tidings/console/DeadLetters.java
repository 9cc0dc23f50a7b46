package io.tidings.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.MessageHeaders;
import io.tidings.core.Messaging;
import io.tidings.core.host.Environment;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;

/** Browses, replays and deletes dead letters. No request reads more than one body, or removes more than one slice. */
final class DeadLetters {
    private static final int PAGE = 25;
    private static final int SLICE = 500;
    private static final int BYTES_SHOWN = 64 * 1024;

    /** @param asOf for {@code until}, so that a bulk action spares what is parked after the operator looked */
    record Page(long total, int pageSize, Instant asOf, List<Summary> letters) {}

    record Summary(SourceName source, String entry, Instant parkedAt, String id, String type, String reason) {
        static Summary of(DeadLetter letter) {
            return new Summary(
                    SourceName.of(letter.source()),
                    letter.entryId(),
                    letter.parkedAt(),
                    letter.messageId(),
                    letter.type(),
                    letter.reason());
        }
    }

    /** @param body its start, read as UTF-8 */
    record Entry(String stackTrace, Map<String, String> headers, String body, int size, boolean cut) {}

    private final IDeadLetterStore store;
    private final Environment environment;

    DeadLetters(Messaging messaging) {
        store = messaging.deadLetters();
        environment = messaging.environment();
    }

    Page page(Arguments arguments) {
        DeadLetterQuery query = filter(arguments).withPage(arguments.number("offset", 0), PAGE);
        long total = store.count(query);
        return new Page(
                total,
                PAGE,
                environment.now(),
                store.list(query).stream().map(Summary::of).toList());
    }

    Entry entry(Arguments arguments) {
        DeadLetter letter = find(arguments);
        Map<String, String> headers = new TreeMap<>(letter.headers());
        headers.remove(MessageHeaders.DEAD_LETTER_STACK_TRACE);
        int size = letter.body().length;
        return new Entry(
                letter.stackTrace(),
                headers,
                new String(letter.body(), 0, Math.min(size, BYTES_SHOWN), UTF_8),
                size,
                size > BYTES_SHOWN);
    }

    /** Never under the message's own content type, which its sender chose. */
    Reply body(Arguments arguments) {
        return new Reply(200, "application/octet-stream", find(arguments).body(), "dead-letter.bin");
    }

    /** Stand-ins for the listed letters: the store goes by source and entry alone. */
    List<DeadLetter> chosen(Arguments arguments) {
        return arguments.list("letters").stream()
                .map(letter ->
                        new DeadLetter(letter.text("entry"), letter.source(), Instant.EPOCH, Map.of(), new byte[0]))
                .toList();
    }

    /** The oldest matches. The page asks again until none is left, and so can show progress and be stopped. */
    List<DeadLetter> matching(Arguments arguments) {
        Instant until = arguments
                .parsed("until", "an ISO-8601 instant", Instant::parse)
                .orElseThrow(() -> new IllegalArgumentException("'until' is missing. Give the listing's 'asOf'."));
        return store.list(filter(arguments)
                .withParkedUntil(until)
                .withPage(0, Math.min(arguments.number("limit", SLICE), SLICE)));
    }

    Object replay(List<DeadLetter> letters) {
        return Map.of("count", store.replay(letters));
    }

    Object delete(List<DeadLetter> letters) {
        return Map.of("count", store.delete(letters));
    }

    private DeadLetter find(Arguments arguments) {
        return store
                .list(DeadLetterQuery.all()
                        .withEntry(arguments.source(), arguments.text("entry"))
                        .withPage(0, 1))
                .stream()
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException("This message is no longer parked."));
    }

    private static DeadLetterQuery filter(Arguments arguments) {
        DeadLetterQuery all = DeadLetterQuery.all().withoutBodies();
        // A topic without a name is an error, and must not widen a deletion to every source.
        boolean named =
                arguments.optional("name").or(() -> arguments.optional("topic")).isPresent();
        DeadLetterQuery ofSource = named ? all.withSource(arguments.source()) : all;
        return arguments.optional("text").map(ofSource::withText).orElse(ofSource);
    }
}
