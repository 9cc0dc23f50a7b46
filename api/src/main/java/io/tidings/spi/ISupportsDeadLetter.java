package io.tidings.spi;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import java.util.List;
import java.util.Set;

/** Keeps dead letters for each queue and subscription. */
public interface ISupportsDeadLetter {
    /** Stores each envelope as a dead letter, and only then removes the message from its source. */
    List<Delivery> deadLetter(List<Parking> parkings);

    /**
     * Returns one page of matches in a stable order, oldest first within each source.
     *
     * @param known the sources that this application knows of, for a transport that cannot list them. Some may not exist
     */
    List<DeadLetter> listDeadLetters(DeadLetterQuery query, Set<Address.Source> known);

    /** Counts the matches on all pages. */
    long countDeadLetters(DeadLetterQuery query, Set<Address.Source> known);

    /**
     * Sends {@link Envelope#replayOf} each letter that is still parked to its source, and only then removes the letter.
     * Only the source and the entry id of the given letters count. Returns how many were still parked.
     */
    int replayDeadLetters(List<DeadLetter> letters);

    /** Removes letters, by source and entry id. Returns how many were still parked. */
    int deleteDeadLetters(List<DeadLetter> letters);
}
