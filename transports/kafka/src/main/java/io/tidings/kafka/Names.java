package io.tidings.kafka;

import io.tidings.Address;
import io.tidings.Limits;
import io.tidings.spi.NameMapping;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of the Kafka topics and groups behind an address. Each kind has its own parts, so no two collide. */
final class Names {
    private static final Pattern LEGAL = Pattern.compile("(?!__|\\.+$)[\\w.-]+");
    private static final int MAX_LENGTH = 249;

    private final String prefix;
    private final NameMapping mapping;

    Names(String prefix) {
        this.prefix = prefix;
        this.mapping = new NameMapping(LEGAL, MAX_LENGTH - prefix.length());
    }

    /** Where a send to the address goes. */
    String target(Address address) {
        if (address instanceof Address.Source source) {
            return source instanceof Address.Queue ? of(source) : of(source, "direct");
        }
        return prefix + mapping.map(address.name());
    }

    /** The topic that brings most of a source's messages. */
    String main(Address.Source source) {
        return target(source instanceof Address.Subscription subscription ? subscription.topic() : source);
    }

    String retry(Address.Source source) {
        return of(source, "retry");
    }

    String dead(Address.Source source) {
        return of(source, "dead");
    }

    String group(Address.Source source) {
        return of(source);
    }

    /** The topics that a durable source's group reads. */
    List<String> consumed(Address.Source source) {
        return Stream.of(main(source), target(source), retry(source)).distinct().toList();
    }

    /** The topics that belong to a source alone. */
    List<String> owned(Address.Source source) {
        return List.of(target(source), retry(source), dead(source));
    }

    /** The source whose dead letters a topic holds, if its name tells. */
    Optional<Address.Source> sourceOfDead(String topic) {
        List<String> parts = topic.startsWith(prefix)
                ? mapping.parts(topic.substring(prefix.length())).orElse(List.of())
                : List.of();
        if (parts.size() < 3
                || parts.stream().anyMatch(part -> part.isEmpty() || part.length() > Limits.MAX_NAME_LENGTH)) {
            return Optional.empty();
        }
        Address.Source source = parts.size() == 3
                ? new Address.Queue(parts.get(0))
                : new Address.Topic(parts.get(0)).subscription(parts.get(2));
        return Optional.of(source).filter(candidate -> dead(candidate).equals(topic));
    }

    private String of(Address.Source source, String... role) {
        Stream<String> stem = source instanceof Address.Subscription subscription
                ? Stream.of(subscription.topic().name(), "sub", source.name())
                : Stream.of(source.name(), "queue");
        return prefix + mapping.map(Stream.concat(stem, Stream.of(role)).toArray(String[]::new));
    }
}
