package io.tidings.docs.examples;

import io.tidings.AckMode;
import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.IMessageAdmin;
import io.tidings.IMessageConsumer;
import io.tidings.IMessageSubscription;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.ReceiveOptions;
import io.tidings.RejectOptions;
import io.tidings.docs.examples.Messages.OrderSubmitted;
import io.tidings.docs.examples.Messages.PickOrder;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

abstract class HandlingExamples {
    IQueue queue;
    IPubSub pubSub;
    IMessageAdmin admin;

    interface Invoices {
        void open(String orderId);
    }

    interface Warehouse {
        CompletionStage<Void> pick(PickOrder order);
    }

    abstract void pick(PickOrder order);

    abstract void audit(OrderSubmitted event);

    @ApplicationScoped
    public class Billing {
        @Transactional
        void charge(@Incoming OrderSubmitted event, Invoices invoices) {
            invoices.open(event.orderId());
        }
    }

    @Incoming(ack = AckMode.MANUAL)
    void pick(IReceivedMessage<PickOrder> message, Warehouse warehouse) {
        warehouse.pick(message.body()).whenComplete((result, failure) -> {
            if (failure == null) {
                message.complete();
            } else {
                message.reject(RejectOptions.defaults().withRedeliveryDelay(Duration.ofSeconds(30)));
            }
        });
    }

    void consumersInCode() {
        IMessageConsumer consumer = queue.startConsumer(PickOrder.class, message -> pick(message.body()));

        IMessageSubscription replay = pubSub.subscribe(
                OrderSubmitted.class,
                message -> audit(message.body()),
                ConsumerOptions.defaults().withSource("order-events-replay").withSubscription("billing-replay"));
    }

    void pulling() {
        Optional<IReceivedMessage<PickOrder>> next =
                queue.receive(PickOrder.class, ReceiveOptions.defaults().withWait(Duration.ofSeconds(1)));
        next.ifPresent(message -> {
            pick(message.body());
            message.complete();
        });
    }

    void renaming() {
        Address.Topic topic = new Address.Topic("order-submitted");
        admin.moveBacklog(topic.subscription("shop.invoicing"), topic.subscription("shop.billing"));
        admin.deleteSubscription(topic.subscription("shop.invoicing"));
    }
}
