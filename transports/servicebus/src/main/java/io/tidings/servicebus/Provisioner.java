package io.tidings.servicebus;

import com.azure.core.exception.ResourceExistsException;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.models.CreateQueueOptions;
import com.azure.messaging.servicebus.administration.models.CreateSubscriptionOptions;
import com.azure.messaging.servicebus.administration.models.CreateTopicOptions;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Creates and deletes entities. */
final class Provisioner {
    private static final Logger LOG = System.getLogger(Provisioner.class.getName());
    /** The shortest that Service Bus takes. */
    private static final Duration TEMPORARY_IDLE = Duration.ofMinutes(5);

    private static final Duration CONFLICT_PAUSE = Duration.ofMillis(250);

    private final ServiceBusSettings settings;
    private final Names names;
    private final Management management;
    private final Topology topology;
    private final Set<Address.Source> temporary = ConcurrentHashMap.newKeySet();

    Provisioner(ServiceBusSettings settings, Names names, Management management, Topology topology) {
        this.settings = settings;
        this.names = names;
        this.management = management;
        this.topology = topology;
    }

    void ensure(List<DestinationDeclaration> declarations) {
        declarations.forEach(names::remember);
        management.call(
                admin -> {
                    declarations.forEach(declared -> ensure(admin, declared));
                    return true;
                },
                unavailable -> {
                    List<String> problems = topology.probe(declarations);
                    if (problems.isEmpty()) {
                        return false;
                    }
                    String text = String.join(" ", problems) + " " + unavailable.getMessage();
                    throw unavailable instanceof TransportUnavailableException
                            ? new TransportUnavailableException(text, unavailable.getCause())
                            : new ConfigurationException(text);
                });
    }

    void delete(Address.Source source) {
        management.call(
                admin -> {
                    // The subscription goes first, so that it never forwards to a missing queue.
                    if (source instanceof Address.Subscription subscription) {
                        Entity entity = names.subscription(subscription);
                        Topology.find(
                                () -> admin.deleteSubscriptionWithResponse(entity.name(), entity.subscription(), null));
                    }
                    return Topology.find(() -> admin.deleteQueueWithResponse(names.target(source), null));
                },
                unavailable -> {
                    throw unavailable;
                });
        temporary.remove(source);
        topology.forget(source);
    }

    void deleteTemporary() {
        try {
            temporary.forEach(this::delete);
        } catch (MessagingException e) {
            LOG.log(Level.DEBUG, "Temporary subscriptions stay until Service Bus finds them idle.", e);
        }
    }

    private void ensure(ServiceBusAdministrationClient admin, DestinationDeclaration declared) {
        Address address = declared.address();
        if (address instanceof Address.Subscription subscription) {
            ensure(admin, DestinationDeclaration.of(subscription.topic()));
        }
        if (!declared.temporary()) {
            String name = names.target(address);
            createUnless(
                    () -> topology.describe(admin, address).isPresent(),
                    address instanceof Address.Topic
                            ? () -> admin.createTopic(name, topicOptions())
                            : () -> admin.createQueue(name, queueOptions(declared)));
        }
        if (address instanceof Address.Subscription subscription) {
            Entity entity = names.subscription(subscription);
            createUnless(
                    () -> Topology.subscription(admin, entity).isPresent(),
                    () -> admin.createSubscription(
                            entity.name(), entity.subscription(), subscriptionOptions(declared)));
            if (declared.temporary()) {
                temporary.add(subscription);
            }
        }
    }

    /** A conflict means that another node has made the entity, or is still making it. */
    private void createUnless(BooleanSupplier exists, Runnable create) {
        Mono.fromRunnable(() -> {
                    if (!exists.getAsBoolean()) {
                        create.run();
                    }
                })
                .subscribeOn(SdkThreads.BLOCKING)
                .retryWhen(Retry.fixedDelay(settings.timeout().dividedBy(CONFLICT_PAUSE), CONFLICT_PAUSE)
                        .filter(ResourceExistsException.class::isInstance)
                        .onRetryExhaustedThrow((retry, last) -> last.failure()))
                .block();
    }

    private CreateTopicOptions topicOptions() {
        CreateTopicOptions options = new CreateTopicOptions().setOrderingSupported(true);
        return settings.deduplicates()
                ? options.setDuplicateDetectionRequired(true)
                        .setDuplicateDetectionHistoryTimeWindow(settings.deduplicationWindow())
                : options;
    }

    private CreateQueueOptions queueOptions(DestinationDeclaration declared) {
        CreateQueueOptions options = new CreateQueueOptions()
                .setSessionRequired(declared.ordered())
                .setLockDuration(settings.lockDuration())
                .setMaxDeliveryCount(maxDeliveries(declared))
                .setDeadLetteringOnMessageExpiration(true)
                .setUserMetadata(Names.label(declared.source()));
        // A subscription's queue must take all that its topic let through.
        return settings.deduplicates() && declared.address() instanceof Address.Queue
                ? options.setDuplicateDetectionRequired(true)
                        .setDuplicateDetectionHistoryTimeWindow(settings.deduplicationWindow())
                : options;
    }

    private CreateSubscriptionOptions subscriptionOptions(DestinationDeclaration declared) {
        CreateSubscriptionOptions options = new CreateSubscriptionOptions()
                .setLockDuration(settings.lockDuration())
                .setMaxDeliveryCount(maxDeliveries(declared))
                .setDeadLetteringOnMessageExpiration(true);
        return declared.temporary()
                ? options.setAutoDeleteOnIdle(TEMPORARY_IDLE).setSessionRequired(declared.ordered())
                : options.setForwardTo(names.target(declared.address()));
    }

    /** High even if this application only sends, as the consumer may find the queue already made. */
    private int maxDeliveries(DestinationDeclaration declared) {
        return Math.max(settings.maxDeliveryCount(), declared.maxDeliveries());
    }
}
