package io.tidings.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.net.URLDecoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the broker is and who we are. No error and no text made here quotes the URI, which may hold a password. */
record Endpoint(
        boolean secure, List<com.rabbitmq.client.Address> nodes, String virtualHost, String user, String password) {
    private static final String EXAMPLE = "a URI such as amqp://user:password@host:5672/virtual-host";
    // java.net.URI takes neither several hosts nor one with an underscore, and its errors quote their input.
    private static final Pattern URI = Pattern.compile(
            "(?i)amqp(?<tls>s?)://(?:(?<user>[^:]*)(?::(?<password>.*))?@)?(?<nodes>[^/?@]+)(?:/(?<host>[^?@]*))?");
    private static final Pattern NODE = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?");

    static Endpoint of(Settings settings) {
        Matcher uri = URI.matcher(settings.required("rabbitmq.uri", EXAMPLE));
        if (!uri.matches()) {
            throw malformed("is not an AMQP URI, or has a query");
        }
        boolean secure = !uri.group("tls").isEmpty();
        return new Endpoint(
                secure,
                Stream.of(uri.group("nodes").split(",", -1))
                        .map(node -> node(node.strip(), secure ? 5671 : 5672))
                        .toList(),
                decode(uri.group("host"), "/"),
                settings.text("rabbitmq.username").orElseGet(() -> decode(uri.group("user"), "guest")),
                settings.text("rabbitmq.password").orElseGet(() -> decode(uri.group("password"), "guest")));
    }

    private static com.rabbitmq.client.Address node(String text, int defaultPort) {
        Matcher node = NODE.matcher(text);
        int port = !node.matches() ? 0 : node.group(2) == null ? defaultPort : Integer.parseInt(node.group(2));
        if (port < 1 || port > 65_535) {
            throw malformed("has a host or port that is not valid");
        }
        return new com.rabbitmq.client.Address(node.group(1), port);
    }

    private static String decode(@Nullable String part, String fallback) {
        try {
            return part == null || part.isEmpty() ? fallback : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheSecret) {
            throw malformed("has a % that starts no escape (write %25)");
        }
    }

    private static ConfigurationException malformed(String problem) {
        return new ConfigurationException("tidings.rabbitmq.uri " + problem + ". Set it to " + EXAMPLE + ".");
    }

    @Override
    public String toString() {
        return nodes.stream().map(Object::toString).collect(Collectors.joining(",")) + " (virtual host '" + virtualHost
                + "', user '" + user + "')";
    }
}
