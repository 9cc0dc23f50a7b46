package io.tidings;

/** A message arrived whose type has no handler on this node. It is retried, and parked in the end. */
public final class UnhandledMessageTypeException extends MessagingException {
    private static final long serialVersionUID = 1;

    public UnhandledMessageTypeException(String message) {
        super(message);
    }
}
