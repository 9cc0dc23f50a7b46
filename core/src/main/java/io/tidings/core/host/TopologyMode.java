package io.tidings.core.host;

/** The values of {@code tidings.topology}. */
public enum TopologyMode {
    ENSURE,
    VALIDATE,
    NONE
}
