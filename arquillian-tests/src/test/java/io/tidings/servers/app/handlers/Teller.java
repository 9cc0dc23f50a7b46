package io.tidings.servers.app.handlers;

import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.io.IOException;

/** Its first attempt throws a checked exception, for which the container alone would commit. */
@Stateless
public class Teller {
    public record Transfer(String id) {}

    @Inject
    IQueue queue;

    public void transfer(@Incoming IReceivedMessage<Transfer> message, Effects effects) throws IOException {
        effects.add("transfer", "attempt " + message.attempt());
        queue.enqueue(new Auditor.Audit("attempt " + message.attempt()));
        if (message.attempt() == 1) {
            throw new IOException("The line is busy");
        }
    }
}
