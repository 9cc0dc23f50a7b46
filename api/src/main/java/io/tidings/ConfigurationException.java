package io.tidings;

import org.jspecify.annotations.Nullable;

/** A setting, route or handler is wrong. The message names it and says what to change. */
public final class ConfigurationException extends MessagingException {
    private static final long serialVersionUID = 1;

    public ConfigurationException(String message) {
        super(message);
    }

    public ConfigurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
