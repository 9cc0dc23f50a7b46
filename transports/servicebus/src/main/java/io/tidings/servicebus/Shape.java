package io.tidings.servicebus;

import com.azure.messaging.servicebus.administration.models.QueueProperties;
import com.azure.messaging.servicebus.administration.models.SubscriptionProperties;
import com.azure.messaging.servicebus.administration.models.TopicProperties;
import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an entity is made, as far as it matters here.
 *
 * @param deduplicationWindow zero without duplicate detection
 * @param discardsAfter how long it keeps a message before it drops it unread; null if it never does
 */
record Shape(
        boolean sessions,
        int maxDeliveries,
        Duration lockDuration,
        Duration deduplicationWindow,
        boolean partitioned,
        @Nullable Duration discardsAfter) {

    static Shape of(QueueProperties queue) {
        return new Shape(
                queue.isSessionRequired(),
                queue.getMaxDeliveryCount(),
                queue.getLockDuration(),
                queue.isDuplicateDetectionRequired() ? queue.getDuplicateDetectionHistoryTimeWindow() : Duration.ZERO,
                queue.isPartitioningEnabled(),
                queue.isDeadLetteringOnMessageExpiration() ? null : finite(queue.getDefaultMessageTimeToLive()));
    }

    static Shape of(TopicProperties topic) {
        return new Shape(
                false,
                Integer.MAX_VALUE,
                Duration.ZERO,
                topic.isDuplicateDetectionRequired() ? topic.getDuplicateDetectionHistoryTimeWindow() : Duration.ZERO,
                topic.isPartitioningEnabled(),
                null);
    }

    static Shape of(SubscriptionProperties subscription) {
        return new Shape(
                subscription.isSessionRequired(),
                subscription.getMaxDeliveryCount(),
                subscription.getLockDuration(),
                Duration.ZERO,
                false,
                null);
    }

    /** A sentence for each way in which this entity would break what was declared. */
    List<String> conflicts(DestinationDeclaration declared, Entity entity) {
        List<String> conflicts = new ArrayList<>();
        String subject = "The %s (Service Bus entity '%s')".formatted(declared.address(), entity);
        if (declared.ordered() && !sessions && declared.address() instanceof Address.Source) {
            conflicts.add(subject + " must keep the order of keys, but was created without sessions."
                    + " Drain and delete it, and create it again with sessions, as an ordered destination.");
        }
        if (declared.maxDeliveries() > maxDeliveries) {
            conflicts.add(subject + " has a maximum delivery count of " + maxDeliveries + ", but Tidings may need "
                    + declared.maxDeliveries() + ". Raise its MaxDeliveryCount, or lower the consumer's max-attempts.");
        }
        if (discardsAfter != null) {
            conflicts.add(subject + " discards messages after " + discardsAfter
                    + ". Turn on its dead-lettering on message expiration.");
        }
        return conflicts;
    }

    private static @Nullable Duration finite(@Nullable Duration timeToLive) {
        return timeToLive == null || timeToLive.compareTo(Limits.MAX_DURATION) > 0 ? null : timeToLive;
    }
}
