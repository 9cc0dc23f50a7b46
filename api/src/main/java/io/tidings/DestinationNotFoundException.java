package io.tidings;

import org.jspecify.annotations.Nullable;

/** A queue, topic or subscription does not exist. A send that throws this stored nothing. */
public final class DestinationNotFoundException extends MessagingException {
    private static final long serialVersionUID = 1;

    public DestinationNotFoundException(Address address) {
        this(address, null);
    }

    public DestinationNotFoundException(Address address, @Nullable Throwable cause) {
        super("The " + address + " does not exist. Create it, or set tidings.topology=ensure.", cause);
    }
}
