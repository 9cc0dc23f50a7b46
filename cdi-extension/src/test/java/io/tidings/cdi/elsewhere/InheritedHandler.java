package io.tidings.cdi.elsewhere;

import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.cdi.Journal;
import jakarta.inject.Inject;
import java.util.function.Function;

/** Has a generic, package-private handler, which its subclasses in other packages cannot even see. */
public abstract class InheritedHandler<T> {
    @Inject
    Journal journal;

    void handle(@Incoming IReceivedMessage<T> message, Function<T, String> describer) {
        journal.add(describer.apply(message.body()));
    }
}
