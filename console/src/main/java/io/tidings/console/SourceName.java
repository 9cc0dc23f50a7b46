package io.tidings.console;

import io.tidings.Address;
import org.jspecify.annotations.Nullable;

/** A source as the API writes it, and as {@link Arguments#source} reads it. A queue has no topic. */
record SourceName(@Nullable String topic, String name) {
    static SourceName of(Address.Source source) {
        return new SourceName(
                source instanceof Address.Subscription subscription
                        ? subscription.topic().name()
                        : null,
                source.name());
    }
}
