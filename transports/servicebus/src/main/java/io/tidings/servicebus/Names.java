package io.tidings.servicebus;

import static java.util.Objects.requireNonNullElse;

import com.azure.messaging.servicebus.models.SubQueue;
import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.spi.NameMapping;
import io.tidings.spi.Settings;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says which entities stand for an address. In a namespace queues and topics share their names, and case is ignored. */
final class Names {
    static final String QUEUE_KEY = "servicebus.queue.*.entity";
    static final String TOPIC_KEY = "servicebus.topic.*.entity";
    static final Pattern ENTITY = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._/-]{0,258}[A-Za-z0-9])?");

    private static final Pattern ACCEPTABLE = Pattern.compile("[a-z0-9]([a-z0-9._-]*[a-z0-9])?");
    /** Leaves room for a subscription in a path of 260 characters. */
    private static final NameMapping ENTITIES = new NameMapping(ACCEPTABLE, 190);

    private static final NameMapping SUBSCRIPTIONS = new NameMapping(ACCEPTABLE, 50);
    private static final Pattern LABEL = Pattern.compile("tidings:(\\d{1,3}):(.+)", Pattern.DOTALL);

    private final Settings settings;
    private final Set<Address> temporary = ConcurrentHashMap.newKeySet();

    Names(Settings settings) {
        this.settings = settings;
    }

    /** A temporary subscription has no queue, because Service Bus never finds a forwarding subscription idle. */
    void remember(DestinationDeclaration declaration) {
        if (declaration.temporary()) {
            temporary.add(declaration.address());
        }
    }

    boolean isTemporary(Address address) {
        return temporary.contains(address);
    }

    /** The queue or topic that takes what is sent to an address. */
    String target(Address address) {
        if (address instanceof Address.Subscription subscription) {
            return ENTITIES.map("subscription", subscription.topic().name(), subscription.name());
        }
        return address instanceof Address.Topic
                ? configured(TOPIC_KEY, address).orElseGet(() -> ENTITIES.map("topic", address.name()))
                : configured(QUEUE_KEY, address).orElseGet(() -> ENTITIES.map(address.name()));
    }

    /** The entity that holds the messages of an address. */
    Entity entity(Address address) {
        return address instanceof Address.Subscription subscription && isTemporary(address)
                ? subscription(subscription)
                : Entity.of(target(address));
    }

    Entity subscription(Address.Subscription address) {
        return new Entity(target(address.topic()), SUBSCRIPTIONS.map(address.name()), SubQueue.NONE);
    }

    /** The metadata of a source's queue, from which {@link #labelled} recovers an address that its name may have lost. */
    static String label(Address.Source source) {
        String topic = source instanceof Address.Subscription subscription
                ? subscription.topic().name()
                : "";
        return "tidings:" + topic.length() + ":" + topic + source.name();
    }

    static Optional<Address.Source> labelled(@Nullable String metadata) {
        Matcher label = LABEL.matcher(requireNonNullElse(metadata, ""));
        if (!label.matches()
                || Integer.parseInt(label.group(1)) >= label.group(2).length()) {
            return Optional.empty();
        }
        String topic = label.group(2).substring(0, Integer.parseInt(label.group(1)));
        String name = label.group(2).substring(topic.length());
        return Optional.of(topic.isEmpty() ? new Address.Queue(name) : new Address.Topic(topic).subscription(name));
    }

    private Optional<String> configured(String pattern, Address address) {
        String key = pattern.replace("*", address.name());
        Optional<String> entity = settings.text(key);
        if (entity.isPresent() && !ENTITY.matcher(entity.get()).matches()) {
            throw ServiceBusSettings.wrong(
                    key, "the name of a Service Bus entity: up to 260 letters, digits and . _ - /");
        }
        return entity;
    }
}
