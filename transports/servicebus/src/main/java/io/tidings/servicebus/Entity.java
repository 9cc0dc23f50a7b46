package io.tidings.servicebus;

import com.azure.messaging.servicebus.models.SubQueue;
import org.jspecify.annotations.Nullable;

/**
 * Something in the namespace that holds messages.
 *
 * @param name a queue or topic
 * @param subscription a subscription of that topic
 */
record Entity(String name, @Nullable String subscription, SubQueue part) {
    static Entity of(String name) {
        return new Entity(name, null, SubQueue.NONE);
    }

    Entity deadLetters() {
        return new Entity(name, subscription, SubQueue.DEAD_LETTER_QUEUE);
    }

    @Override
    public String toString() {
        return subscription == null ? name : name + "/subscriptions/" + subscription;
    }
}
