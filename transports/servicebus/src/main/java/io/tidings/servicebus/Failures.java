package io.tidings.servicebus;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.amqp.exception.AmqpErrorCondition;
import com.azure.core.amqp.exception.AmqpException;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationNotFoundException;
import io.tidings.InvalidMessageException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;

/** Puts the SDK's failures in the terms of the transport contract. */
final class Failures {
    private Failures() {}

    /** @param address what the call was about, if anything */
    static MessagingException translate(Throwable thrown, @Nullable Address address) {
        Optional<MessagingException> translated = find(thrown, MessagingException.class);
        if (translated.isPresent()) {
            return translated.get();
        }
        Throwable failure = Exceptions.unwrap(thrown);
        String about = address == null ? "" : " for the " + address;
        if (address != null && isMissing(failure)) {
            return new DestinationNotFoundException(address, failure);
        }
        if (has(failure, AmqpErrorCondition.UNAUTHORIZED_ACCESS)) {
            return new ConfigurationException(
                    "Service Bus denied access" + about
                            + ". Check the key or credential, and that it may send and listen.",
                    failure);
        }
        if (has(failure, AmqpErrorCondition.LINK_PAYLOAD_SIZE_EXCEEDED)) {
            return new InvalidMessageException(
                    "Service Bus refused a message" + about + ": " + detail(failure), failure);
        }
        if (isNotAllowed(failure) || has(failure, AmqpErrorCondition.ENTITY_DISABLED_ERROR)) {
            return new ConfigurationException("Service Bus refused a call" + about + ": " + detail(failure), failure);
        }
        return new TransportUnavailableException(
                "Service Bus is unavailable" + about + ": " + detail(failure), failure);
    }

    /** Whether the namespace turned a call away because it is throttling, or the entity is full. */
    static boolean isBusy(Throwable failure) {
        return has(failure, AmqpErrorCondition.SERVER_BUSY_ERROR)
                || has(failure, AmqpErrorCondition.RESOURCE_LIMIT_EXCEEDED);
    }

    static boolean isMissing(Throwable failure) {
        return has(failure, AmqpErrorCondition.NOT_FOUND);
    }

    static boolean isLockLost(Throwable failure) {
        return has(failure, AmqpErrorCondition.MESSAGE_LOCK_LOST)
                || has(failure, AmqpErrorCondition.SESSION_LOCK_LOST)
                || isMissing(failure);
    }

    /** The SDK turns {@code amqp:not-allowed} into a plain Java exception. */
    static boolean isNotAllowed(Throwable failure) {
        return find(failure, UnsupportedOperationException.class).isPresent()
                || has(failure, AmqpErrorCondition.NOT_ALLOWED);
    }

    private static boolean has(Throwable failure, AmqpErrorCondition condition) {
        return find(failure, AmqpException.class)
                .filter(amqp -> amqp.getErrorCondition() == condition)
                .isPresent();
    }

    static <T extends Throwable> Optional<T> find(Throwable failure, Class<T> type) {
        return causes(failure).filter(type::isInstance).map(type::cast).findFirst();
    }

    static String detail(Throwable failure) {
        Throwable root = causes(failure).reduce(failure, (outer, inner) -> inner);
        return root instanceof TimeoutException
                ? "it did not answer in time."
                : requireNonNullElse(root.getMessage(), root.toString());
    }

    private static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20);
    }
}
