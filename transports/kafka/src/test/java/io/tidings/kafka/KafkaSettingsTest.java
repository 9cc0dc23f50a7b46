package io.tidings.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.ConfigurationException;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.Settings;
import io.tidings.testing.services.Loopback;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka.client.acks=1",
                "kafka.client.ACKS=0",
                "kafka.client.enable.idempotence=false",
                "kafka.client.enable.auto.commit=true",
                "kafka.client.auto.offset.reset=latest",
                "kafka.client.group.id=mine",
                "kafka.client.transactional.id=t",
                "kafka.client.value.serializer=x",
                "kafka.client.linger.ms=soon",
                "kafka.client.security.protocol=TLS",
                "kafka.partitions=0",
                "kafka.window=1000000",
                "kafka.max-record-size=1",
                "kafka.prefix=a b",
                "kafka.bootstrap-servers=nohost"
            })
    void aSettingThatIsWrongOrWouldWeakenAGuaranteeIsRefusedByName(String setting) {
        assertThatThrownBy(() -> create(setting))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(
                        "tidings." + setting.substring(0, setting.indexOf('=')).toLowerCase(Locale.ROOT));
    }

    @Test
    void anEnvironmentVariableCannotWeakenAGuaranteeEither() {
        Map<String, String> variables =
                Map.of("TIDINGS_KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:1", "TIDINGS_KAFKA_CLIENT_ACKS", "1");
        Settings settings = new Settings(
                name -> Optional.ofNullable(
                        variables.get(name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_"))),
                variables.keySet());

        assertThatThrownBy(() -> new ClientOverrides(settings)).hasMessageContaining("tidings.kafka.client.acks");
    }

    @Test
    void overridesThatChangeNothingAreAcceptedAndEachClientGetsItsOwn() {
        ClientOverrides overrides = new ClientOverrides(Settings.of(PlainContext.parse(
                "kafka.client.acks= ALL ",
                "kafka.client.compression.type=lz4",
                "kafka.client.max.poll.records=7",
                "kafka.client.plugin.option=x")));

        assertThat(overrides.forClient(ProducerConfig.configNames()))
                .containsOnlyKeys("compression.type", "plugin.option");
        assertThat(overrides.forClient(ConsumerConfig.configNames()))
                .containsOnlyKeys("max.poll.records", "plugin.option");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka.bootstrap-servers=SASL_SSL://user:hunter2@127.0.0.1:1",
                "kafka.client.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username=\"u\" hunter2;",
                "kafka.client.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule hunter2;",
                "kafka.client.sasl.jaas.config=hunter2"
            })
    void aMistakeAroundAPasswordIsReportedWithoutThePassword(String setting) {
        assertThatThrownBy(() -> create(
                                setting,
                                "kafka.client.security.protocol=SASL_PLAINTEXT",
                                "kafka.client.sasl.mechanism=PLAIN")
                        .connect())
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(setting.substring(0, setting.indexOf('=')))
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }

    private static IMessageTransport create(String... changes) {
        Map<String, String> settings =
                new HashMap<>(PlainContext.parse("kafka.bootstrap-servers=127.0.0.1:" + Loopback.freePort()));
        settings.putAll(PlainContext.parse(changes));
        return new KafkaProvider().create(new PlainContext(settings, Map.of()));
    }
}
