package io.tidings;

import java.util.Collection;
import java.util.List;

/** The messages that were parked. */
public interface IDeadLetterStore {
    /** Returns one page, oldest first within each source. */
    List<DeadLetter> list(DeadLetterQuery query);

    /** Counts the matches on all pages. */
    long count(DeadLetterQuery query);

    /**
     * Sends a dead letter back to the queue or subscription where it failed, with its id, a fresh count of attempts and
     * no deadline. Returns false if it is no longer parked.
     */
    default boolean replay(DeadLetter letter) {
        return replay(List.of(letter)) == 1;
    }

    /** Replays several, and returns how many were still parked. */
    int replay(Collection<DeadLetter> letters);

    /** Replays the matches on all pages, and returns their number. What is parked again meanwhile stays. */
    long replayAll(DeadLetterQuery query);

    /** Deletes a dead letter for good. Returns false if it is no longer parked. */
    default boolean delete(DeadLetter letter) {
        return delete(List.of(letter)) == 1;
    }

    /** Deletes several, and returns how many were still parked. */
    int delete(Collection<DeadLetter> letters);

    /** Deletes the matches on all pages, and returns their number. */
    long deleteAll(DeadLetterQuery query);
}
