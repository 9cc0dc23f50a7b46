package io.tidings.console;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** @param path where the page is under the context root, with a slash at its start and none at its end */
record ConsoleSettings(List<String> roles, String path) {
    private static final Pattern PATH = Pattern.compile("/*((?:/?[\\w-][\\w.-]*+)++)/*");

    /** Empty while no role is set. */
    static Optional<ConsoleSettings> of(Settings settings) {
        List<String> roles = settings.list("console.role");
        if (roles.contains("*")) {
            throw new ConfigurationException(
                    "tidings.console.role is '*'. Name the roles that may use the console, with commas between them.");
        }
        String given = settings.text("console.path").orElse("/tidings");
        Matcher path = PATH.matcher(given);
        if (!path.matches()) {
            throw new ConfigurationException("tidings.console.path is '" + given
                    + "'. Set it to a path below the application's root, such as /admin/messaging.");
        }
        return roles.isEmpty() ? Optional.empty() : Optional.of(new ConsoleSettings(roles, "/" + path.group(1)));
    }
}
