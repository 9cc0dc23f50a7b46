package io.tidings.servicebus;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import io.tidings.spi.Envelope;
import java.time.Duration;
import reactor.core.publisher.Mono;

/** A locked message, and the receipt of its delivery. Each operation fails once the lock is lost. */
abstract class Lease {
    final BufferedReceiver receiver;
    final ServiceBusReceiverAsyncClient client;
    final ServiceBusReceivedMessage message;
    final Envelope envelope;
    final int count;

    Lease(
            BufferedReceiver receiver,
            ServiceBusReceiverAsyncClient client,
            ServiceBusReceivedMessage message,
            Envelope envelope,
            int count) {
        this.receiver = receiver;
        this.client = client;
        this.message = message;
        this.envelope = envelope;
        this.count = count;
    }

    /** Completes when the link has broken, which the locks do not survive. */
    abstract Mono<Void> linkBroken();

    abstract Mono<Void> renew();

    /** Gives the message back without counting the delivery. */
    abstract Mono<Void> release();

    abstract Mono<Void> redeliver(Envelope changed, Duration delay);

    Mono<Void> complete() {
        return client.complete(message);
    }

    /** Renews first, because the SDK takes the broker's refusal of a lost lock for the rejection that it asked for. */
    Mono<Void> park(Envelope parked) {
        return renew().then(Mono.defer(() -> client.deadLetter(message, Wire.parking(parked, message))));
    }

    /** Called once the broker has said that the lock is gone. */
    void lost() {}
}
