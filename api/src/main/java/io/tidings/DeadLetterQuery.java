package io.tidings;

import io.tidings.Address.Source;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects dead letters. Start from {@link #all()}; every filter that is set must match.
 *
 * @param type a wire name
 * @param text what the message id, the type or the reason must contain, in any letter case
 * @param parkedUntil the latest time of parking, inclusive
 * @param entryId the {@link DeadLetter#entryId} of one dead letter of the source
 * @param bodies false lets a transport leave the bodies empty, where that saves it reading them
 * @param offset how many matches to pass over
 * @param limit how many matches a page holds
 */
public record DeadLetterQuery(
        @Nullable Source source,
        @Nullable String type,
        @Nullable String text,
        @Nullable Instant parkedUntil,
        @Nullable String entryId,
        boolean bodies,
        int offset,
        int limit) {
    public DeadLetterQuery {
        Limits.checkRange("The offset", offset, 0, Integer.MAX_VALUE);
        Limits.checkRange("The page size", limit, 1, Limits.MAX_PAGE_SIZE);
    }

    /** The first 100 dead letters of all sources. */
    public static DeadLetterQuery all() {
        return new DeadLetterQuery(null, null, null, null, null, true, 0, 100);
    }

    public DeadLetterQuery withSource(Source source) {
        return new DeadLetterQuery(source, type, text, parkedUntil, entryId, bodies, offset, limit);
    }

    public DeadLetterQuery withType(String type) {
        return new DeadLetterQuery(source, type.strip(), text, parkedUntil, entryId, bodies, offset, limit);
    }

    public DeadLetterQuery withText(String text) {
        return new DeadLetterQuery(source, type, text.strip(), parkedUntil, entryId, bodies, offset, limit);
    }

    public DeadLetterQuery withParkedUntil(Instant latest) {
        return new DeadLetterQuery(source, type, text, latest, entryId, bodies, offset, limit);
    }

    /** Selects one dead letter. */
    public DeadLetterQuery withEntry(Source source, String entryId) {
        return new DeadLetterQuery(source, type, text, parkedUntil, entryId, bodies, offset, limit);
    }

    /** For a listing that shows no bodies. Its letters can still be replayed and deleted. */
    public DeadLetterQuery withoutBodies() {
        return new DeadLetterQuery(source, type, text, parkedUntil, entryId, false, offset, limit);
    }

    public DeadLetterQuery withPage(int offset, int limit) {
        return new DeadLetterQuery(source, type, text, parkedUntil, entryId, bodies, offset, limit);
    }

    public DeadLetterQuery nextPage() {
        return withPage(offset + limit, limit);
    }

    /** Whether a dead letter passes the filters, whatever page it is on. */
    public boolean matches(DeadLetter letter) {
        return (source == null || source.equals(letter.source()))
                && (entryId == null || entryId.equals(letter.entryId()))
                && (type == null || type.equals(letter.type()))
                && (parkedUntil == null || !letter.parkedAt().isAfter(parkedUntil))
                && (text == null || mentions(letter, text.toLowerCase(Locale.ROOT)));
    }

    private static boolean mentions(DeadLetter letter, String lowerCase) {
        return Stream.of(letter.messageId(), letter.type(), letter.reason())
                .anyMatch(field -> field.toLowerCase(Locale.ROOT).contains(lowerCase));
    }
}
