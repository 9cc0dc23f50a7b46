package io.tidings;

import org.jspecify.annotations.Nullable;

/** A messaging operation failed. After a send, the message may or may not be stored unless a subclass says which. */
public class MessagingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MessagingException(String message) {
        super(message);
    }

    public MessagingException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
