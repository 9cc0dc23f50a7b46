package io.tidings;

import java.util.List;

/**
 * The destinations that routes, handlers and running durable consumers imply. One that only a send's options name is not
 * among them.
 */
public interface IMessageTopology {
    List<DestinationDeclaration> declarations();

    /** Creates what is missing, whatever {@code tidings.topology} says. */
    void ensure();

    /**
     * Checks the destinations without creating any.
     *
     * @throws MessagingException naming each one that is missing or made otherwise than declared
     */
    void validate();
}
