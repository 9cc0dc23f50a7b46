package io.tidings;

import org.jspecify.annotations.Nullable;

/** A message is too large, or cannot be written or read. A send that throws this stored nothing. */
public final class InvalidMessageException extends MessagingException {
    private static final long serialVersionUID = 1;

    public InvalidMessageException(String message) {
        super(message);
    }

    public InvalidMessageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
