package io.tidings.servicebus;

import com.azure.core.credential.TokenCredential;
import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpMethod;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import io.tidings.ConfigurationException;
import io.tidings.MessagingException;
import io.tidings.TransportUnavailableException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The namespace's management API, which an application may be unable or forbidden to use. */
final class Management {
    private static final Logger LOG = System.getLogger(Management.class.getName());

    private final ServiceBusSettings settings;
    private final Supplier<TokenCredential> credential;
    private final Connection connection;
    private final BrokerClock clock;
    private final AtomicBoolean warned = new AtomicBoolean();
    private @Nullable ServiceBusAdministrationClient client;

    Management(
            ServiceBusSettings settings,
            Supplier<TokenCredential> credential,
            Connection connection,
            BrokerClock clock) {
        this.settings = settings;
        this.credential = credential;
        this.connection = connection;
        this.clock = clock;
    }

    /**
     * Uses the API, or else the fallback. That gets the exception to throw if it cannot do without.
     *
     * @throws TransportUnavailableException if the namespace does not answer over AMQP either
     */
    <T> T call(Function<ServiceBusAdministrationClient, T> request, Function<MessagingException, T> fallback) {
        MessagingException unavailable;
        try {
            return call(request);
        } catch (HttpResponseException e) {
            int status = e.getResponse().getStatusCode();
            if (status == 429 || status >= 500) {
                throw Failures.translate(e, null);
            }
            // A request to create something is also forbidden when a quota is used up.
            if (status != 401 && (status != 403 || e.getResponse().getRequest().getHttpMethod() != HttpMethod.GET)) {
                throw new ConfigurationException("Service Bus refused a management request: " + e.getMessage(), e);
            }
            unavailable = new ConfigurationException(
                    "The key or credential has no right to manage " + settings.connectionString() + ".");
        } catch (RuntimeException e) {
            IOException cause = Failures.find(e, IOException.class).orElseThrow(() -> Failures.translate(e, null));
            unavailable = new TransportUnavailableException(
                    "The management API at " + settings.managementEndpoint() + " cannot be reached (" + cause + ").",
                    cause);
        }
        connection.verify();
        if (!warned.getAndSet(true)) {
            LOG.log(
                    Level.WARNING,
                    unavailable.getMessage()
                            + " Tidings uses the entities that exist, and checks only that they do. Give them duplicate detection,"
                            + " a high maximum delivery count, and locks as long as tidings."
                            + ServiceBusSettings.LOCK_DURATION + ".");
        }
        return fallback.apply(unavailable);
    }

    private <T> T call(Function<ServiceBusAdministrationClient, T> request) {
        ServiceBusAdministrationClient admin = client();
        return Mono.fromSupplier(() -> request.apply(admin))
                .subscribeOn(SdkThreads.BLOCKING)
                .blockOptional()
                .orElseThrow();
    }

    private synchronized ServiceBusAdministrationClient client() {
        if (client == null) {
            ConnectionString access = settings.connectionString();
            ServiceBusAdministrationClientBuilder builder = new ServiceBusAdministrationClientBuilder()
                    .connectionString(access.forSdk())
                    .clientOptions(Connection.UNTRACED)
                    .httpClient(new ManagementHttpClient(settings, clock))
                    .retryPolicy((call, next) -> next.process()); // the core retries
            if (!access.hasKey()) {
                access.signature().ifPresentOrElse(builder::credential, () -> builder.credential(credential.get()));
            }
            client = builder.buildClient();
        }
        return client;
    }
}
