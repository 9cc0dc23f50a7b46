package io.tidings.core.dispatch;

import io.tidings.ConsumerOptions;
import io.tidings.spi.Settings;
import java.util.Optional;

/** The {@code tidings.consumer.<name>.*} settings of one queue or subscription, which win over what code says. */
record ConsumerSettings(
        Optional<Integer> maxConcurrency,
        Optional<Integer> maxAttempts,
        Optional<Boolean> ignoreOthers,
        boolean enabled) {
    static ConsumerSettings of(Settings settings, String name) {
        String prefix = "consumer." + name + ".";
        return new ConsumerSettings(
                settings.integer(prefix + "max-concurrency", 1),
                settings.integer(prefix + "max-attempts", 1),
                settings.flag(prefix + "ignore-others"),
                settings.flag(prefix + "enabled").orElse(true));
    }

    Handler applyTo(Handler handler) {
        ConsumerOptions options = handler.options();
        options = maxConcurrency.map(options::withMaxConcurrency).orElse(options);
        options = maxAttempts.map(options::withMaxAttempts).orElse(options);
        options = ignoreOthers.map(options::withIgnoreOthers).orElse(options);
        return new Handler(
                handler.name(), handler.messageType(), options, handler.transactional(), handler.invocation());
    }
}
