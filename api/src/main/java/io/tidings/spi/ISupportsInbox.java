package io.tidings.spi;

import io.tidings.Address;
import java.time.Duration;

/** Remembers, for the context's service, which messages of another transport have had their effect. */
public interface ISupportsInbox {
    /**
     * Records a message in the current transaction. Waits for another transaction that is recording the same one.
     *
     * @param messageId of any length, as a foreign sender may have chosen it
     * @return false if it was recorded already. The transaction may then be unable to commit
     */
    boolean recordHandled(Address.Source source, String messageId);

    /** Forgets the messages recorded longer ago than this. */
    void pruneInbox(Duration retention);
}
