package io.tidings.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ConsoleSettingsTest {
    @Test
    void aBlankRoleLeavesTheConsoleOff() {
        assertThat(read(" , ", "/ops")).isEmpty();
    }

    @Test
    void aPathIsTheSameWithOrWithoutItsOuterSlashes() {
        for (String path : List.of("admin/ops", " /admin/ops/ ", "/admin/ops")) {
            assertThat(read("a, b", path)).contains(new ConsoleSettings(List.of("a", "b"), "/admin/ops"));
        }
    }

    @Test
    void aPathThatWouldTakeOverTheApplicationOrLeaveItIsRefused() {
        for (String path : List.of("/", "/*", "/a/../b", "a b")) {
            assertThatThrownBy(() -> read("operator", path))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("tidings.console.path");
        }
    }

    @Test
    void theWildcardRoleIsRefused() {
        assertThatThrownBy(() -> read("*", "")).hasMessageContaining("tidings.console.role");
    }

    private static Optional<ConsoleSettings> read(String role, String path) {
        return ConsoleSettings.of(Settings.of(Map.of("tidings.console.role", role, "tidings.console.path", path)));
    }
}
