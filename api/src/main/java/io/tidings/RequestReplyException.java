package io.tidings;

import org.jspecify.annotations.Nullable;

/** A request got no answer in time, its handler failed, or the transport is down. */
public final class RequestReplyException extends MessagingException {
    private static final long serialVersionUID = 1;

    public RequestReplyException(String message) {
        super(message);
    }

    public RequestReplyException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
