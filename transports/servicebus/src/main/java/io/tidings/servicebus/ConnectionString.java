package io.tidings.servicebus;

import static java.util.Objects.requireNonNullElse;

import com.azure.core.credential.AzureSasCredential;
import io.tidings.ConfigurationException;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the namespace is, and the secret that opens it. Parsed here because the SDK quotes a faulty part, which may be
 * the key, in its exception.
 */
final class ConnectionString {
    static final String AUTHORITY = "([a-z0-9]+(?:[.-]+[a-z0-9]+)*)(:\\d{1,5})?";

    private static final Pattern ENDPOINT = Pattern.compile("(?:(?:sb|https)://)?" + AUTHORITY + "/?");
    private static final String KEY_NAME = "sharedaccesskeyname";
    private static final String KEY = "sharedaccesskey";
    private static final String SIGNATURE = "sharedaccesssignature";
    private static final String EMULATOR = "usedevelopmentemulator";
    private static final Set<String> PARTS = Set.of("endpoint", KEY_NAME, KEY, SIGNATURE, EMULATOR);
    private static final int EMULATOR_MANAGEMENT_PORT = 5300;

    private final String host;
    private final String port;
    private final Map<String, String> parts;

    private ConnectionString(String host, String port, Map<String, String> parts) {
        this.host = host;
        this.port = port;
        this.parts = parts;
    }

    static ConnectionString ofNamespace(String namespace) {
        Matcher endpoint = ENDPOINT.matcher(namespace.toLowerCase(Locale.ROOT));
        if (!endpoint.matches() || !endpoint.group(1).contains(".")) {
            throw ServiceBusSettings.wrong(
                    ServiceBusSettings.NAMESPACE, "the full host name, such as shop.servicebus.windows.net");
        }
        return new ConnectionString(endpoint.group(1), "", Map.of());
    }

    static ConnectionString parse(String text) {
        Map<String, String> parts = new HashMap<>();
        for (String part : text.replaceAll("^[\uFEFF\"']+|[\"']$", "").split(";", -1)) {
            String[] pair = part.split("=", 2);
            String name = pair[0].strip().toLowerCase(Locale.ROOT);
            if (name.equals("entitypath")) {
                throw wrong(
                        "a connection string of the namespace: this one has an EntityPath, so it opens one entity only");
            }
            if (!part.isBlank()
                    && (pair.length < 2
                            || pair[1].isBlank()
                            || !PARTS.contains(name)
                            || parts.put(name, pair[1].strip()) != null)) {
                throw wrong(
                        "Endpoint=sb://HOST/;SharedAccessKeyName=NAME;SharedAccessKey=KEY: one of its parts is unknown, empty or repeated");
            }
        }
        Matcher endpoint = ENDPOINT.matcher(parts.getOrDefault("endpoint", "").toLowerCase(Locale.ROOT));
        if (!endpoint.matches()) {
            throw wrong("a connection string with Endpoint=sb://HOST/");
        }
        if (parts.containsKey(KEY) != parts.containsKey(KEY_NAME)
                || (parts.containsKey(KEY) && parts.containsKey(SIGNATURE))) {
            throw wrong(
                    "a connection string with SharedAccessKeyName and SharedAccessKey, or else SharedAccessSignature");
        }
        return new ConnectionString(endpoint.group(1), requireNonNullElse(endpoint.group(2), ""), parts);
    }

    String host() {
        return host;
    }

    boolean isEmulator() {
        return Boolean.parseBoolean(parts.get(EMULATOR));
    }

    URI managementEndpoint() {
        return URI.create(isEmulator() ? "http://" + host + ":" + EMULATOR_MANAGEMENT_PORT : "https://" + host);
    }

    boolean hasKey() {
        return parts.containsKey(KEY);
    }

    Optional<AzureSasCredential> signature() {
        return Optional.ofNullable(parts.get(SIGNATURE)).map(AzureSasCredential::new);
    }

    /** The SDK takes a port and an emulator only from a connection string with a key, so a credential replaces this one's. */
    String forSdk() {
        return "Endpoint=sb://%s%s;SharedAccessKeyName=%s;SharedAccessKey=%s;UseDevelopmentEmulator=%s"
                .formatted(
                        host,
                        port,
                        parts.getOrDefault(KEY_NAME, "unused"),
                        parts.getOrDefault(KEY, "unused"),
                        isEmulator());
    }

    @Override
    public String toString() {
        return host + port;
    }

    private static ConfigurationException wrong(String advice) {
        return ServiceBusSettings.wrong(ServiceBusSettings.CONNECTION_STRING, advice);
    }
}
