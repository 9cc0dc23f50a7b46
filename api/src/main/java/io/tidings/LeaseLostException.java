package io.tidings;

/** A delivery is no longer held, so the message is or will be delivered again. */
public final class LeaseLostException extends MessagingException {
    private static final long serialVersionUID = 1;

    public LeaseLostException(String message) {
        super(message);
    }
}
