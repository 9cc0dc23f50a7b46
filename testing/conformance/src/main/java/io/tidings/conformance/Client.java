package io.tidings.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.spi.Envelope;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsDeadLetter;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.OutgoingMessage;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One transport instance, which stands for one process. */
record Client(IMessageTransport transport) implements AutoCloseable {
    boolean can(Class<?> capability) {
        return capability.isInstance(transport);
    }

    <T> T as(Class<T> capability) {
        assertThat(transport).isInstanceOf(capability);
        return capability.cast(transport);
    }

    void ensure(DestinationDeclaration... declarations) {
        as(ISupportsProvisioning.class).ensure(List.of(declarations));
    }

    List<String> validate(DestinationDeclaration... declarations) {
        return as(ISupportsProvisioning.class).validate(List.of(declarations));
    }

    void send(DestinationDeclaration destination, Envelope... envelopes) {
        transport.send(
                destination.address(),
                Stream.of(envelopes).map(OutgoingMessage::of).toList());
    }

    void send(DestinationDeclaration destination, OutgoingMessage message) {
        transport.send(destination.address(), List.of(message));
    }

    List<DeadLetter> deadLetters(DeadLetterQuery query) {
        return as(ISupportsDeadLetter.class).listDeadLetters(query, Set.of(requireNonNull(query.source())));
    }

    long countDeadLetters(DeadLetterQuery query) {
        return as(ISupportsDeadLetter.class).countDeadLetters(query, Set.of(requireNonNull(query.source())));
    }

    @Override
    public void close() {
        transport.close();
    }
}
