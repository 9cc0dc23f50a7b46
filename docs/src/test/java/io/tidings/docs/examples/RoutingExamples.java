package io.tidings.docs.examples;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.IMessageTopology;
import io.tidings.MessageRoute;
import io.tidings.MessageType;
import io.tidings.MessagingSetup;
import io.tidings.docs.examples.Messages.OrderEvent;
import io.tidings.docs.examples.Messages.PickOrder;
import jakarta.enterprise.event.Observes;

abstract class RoutingExamples {
    IMessageTopology topology;
    MessagingSetup setup;

    void configure(@Observes MessagingSetup setup) {
        setup.mapTopic("order-events", OrderEvent.class)
                .mapQueue("picking", PickOrder.class)
                .convention(type -> "shop-" + type.getSimpleName());
    }

    @MessageType(value = "parcel.sent", aliases = "com.acme.ParcelShipped")
    @MessageRoute(topic = "shipping")
    public record ParcelSent(String parcelId) {}

    void topology() {
        topology.declarations().forEach(declaration -> System.out.println(declaration.address()));
        topology.ensure();
    }

    void providerArguments() {
        setup.declare(DestinationDeclaration.of(new Address.Queue("picking")).withProviderArgument("partitions", "12"));
    }
}
