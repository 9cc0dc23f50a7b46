package io.tidings.docs.examples;

import io.tidings.Address;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.MessagingSetup;
import io.tidings.RejectOptions;
import io.tidings.docs.examples.Messages.PickOrder;
import jakarta.enterprise.event.Observes;
import java.time.Duration;

abstract class RetryExamples {
    IDeadLetterStore deadLetters;

    void configure(@Observes MessagingSetup setup) {
        setup.retry(policy -> policy.withMaxAttempts(5)
                .withBackoff(attempt -> Duration.ofSeconds(10L * attempt))
                .withNonRetryable(IllegalArgumentException.class));
    }

    void pick(@Incoming IReceivedMessage<PickOrder> message) {
        if (message.body().orderId().isBlank()) {
            message.reject(RejectOptions.defaults().withTerminal(true).withReason("no order id"));
        }
    }

    void deadLetters() {
        DeadLetterQuery timeouts =
                DeadLetterQuery.all().withSource(new Address.Queue("picking")).withText("timeout");

        for (DeadLetter letter : deadLetters.list(timeouts)) {
            System.out.println(letter.messageId() + ": " + letter.reason());
        }
        long replayed = deadLetters.replayAll(timeouts);
    }
}
