package io.tidings.rabbitmq;

import io.tidings.DestinationDeclaration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The arguments of each kind of queue. The broker cannot change them later, so treat them as frozen. */
final class QueueArguments {
    /** Never reached while a consumer of ours is alive, as that moves the count to a fresh copy long before. */
    private static final int DELIVERY_LIMIT = 1_000;

    private static final int TEMPORARY_MILLIS = 60_000;
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

    private QueueArguments() {}

    static Map<String, Object> source(DestinationDeclaration declaration, RabbitMqSettings.QueueType type) {
        Map<String, Object> arguments = type == RabbitMqSettings.QueueType.CLASSIC || declaration.temporary()
                ? new HashMap<>(Map.of("x-queue-type", "classic", "x-max-priority", 9))
                : limited();
        if (declaration.ordered()) {
            arguments.put("x-single-active-consumer", true);
        }
        declaration.providerArguments().forEach((name, value) -> {
            if (name.startsWith("x-")) {
                arguments.put(name, NUMBER.matcher(value).matches() ? (Object) Long.valueOf(value) : value);
            }
        });
        return withFate(arguments, declaration);
    }

    static Map<String, Object> shelf(DestinationDeclaration declaration) {
        Map<String, Object> arguments = declaration.temporary() ? new HashMap<>(plainQuorum()) : limited();
        arguments.put("x-single-active-consumer", true);
        return withFate(arguments, declaration);
    }

    /** For messages that wait for an operator. RabbitMQ 3 reads a limit of -1 as "drop at the first return". */
    static Map<String, Object> storage() {
        return Map.of("x-queue-type", "quorum", "x-delivery-limit", Integer.MAX_VALUE);
    }

    /** For a queue that passes each message on to an exchange after a time. */
    static Map<String, Object> delaying(long millis, String next) {
        Map<String, Object> arguments = lossless();
        arguments.put("x-message-ttl", millis);
        arguments.put("x-dead-letter-exchange", next);
        return arguments;
    }

    static Map<String, Object> discarding() {
        return Map.of("x-queue-type", "quorum", "x-message-ttl", 0);
    }

    /** A temporary queue expires. Any other moves what the broker itself gives up on to the dead letters. */
    private static Map<String, Object> withFate(Map<String, Object> arguments, DestinationDeclaration declaration) {
        if (declaration.temporary()) {
            arguments.putIfAbsent("x-expires", TEMPORARY_MILLIS);
        } else {
            arguments.put("x-dead-letter-exchange", "");
            arguments.put("x-dead-letter-routing-key", Names.deadLetters(declaration.source()));
        }
        return arguments;
    }

    private static Map<String, Object> limited() {
        Map<String, Object> arguments = lossless();
        arguments.put("x-delivery-limit", DELIVERY_LIMIT);
        return arguments;
    }

    /** Without both of these the broker dead-letters without confirms. */
    private static Map<String, Object> lossless() {
        Map<String, Object> arguments = new HashMap<>(plainQuorum());
        arguments.put("x-dead-letter-strategy", "at-least-once");
        arguments.put("x-overflow", "reject-publish");
        return arguments;
    }

    private static Map<String, Object> plainQuorum() {
        return Map.of("x-queue-type", "quorum");
    }
}
