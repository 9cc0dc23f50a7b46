package io.tidings.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.tidings.ConfigurationException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private enum Mode {
        ATOMIC,
        BEST_EFFORT
    }

    @ParameterizedTest
    @CsvSource({
        "500ms, PT0.5S",
        "' 30 S ', PT30S",
        "5m, PT5M",
        "5Min, PT5M",
        "2h, PT2H",
        "7d, PT168H",
        "pt30s, PT30S",
        "P1D, PT24H",
        "0, PT0S"
    })
    void durationsAreReadAsPeopleWriteThem(String value, Duration expected) {
        assertThat(key(value).duration("key")).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"30", "-1s", "PT-1S", "1.5s", "soon", "999999999999d", "P40000D"})
    void aDurationThatIsAmbiguousOrOutOfRangeNamesItsKeyAndValue(String value) {
        assertThatThrownBy(() -> key(value).duration("key"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("tidings.key", value, "30s");
    }

    @ParameterizedTest
    @CsvSource({"4096, 4096", "256KiB, 262144", "' 1 mb', 1000000", "16MIB, 16777216"})
    void sizesAreReadWithTheirUnits(String value, long expected) {
        assertThat(key(value).size("key")).contains(expected);
    }

    @Test
    void flagsNumbersChoicesAndListsTolerateCaseAndSpaces() {
        assertThat(key(" TRUE ").flag("key")).contains(true);
        assertThat(key("Off").flag("key")).contains(false);
        assertThat(key(" 10_000").integer("key", 1)).contains(10_000);
        assertThat(key("Best-Effort ").choice("key", Mode.class)).contains(Mode.BEST_EFFORT);
        assertThat(key(" a, B ,,c,").list("key")).containsExactly("a", "B", "c");
    }

    @Test
    void aWrongValueIsToldWhatWouldBeRight() {
        assertThatThrownBy(() -> key("maybe").flag("key")).hasMessageContainingAll("tidings.key", "true or false");
        assertThatThrownBy(() -> key("0").integer("key", 1)).hasMessageContaining("at least 1");
        assertThatThrownBy(() -> key("99999999999").integer("key", 1)).hasMessageContaining("tidings.key");
        assertThatThrownBy(() -> key("xa").choice("key", Mode.class)).hasMessageContaining("atomic, best-effort");
        assertThatThrownBy(() -> key("0s").positiveDuration("key")).hasMessageContaining("tidings.key is zero");
        assertThatThrownBy(() -> key("999999999999GiB").size("key")).hasMessageContaining("16MiB");
    }

    @Test
    void aBlankValueCountsAsUnset() {
        assertThat(key("  ").duration("key")).isEmpty();
        assertThatThrownBy(() -> key("").required("key", "a name"))
                .hasMessage("tidings.key is not set. Set it to a name.");
    }

    @Test
    void keysUnderAPrefixAreFoundAlsoWhenEnvironmentVariablesSetThem() {
        Map<String, String> values = Map.of("tidings.kafka.client.linger.ms", "1", "tidings.kafka.client.acks", "all");
        Settings settings = new Settings(
                name -> Optional.ofNullable(values.get(name)),
                List.of("TIDINGS_KAFKA_CLIENT_LINGER_MS", "tidings.kafka.client.acks", "PATH"));

        assertThat(settings.under("kafka.client.")).containsOnly(entry("linger.ms", "1"), entry("acks", "all"));
    }

    private static Settings key(String value) {
        return Settings.of(Map.of("tidings.key", value));
    }
}
