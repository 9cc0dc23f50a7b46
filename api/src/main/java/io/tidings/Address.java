package io.tidings;

import static java.util.Objects.requireNonNull;

/** Where a message can be sent. Queues and topics are separate name spaces, and letter case matters. */
public sealed interface Address {
    /** The name of the queue or topic, or of the subscription within its topic. */
    String name();

    /** Where messages wait for a consumer: a queue or a subscription. */
    sealed interface Source extends Address {}

    /** Each message goes to one consumer. */
    record Queue(String name) implements Source {
        public Queue {
            name = Limits.checkName("queue name", name);
        }

        @Override
        public String toString() {
            return "queue '" + name + "'";
        }
    }

    /** Each message is copied to every subscription. */
    record Topic(String name) implements Address {
        public Topic {
            name = Limits.checkName("topic name", name);
        }

        public Subscription subscription(String subscriptionName) {
            return new Subscription(this, subscriptionName);
        }

        @Override
        public String toString() {
            return "topic '" + name + "'";
        }
    }

    /** One subscriber's copy of a topic. What is sent to it directly reaches no other subscription. */
    record Subscription(Topic topic, String name) implements Source {
        public Subscription {
            requireNonNull(topic, "topic");
            name = Limits.checkName("subscription name", name);
        }

        @Override
        public String toString() {
            return "subscription '" + name + "' of " + topic;
        }
    }
}
