package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SqlSettingsTest {
    @Test
    void aMissingDatasourceIsNamed() {
        assertThatThrownBy(() -> SqlSettings.of(Settings.of(Map.of())))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("tidings.sql.datasource");
    }

    @Test
    void aPollingIntervalThatIsNotSetMakesRoomForTheOther() {
        assertThat(read("sql.polling-interval=1m").maxPollingInterval()).hasMinutes(1);
        assertThat(read("sql.max-polling-interval=200ms").pollingInterval()).hasMillis(200);
    }

    @Test
    void pollingIntervalsThatContradictEachOtherAreBothNamed() {
        assertThatThrownBy(() -> read("sql.polling-interval=5s", "sql.max-polling-interval=2s"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("tidings.sql.polling-interval", "tidings.sql.max-polling-interval");
    }

    @Test
    void theDialectIsReadInAnyCase() {
        assertThat(read("sql.dialect= Portable ").dialect()).isEqualTo(SqlSettings.Dialect.PORTABLE);
    }

    private static SqlSettings read(String... lines) {
        return SqlSettings.of(Settings.of(Node.settings(lines)));
    }
}
