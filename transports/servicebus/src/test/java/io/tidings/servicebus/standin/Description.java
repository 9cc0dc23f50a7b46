package io.tidings.servicebus.standin;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** An entity's settings, under the element names of the management API. */
record Description(Kind kind, Map<String, String> fields) {
    enum Kind {
        QUEUE("QueueDescription"),
        TOPIC("TopicDescription"),
        SUBSCRIPTION("SubscriptionDescription");

        final String element;

        Kind(String element) {
            this.element = element;
        }
    }

    /** Applies the documented limits. */
    Description {
        Refusal.check(
                duration(fields, "LockDuration", "PT1M").compareTo(Duration.ofMinutes(5)) <= 0,
                "LockDuration is over 5 minutes.");
        Refusal.check(
                duration(fields, "AutoDeleteOnIdle", "P1D").compareTo(Duration.ofMinutes(5)) >= 0,
                "AutoDeleteOnIdle is under 5 minutes.");
        Duration window = duration(fields, "DuplicateDetectionHistoryTimeWindow", "PT10M");
        Refusal.check(
                window.toSeconds() >= 20 && window.compareTo(Duration.ofDays(7)) <= 0,
                "The window must be 20 seconds to 7 days.");
        Refusal.check(
                !fields.containsKey("ForwardTo") || !Boolean.parseBoolean(fields.get("RequiresSession")),
                "An entity with sessions cannot forward.");
        Refusal.check(fields.getOrDefault("UserMetadata", "").length() <= 1_024, "UserMetadata is too long.");
    }

    boolean requiresSession() {
        return Boolean.parseBoolean(fields.get("RequiresSession"));
    }

    Duration lockDuration() {
        return duration(fields, "LockDuration", "PT1M");
    }

    int maxDeliveryCount() {
        return Integer.parseInt(fields.getOrDefault("MaxDeliveryCount", "10"));
    }

    Duration duplicateWindow() {
        return Boolean.parseBoolean(fields.get("RequiresDuplicateDetection"))
                ? duration(fields, "DuplicateDetectionHistoryTimeWindow", "PT10M")
                : Duration.ZERO;
    }

    Optional<String> forwardTo() {
        return Optional.ofNullable(fields.get("ForwardTo"))
                .map(url -> URI.create(url).getPath().substring(1));
    }

    /** A dead-letter queue has its entity's locks, no sessions and no limit on deliveries. */
    Description ofDeadLetters() {
        return new Description(
                kind, Map.of("LockDuration", lockDuration().toString(), "MaxDeliveryCount", "" + Integer.MAX_VALUE));
    }

    private static Duration duration(Map<String, String> fields, String name, String otherwise) {
        return Duration.parse(fields.getOrDefault(name, otherwise));
    }
}
