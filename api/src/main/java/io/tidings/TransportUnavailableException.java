package io.tidings;

import org.jspecify.annotations.Nullable;

/** The broker or database cannot be reached. A send that throws this stored nothing. */
public final class TransportUnavailableException extends MessagingException {
    private static final long serialVersionUID = 1;

    public TransportUnavailableException(String message) {
        super(message);
    }

    public TransportUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
