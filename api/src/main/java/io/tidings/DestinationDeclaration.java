package io.tidings;

import java.util.HashMap;
import java.util.Map;

/**
 * A queue, topic or subscription that should exist, and how it is to be made.
 *
 * @param ordered whether it carries messages with partition keys
 * @param temporary whether it is a subscription that goes away once its consumer is gone
 * @param maxDeliveries how often the core may need one stored message handed out; a broker's own limit must not be
 *     lower. 0 when this application does not consume it
 * @param providerArguments settings of one transport, such as a number of partitions; see that transport's page
 */
public record DestinationDeclaration(
        Address address, boolean ordered, boolean temporary, int maxDeliveries, Map<String, String> providerArguments) {
    public DestinationDeclaration {
        if (temporary && !(address instanceof Address.Subscription)) {
            throw new IllegalArgumentException("Only a subscription can be temporary, not " + address + ".");
        }
        providerArguments = Map.copyOf(providerArguments);
    }

    /** Declares a durable, unordered destination. */
    public static DestinationDeclaration of(Address address) {
        return new DestinationDeclaration(address, false, false, 0, Map.of());
    }

    public DestinationDeclaration withOrdered(boolean ordered) {
        return new DestinationDeclaration(address, ordered, temporary, maxDeliveries, providerArguments);
    }

    public DestinationDeclaration withTemporary(boolean temporary) {
        return new DestinationDeclaration(address, ordered, temporary, maxDeliveries, providerArguments);
    }

    public DestinationDeclaration withMaxDeliveries(int max) {
        return new DestinationDeclaration(address, ordered, temporary, max, providerArguments);
    }

    public DestinationDeclaration withProviderArgument(String name, String value) {
        Map<String, String> all = new HashMap<>(providerArguments);
        all.put(name, value);
        return new DestinationDeclaration(address, ordered, temporary, maxDeliveries, all);
    }

    /** The address of a queue or subscription. */
    public Address.Source source() {
        if (address instanceof Address.Source source) {
            return source;
        }
        throw new IllegalStateException("Nothing is received from " + address + " itself; subscribe to it.");
    }
}
