package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.ConfigurationException;
import io.tidings.conformance.PlainContext;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads settings only, so that no host named here is contacted. */
class ServiceBusSettingsTest {
    private static final String VALID =
            "servicebus.connection-string=Endpoint=sb://bus.invalid/;SharedAccessKeyName=app;SharedAccessKey=hunter2=";

    static void assertKeepsSecret(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).doesNotContainIgnoringCase("hunter2");
    }

    @Test
    void aConnectionStringMayHaveQuotesSpacesAnyCaseAndALastSemicolon() {
        ServiceBusSettings sloppy = read(
                "servicebus.connection-string=\" endpoint = SB://Bus.invalid/ ; SHAREDACCESSKEYNAME=app ;; SharedAccessKey= hunter2= ; \"");

        assertThat(sloppy.connectionString().forSdk())
                .isEqualTo(read(VALID).connectionString().forSdk());
        assertThat(sloppy.managementEndpoint()).hasToString("https://bus.invalid");
        assertThat(sloppy.toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "servicebus.connection-string=hunter2",
                "servicebus.connection-string=Endpoint=sb://bus.invalid/;SharedAccessKeyName=app;hunter2=",
                "servicebus.connection-string=Endpoint=sb://bus.invalid/ SharedAccessKeyName=app SharedAccessKey=hunter2",
                "servicebus.connection-string=Endpoint=sb://bus.invalid/;SharedAccessKey=hunter2",
                "servicebus.connection-string=SharedAccessKeyName=app;SharedAccessKey=hunter2",
                VALID + ";EntityPath=orders",
                "servicebus.namespace=Endpoint=sb://bus.invalid/;SharedAccessKey=hunter2",
                "servicebus.namespace=bus"
            })
    void aWrongAddressNamesItsKeyAndNeverTheSecret(String setting) {
        assertThatThrownBy(() -> read(setting))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("tidings." + setting.substring(0, setting.indexOf('=')))
                .satisfies(ServiceBusSettingsTest::assertKeepsSecret);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "servicebus.namespace=bus.invalid",
                "servicebus.management-endpoint=http://bus.invalid",
                "servicebus.lock-duration=6m",
                "servicebus.max-message-size=256",
                "servicebus.max-delivery-count=0"
            })
    void aSettingThatCannotWorkIsNamed(String setting) {
        assertThatThrownBy(() -> read(VALID, setting))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("tidings." + setting.substring(0, setting.indexOf('=')));
    }

    @Test
    void aDeduplicationWindowThatServiceBusCannotKeepIsNotOffered() {
        assertThat(read(VALID, "deduplication-window=7d").deduplicates()).isTrue();
        assertThat(read(VALID, "deduplication-window=8d").deduplicates()).isFalse();
        assertThat(read(VALID, "deduplication-window=19s").deduplicates()).isFalse();
        assertThat(read(VALID, "servicebus.duplicate-detection=off").deduplicates())
                .isFalse();
    }

    private static ServiceBusSettings read(String... settings) {
        return ServiceBusSettings.read(new PlainContext(PlainContext.parse(settings), Map.of()));
    }
}
