package io.tidings.kafka;

import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationNotFoundException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Turns the exceptions of Kafka's clients into those of the transport contract. */
final class Failures {
    private Failures() {}

    /**
     * For a call that is safe to repeat.
     *
     * @param action what failed, as it follows "could not"
     */
    static MessagingException of(String action, Throwable cause) {
        if (cause instanceof MessagingException translated) {
            return translated;
        }
        String text = "Kafka could not " + action + ": " + describe(cause);
        if (cause instanceof AuthenticationException) {
            return new ConfigurationException(
                    text + " Check the credentials and certificates under tidings.kafka.client.", cause);
        }
        if (cause instanceof AuthorizationException) {
            return new ConfigurationException(
                    text + " Grant this application's principal the right to do that.", cause);
        }
        return cause instanceof RetriableException
                ? new TransportUnavailableException(text, cause)
                : new MessagingException(text, cause);
    }

    static DestinationNotFoundException notFound(Address address, List<String> topics) {
        return new DestinationNotFoundException(
                address, new UnknownTopicOrPartitionException("Kafka has no topic " + String.join(", ", topics) + "."));
    }

    static MessagingException ofConstruction(RuntimeException failure) {
        String text = describe(failure);
        if (text.contains("No resolvable bootstrap urls")) {
            return new TransportUnavailableException(
                    "No host in tidings.kafka.bootstrap-servers has an address.", failure);
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            // The parser quotes the word at which it stopped, which is often the password.
            if (Stream.of(cause.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"))) {
                return new ConfigurationException("tidings.kafka.client.sasl.jaas.config cannot be read. Write it as:"
                        + " <login module> required username=\"<name>\" password=\"<password>\";");
            }
        }
        return new ConfigurationException("The settings under tidings.kafka.client are wrong: " + text, failure);
    }

    /** Waits for a result, and throws the client's own exception in place of the wrapper. */
    static <T> T join(Future<T> result) {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e); // which sets the thread's flag again
        }
    }

    /** Waits for the answer to a call that is safe to repeat. */
    static <T> T await(String action, Future<T> answer) {
        try {
            return join(answer);
        } catch (KafkaException e) {
            throw of(action, e);
        }
    }

    /** Like {@link #await}, and empty if the answer is one of some refusals. */
    static <T> Optional<T> awaitUnless(Set<Class<? extends KafkaException>> refusals, String action, Future<T> answer) {
        try {
            return Optional.ofNullable(join(answer));
        } catch (KafkaException e) {
            if (refusals.stream().anyMatch(refusal -> refusal.isInstance(e))) {
                return Optional.empty();
            }
            throw of(action, e);
        }
    }

    static String describe(Throwable failure) {
        Set<String> sentences = new LinkedHashSet<>();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String text =
                    requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
            sentences.add(text.endsWith(".") ? text : text + ".");
        }
        return String.join(" ", sentences);
    }
}
