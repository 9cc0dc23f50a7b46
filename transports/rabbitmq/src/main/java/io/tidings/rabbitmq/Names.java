package io.tidings.rabbitmq;

import io.tidings.Address;
import io.tidings.spi.NameMapping;
import java.util.regex.Pattern;

/**
 * What the broker calls things. A mapped name holds {@code ---} only before a digest, so no name that an application
 * chooses can meet one of the transport's own.
 */
final class Names {
    static final String OWN = "tidings---";

    private static final String DEAD_LETTERS = "---dead-letters";
    private static final String SHELF = "---shelf";
    private static final NameMapping MAPPING =
            new NameMapping(Pattern.compile("(?s)(?!amq\\.).+"), 255 - DEAD_LETTERS.length());

    private Names() {}

    static String exchange(Address.Topic topic) {
        return MAPPING.map(topic.name());
    }

    static String queue(Address.Source source) {
        return source instanceof Address.Subscription subscription
                ? MAPPING.map(subscription.topic().name(), subscription.name())
                : MAPPING.map(source.name());
    }

    static String deadLetters(Address.Source source) {
        return queue(source) + DEAD_LETTERS;
    }

    /** The {@link Shelf} of an ordered source. That it exists is what marks the source as ordered. */
    static String shelf(Address.Source source) {
        return queue(source) + SHELF;
    }

    /** Whether it is a shelf or a dead-letter queue. */
    static boolean isSideQueue(Target target) {
        return target.name().endsWith(SHELF) || target.name().endsWith(DEAD_LETTERS);
    }
}
