package io.tidings.spi;

import io.tidings.Address;

/** Moves a backlog whole, delayed messages included. Without this, the core receives and re-sends what is due. */
public interface ISupportsBacklogMove {
    /** Moves the messages that no consumer holds, and returns their number. */
    long moveBacklog(Address.Source from, Address.Source to);
}
