package io.tidings.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Whom to trust, and which certificate to show. Files are read at each connect, so renewed ones are picked up. */
final class Tls {
    private static final String TRUST_STORE = "rabbitmq.tls.trust-store";
    private static final String KEY_STORE = "rabbitmq.tls.key-store";

    private final Settings settings;

    Tls(Settings settings, boolean secure) {
        this.settings = settings;
        if (!secure && hasStores()) {
            throw new ConfigurationException("tidings.rabbitmq.tls names a store, but tidings.rabbitmq.uri asks for a"
                    + " connection without TLS. Start the URI with amqps://.");
        }
    }

    SSLContext context() {
        try {
            if (!hasStores()) {
                return SSLContext.getDefault();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    read(KEY_STORE, this::keys).orElse(null),
                    read(TRUST_STORE, this::trust).orElse(null),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new ConfigurationException("This JVM cannot set up TLS for RabbitMQ: " + e.getMessage(), e);
        }
    }

    private boolean hasStores() {
        return settings.text(TRUST_STORE).or(() -> settings.text(KEY_STORE)).isPresent();
    }

    private KeyManager[] keys(Path file) throws GeneralSecurityException, IOException {
        char[] password = settings.text(KEY_STORE + "-password").orElse("").toCharArray();
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(KeyStore.getInstance(file.toFile(), password), password);
        return factory.getKeyManagers();
    }

    private TrustManager[] trust(Path file) throws GeneralSecurityException, IOException {
        char[] password = settings.text(TRUST_STORE + "-password")
                .map(String::toCharArray)
                .orElse(null);
        boolean pem = new String(Files.readAllBytes(file), UTF_8).contains("-----BEGIN CERTIFICATE-----");
        KeyStore store = pem ? certificates(file) : KeyStore.getInstance(file.toFile(), password);
        if (store.size() == 0) {
            throw new GeneralSecurityException("it shows no certificate");
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyStore certificates(Path pem) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (InputStream in = Files.newInputStream(pem)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("trusted-" + store.size(), certificate);
            }
        }
        return store;
    }

    private <T> Optional<T> read(String key, StoreReader<T> reader) {
        return settings.text(key).map(file -> {
            try {
                return reader.read(Path.of(file));
            } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
                throw new ConfigurationException(
                        "tidings.%s is '%s', which cannot be used (%s). Check the file and tidings.%s-password."
                                .formatted(key, file, e, key),
                        e);
            }
        });
    }

    private interface StoreReader<T> {
        T read(Path file) throws GeneralSecurityException, IOException;
    }
}
