package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.servicebus.standin.ServiceBusStandIn;
import io.tidings.testing.services.Loopback;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class AccessTest extends OnStandIn {
    @Test
    void withoutTheRightToManageItWarnsOnceAndUsesWhatExists() {
        List<DestinationDeclaration> declared =
                List.of(QUEUE, BILLING.withOrdered(true), DestinationDeclaration.of(EVENTS));
        transport().ensure(declared);
        ServiceBusTransport transport = restricted();
        List<String> warnings = warnings();

        transport.ensure(declared);
        send(transport, ORDERS, message("command"));
        send(transport, EVENTS, keyed("k", "event"));

        assertThat(transport.validate(declared)).isEmpty();
        assertThat(backlog(transport, ORDERS)).isEqualTo(1);
        assertThat(next(transport.openReceiver(QUEUE)).envelope().id()).isEqualTo("command");
        assertThat(next(transport.openReceiver(BILLING)).envelope().id()).isEqualTo("event");
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("no right to manage")
                .doesNotContain("secret");
    }

    @Test
    void withoutTheRightToManageItNamesWhatIsMissingOrLacksSessions() {
        transport().ensure(List.of(QUEUE));
        ServiceBusTransport transport = restricted();

        assertThatThrownBy(() -> transport.ensure(
                        List.of(QUEUE, BILLING, DestinationDeclaration.of(new Address.Queue("other")))))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(
                        "'topic--events/subscriptions/billing', forwarding to the queue 'subscription--events--billing'",
                        "queue 'other'")
                .hasMessageNotContaining("queue 'orders'");
        assertThatThrownBy(() -> transport.openReceiver(QUEUE.withOrdered(true)))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("sessions");
        assertThatThrownBy(() -> send(transport, new Address.Queue("other"), message("m")))
                .isInstanceOf(DestinationNotFoundException.class);
    }

    @Test
    void withNoManagementApiItUsesWhatExists() {
        transport().ensure(List.of(QUEUE));
        ServiceBusTransport transport =
                transport("servicebus.management-endpoint=http://127.0.0.1:" + Loopback.freePort());

        transport.ensure(List.of(QUEUE));
        send(transport, ORDERS, message("m"));

        assertThat(next(transport.openReceiver(QUEUE)).envelope().id()).isEqualTo("m");
    }

    @Test
    void aCredentialBeanOpensBothMessagingAndManagement() {
        TokenCredential bean = request -> Mono.just(new AccessToken(
                ServiceBusStandIn.BEARER_TOKEN,
                OffsetDateTime.now(ZoneOffset.UTC).plusHours(1)));
        ServiceBusTransport transport = transport(context(Map.of("credential", bean), keyless()));

        transport.connect();
        transport.ensure(List.of(QUEUE));
        send(transport, ORDERS, message("m"));

        assertThat(next(transport.openReceiver(QUEUE)).envelope().id()).isEqualTo("m");
    }

    @Test
    void aSignatureInPlaceOfAKeyOpensBothMessagingAndManagement() {
        ServiceBusTransport transport = transport(keyless() + ";SharedAccessSignature=" + namespace.signature());

        transport.ensure(List.of(QUEUE));
        send(transport, ORDERS, message("m"));

        assertThat(next(transport.openReceiver(QUEUE)).envelope().id()).isEqualTo("m");
    }

    @Test
    void withNeitherKeyNorBeanItSaysWhatToProvide() {
        assertThatThrownBy(transport(keyless())::connect)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("TokenCredential");
    }

    @Test
    void aWrongKeyIsReportedWithoutTheKey() {
        ServiceBusTransport transport = transport(keyless() + ";SharedAccessKeyName=manage;SharedAccessKey=hunter2");

        assertThatThrownBy(transport::connect)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("denied access")
                .satisfies(ServiceBusSettingsTest::assertKeepsSecret);
    }

    private String keyless() {
        return "servicebus.connection-string=" + namespace.keylessConnectionString();
    }

    private ServiceBusTransport restricted() {
        return transport("servicebus.connection-string=" + namespace.restrictedConnectionString());
    }

    private List<String> warnings() {
        List<String> warnings = new CopyOnWriteArrayList<>();
        var log = java.util.logging.Logger.getLogger(Management.class.getName());
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord line) {
                warnings.add(line.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        log.addHandler(handler);
        closing((AutoCloseable) () -> log.removeHandler(handler));
        return warnings;
    }
}
