package io.tidings.core.connection;

import io.tidings.spi.Settings;

/** The values of {@code tidings.topology}. */
public enum TopologyMode {
    ENSURE,
    VALIDATE,
    NONE;

    public static TopologyMode of(Settings settings) {
        return settings.choice("topology", TopologyMode.class).orElse(ENSURE);
    }
}
