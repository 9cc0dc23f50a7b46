package io.tidings.test;

import static java.util.Objects.requireNonNull;

import io.tidings.ConfigurationException;
import io.tidings.cdi.ForTidings;
import io.tidings.spi.Settings;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import java.util.stream.Stream;

/** The settings that a test lays over the application's own. */
@Dependent
class TestSettings {
    /** Carries them into an Arquillian deployment. */
    static final String RESOURCE = "META-INF/tidings-test.properties";

    /** Unless a test names a transport, it gets the memory one, and none of the server's resources. */
    static Properties of(String... lines) {
        Properties settings = new Properties();
        for (String line : lines) {
            String[] parts = line.split("=", 2);
            if (parts.length < 2 || !parts[0].strip().startsWith(Settings.PREFIX)) {
                throw new ConfigurationException(
                        "The test setting '" + parts[0] + "' must have the form tidings.key=value.");
            }
            settings.setProperty(parts[0].strip(), parts[1]);
        }
        if (settings.putIfAbsent("tidings.transport", "memory") == null) {
            Stream.of("sql.datasource", "store.datasource", "executor", "topology")
                    .forEach(key -> settings.putIfAbsent(Settings.PREFIX + key, ""));
        }
        return settings;
    }

    @Produces
    @ForTidings
    Properties packaged() throws IOException {
        try (InputStream in = Thread.currentThread().getContextClassLoader().getResourceAsStream(RESOURCE)) {
            Properties settings = new Properties();
            settings.load(requireNonNull(in, RESOURCE));
            return settings;
        }
    }
}
