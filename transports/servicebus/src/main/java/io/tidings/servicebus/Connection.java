package io.tidings.servicebus;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.core.credential.TokenCredential;
import com.azure.core.util.ClientOptions;
import com.azure.core.util.TracingOptions;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSessionReceiverAsyncClient;
import io.tidings.Address;
import io.tidings.TransportUnavailableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** One AMQP connection, opened on first use and again after it was lost, and the SDK's clients on it. */
final class Connection implements AutoCloseable {
    /** The SDK's spans would overwrite the trace context that the core put in a message's headers. */
    static final ClientOptions UNTRACED = new ClientOptions().setTracingOptions(new TracingOptions().setEnabled(false));

    private static final int PEEK_PAGE = 250;

    private final ServiceBusSettings settings;
    private final Supplier<TokenCredential> credential;
    // Guarded by this.
    private final Map<String, ServiceBusSenderAsyncClient> senders = new HashMap<>();
    private final Map<Entity, ServiceBusReceiverAsyncClient> browsers = new HashMap<>();
    private @Nullable ServiceBusClientBuilder builder;
    private boolean closed;

    Connection(ServiceBusSettings settings, Supplier<TokenCredential> credential) {
        this.settings = settings;
        this.credential = credential;
    }

    /** A second connection to the same namespace. */
    Connection another() {
        return new Connection(settings, credential);
    }

    /** Runs a call on {@link SdkThreads}, and waits for its result. */
    <T> Optional<T> call(@Nullable Address about, Supplier<Mono<T>> call) {
        builder(); // finds the credential on a thread that the container knows
        try {
            return Mono.defer(call).subscribeOn(SdkThreads.CALLS).blockOptional();
        } catch (RuntimeException e) {
            throw Failures.translate(e, about);
        }
    }

    /** Starts one exchange with the broker, and gives it a time limit. */
    <T> Mono<T> limit(Mono<T> exchange) {
        return exchange.subscribeOn(SdkThreads.CALLS).timeout(settings.timeout());
    }

    /** Proves that the namespace answers and takes the credential. */
    void verify() {
        // The SDK cannot merely connect. Cancelling no messages connects and presents a token, and opens no link.
        call(
                null,
                () -> limit(sender("tidings").cancelScheduledMessages(List.of()))
                        .onErrorComplete(Failures::isMissing));
    }

    synchronized ServiceBusSenderAsyncClient sender(String entity) {
        return senders.computeIfAbsent(
                entity, name -> builder().sender().queueName(name).buildAsyncClient());
    }

    /** Reads one page of messages from a sequence number on, without locking them. */
    Mono<List<ServiceBusReceivedMessage>> peek(Entity entity, long from, int count) {
        return limit(Mono.defer(() -> browser(entity).peekMessages(count, from).collectList()));
    }

    /** Reads all of an entity's messages, a page at a time as they are needed. */
    Flux<ServiceBusReceivedMessage> browse(Entity entity) {
        return peek(entity, 0, PEEK_PAGE)
                .expand(page -> page.isEmpty()
                        ? Mono.empty()
                        : peek(entity, page.getLast().getSequenceNumber() + 1, PEEK_PAGE))
                .concatMapIterable(page -> page, 1);
    }

    /** A client that the caller closes. It takes only what it is asked for, and leaves renewing locks to its owner. */
    synchronized ServiceBusReceiverAsyncClient receiver(Entity entity) {
        var receiver = builder()
                .receiver()
                .subQueue(entity.part())
                .disableAutoComplete()
                .maxAutoLockRenewDuration(Duration.ZERO);
        return (entity.subscription() == null
                        ? receiver.queueName(entity.name())
                        : receiver.topicName(entity.name()).subscriptionName(entity.subscription()))
                .buildAsyncClient();
    }

    /** Like {@link #receiver}, for an entity with sessions. */
    synchronized ServiceBusSessionReceiverAsyncClient sessions(Entity entity) {
        var receiver = builder().sessionReceiver().disableAutoComplete().maxAutoLockRenewDuration(Duration.ZERO);
        return (entity.subscription() == null
                        ? receiver.queueName(entity.name())
                        : receiver.topicName(entity.name()).subscriptionName(entity.subscription()))
                .buildAsyncClient();
    }

    /** The SDK ends the connection with its last client. */
    @Override
    public synchronized void close() {
        closed = true;
        browsers.values().forEach(ServiceBusReceiverAsyncClient::close);
        senders.values().forEach(ServiceBusSenderAsyncClient::close);
        browsers.clear();
        senders.clear();
    }

    private synchronized ServiceBusReceiverAsyncClient browser(Entity entity) {
        return browsers.computeIfAbsent(entity, this::receiver);
    }

    private synchronized ServiceBusClientBuilder builder() {
        if (closed) {
            throw new TransportUnavailableException("The connection to Service Bus is closed.");
        }
        if (builder == null) {
            SdkThreads.watch();
            ConnectionString access = settings.connectionString();
            ServiceBusClientBuilder made = new ServiceBusClientBuilder()
                    .connectionString(access.forSdk())
                    .clientOptions(UNTRACED)
                    .retryOptions(new NoRetries().setMaxRetries(0).setTryTimeout(settings.timeout()));
            if (!access.hasKey()) {
                access.signature().ifPresentOrElse(made::credential, () -> made.credential(credential.get()));
            }
            builder = made;
        }
        return builder;
    }

    /** The core retries. The SDK reconnects for ever unless the delay is zero, which its setter refuses. */
    private static final class NoRetries extends AmqpRetryOptions {
        @Override
        public Duration getDelay() {
            return Duration.ZERO;
        }
    }
}
