package io.tidings.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.Settings;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amqp://localhost                        | localhost:5672      | /    | guest | guest
            AMQPS://u:p@my_broker/                  | my_broker:5671      | /    | u     | p
            amqp://u%40x:a+b%2F@one:1, two/%2f      | one:1,two:5672      | /    | u@x   | a+b/
            amqp://u:raw/pass@word@[::1]:5673/shop  | [::1]:5673          | shop | u     | raw/pass@word
            """)
    void aUriIsReadAsPeopleWriteIt(String uri, String nodes, String virtualHost, String user, String password) {
        Endpoint endpoint = read("rabbitmq.uri= " + uri).endpoint;

        assertThat(endpoint.password()).isEqualTo(password);
        assertThat(endpoint).hasToString("%s (virtual host '%s', user '%s')", nodes, virtualHost, user);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://u:secret@host",
                "amqp://u:secret",
                "amqp://u:secret%zz@host",
                "amqp://u:secret@host:70000",
                "amqp://u:secret@host/?verify=verify_none"
            })
    void aWrongUriIsRefusedWithoutBeingQuoted(String uri) {
        assertThatThrownBy(() -> read("rabbitmq.uri=" + uri))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("tidings.rabbitmq.uri")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void aTrustStoreWithAPlainUriIsRefused() {
        assertThatThrownBy(() -> read("rabbitmq.uri=amqp://host", "rabbitmq.tls.trust-store=ca.pem"))
                .hasMessageContaining("amqps://");
    }

    @Test
    void aQueueTypeIsSetForOneNameAndItsSubscriptions() {
        RabbitMqSettings settings = read("rabbitmq.uri=amqp://host", "rabbitmq.queue-type.urgent= Classic");

        assertThat(Stream.of(
                                new Address.Queue("urgent"),
                                new Address.Topic("urgent").subscription("billing"),
                                new Address.Queue("other"))
                        .map(address -> settings.queueType(address).name()))
                .containsExactly("CLASSIC", "CLASSIC", "QUORUM");
        assertThatThrownBy(() -> read("rabbitmq.uri=amqp://host", "rabbitmq.queue-type.urgent=stream"))
                .hasMessageContainingAll("tidings.rabbitmq.queue-type.urgent", "quorum, classic");
    }

    private static RabbitMqSettings read(String... lines) {
        return new RabbitMqSettings(Settings.of(PlainContext.parse(lines)));
    }
}
