package io.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import org.jspecify.annotations.Nullable;

/** Turns the client's exceptions into those of the transport contract. */
final class Failures {
    private Failures() {}

    /**
     * @param action ends the sentence "RabbitMQ refused to …"
     * @param subject what is missing if the broker says "not found"
     */
    static MessagingException translate(Throwable failure, String action, @Nullable Address subject) {
        int code = refusalCode(failure);
        String refusal = "RabbitMQ refused to " + action + ": " + describe(failure) + ".";
        if (code == AMQP.NOT_FOUND && subject != null) {
            return new DestinationNotFoundException(subject, failure);
        } else if (code == AMQP.ACCESS_REFUSED) {
            return new ConfigurationException(refusal + " Give the user that permission.", failure);
        } else if (code != 0) {
            return new MessagingException(refusal, failure);
        }
        return new TransportUnavailableException(
                "RabbitMQ could not be reached to " + action + ": " + describe(failure) + ".", failure);
    }

    /** The code with which the broker closed a channel, or 0 if it failed in another way. */
    static int refusalCode(@Nullable Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close) {
                return close.getReplyCode();
            }
        }
        return 0;
    }

    /** The broker's own words if it had any, else those of the deepest cause. */
    static String describe(Throwable failure) {
        if (failure instanceof ShutdownSignalException signal) {
            if (signal.getReason() instanceof AMQP.Channel.Close close) {
                return close.getReplyText();
            } else if (signal.getReason() instanceof AMQP.Connection.Close close) {
                return close.getReplyText();
            }
        }
        return failure.getCause() == null ? failure.toString() : describe(failure.getCause());
    }

    static MessagingException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new MessagingException("The thread was interrupted while it waited for RabbitMQ.", cause);
    }
}
