package io.tidings;

/** Who completes a message. */
public enum AckMode {
    /** Returning from the handler completes it. */
    AUTO,

    /** The handler settles it through {@link IReceivedMessage}, now or later. Throwing still rejects it. */
    MANUAL
}
