package io.tidings.rabbitmq;

import static io.tidings.rabbitmq.Clients.await;
import static io.tidings.rabbitmq.Clients.message;
import static io.tidings.rabbitmq.Clients.newQueue;
import static io.tidings.rabbitmq.Clients.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.SendOptions;
import io.tidings.TransportUnavailableException;
import io.tidings.conformance.Recording;
import io.tidings.core.Messaging;
import io.tidings.rabbitmq.Clients.Order;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Loopback;
import io.tidings.testing.services.RabbitMq;
import io.tidings.testing.services.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The broker's certificate is for {@code localhost} alone, and its TLS port demands the client's. */
@Timeout(300)
class SecurityTest {
    private static final String STORE_PASSWORD = "store-secret";
    private static final Path FILES = Scratch.folder("tls");
    private static final int TLS_PORT = Loopback.freePort();
    private static final String SHOW_CERTIFICATE = "rabbitmq.tls.key-store=" + FILES.resolve("client.p12");
    private static final String UNLOCK_CERTIFICATE = "rabbitmq.tls.key-store-password=" + STORE_PASSWORD;
    private static RabbitMq broker;

    @RegisterExtension
    final Clients clients = new Clients();

    private final Address.Queue queue = newQueue();

    @BeforeAll
    static void start() throws Exception {
        generateKey("server", "-ext", "BasicConstraints=ca:true");
        Files.copy(FILES.resolve("server.p12"), FILES.resolve("client.p12"));
        generateKey("client", "-signer", "server");
        broker = RabbitMq.start(
                "listeners.ssl.1 = " + Loopback.HOST + ":" + TLS_PORT,
                "ssl_options.certfile = " + FILES.resolve("server.pem"),
                "ssl_options.keyfile = " + FILES.resolve("server.key"),
                "ssl_options.cacertfile = " + FILES.resolve("server.pem"),
                "ssl_options.verify = verify_peer",
                "ssl_options.fail_if_no_peer_cert = true");
        broker.control("add_user", "worker", "worker-secret");
        broker.control("set_permissions", "worker", "^$", ".*", ".*");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"server.pem", "server.p12"})
    void aTrustedCertificateForTheRightHostCarriesMessages(String trustStore) {
        RabbitMqTransport transport = clients.transport(
                tls("localhost"),
                trust(trustStore),
                "rabbitmq.tls.trust-store-password=" + STORE_PASSWORD,
                SHOW_CERTIFICATE,
                UNLOCK_CERTIFICATE);
        transport.ensure(List.of(DestinationDeclaration.of(queue)));

        transport.send(queue, List.of(message("sealed")));

        next(transport.openReceiver(DestinationDeclaration.of(queue)), "sealed");
    }

    @Test
    void anUntrustedCertificateIsRefused() {
        assertRefused(() -> clients.transport(tls("localhost")), "certification path");
        assertRefused(
                () -> clients.transport(tls("localhost"), trust("client.pem"), SHOW_CERTIFICATE, UNLOCK_CERTIFICATE),
                "certification path");
    }

    @Test
    void aTrustedCertificateForAnotherHostIsRefused() {
        assertRefused(
                () -> clients.transport(tls(Loopback.HOST), trust("server.pem"), SHOW_CERTIFICATE, UNLOCK_CERTIFICATE),
                "subject alternative names");
    }

    @Test
    void aClientWithNoCertificateIsRefused() {
        assertThatThrownBy(() -> clients.transport(tls("localhost"), trust("server.pem")))
                .isInstanceOf(TransportUnavailableException.class);
    }

    @Test
    void wrongPasswordsAreReportedAndNotQuoted() {
        assertThatThrownBy(() -> clients.transport(broker.uri(), "rabbitmq.password=wrong-secret"))
                .isInstanceOf(TransportUnavailableException.class)
                .hasMessageContaining("Login was refused")
                .satisfies(SecurityTest::holdsNoSecret);
        assertThatThrownBy(() -> clients.transport(
                        tls("localhost"), SHOW_CERTIFICATE, "rabbitmq.tls.key-store-password=wrong-secret"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("tidings.rabbitmq.tls.key-store-password")
                .satisfies(SecurityTest::holdsNoSecret);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ensure", "validate", "none"})
    void aUserWhoMayNotConfigureRetriesParksAndReplaysOnWhatWasMadeBeforehand(String topology) {
        Address.Subscription subscription = new Address.Topic(queue.name()).subscription("test");
        clients.transport(broker.uri())
                .ensure(List.of(
                        DestinationDeclaration.of(queue).withOrdered(true), DestinationDeclaration.of(subscription)));
        Messaging node = worker("topology=" + topology, "retry.max-attempts=2");
        Recording<Order> consumer = Recording.failing();
        Recording<Order> subscriber = Recording.failing();
        node.queue().startConsumer(Order.class, consumer);
        node.pubSub().subscribe(Order.class, subscriber);

        node.queue().enqueue(new Order("1"));
        node.pubSub().publish(new Order("2"), SendOptions.defaults().withDelay(Duration.ofMillis(100)));
        await().until(() -> node.deadLetters().count(DeadLetterQuery.all()) == 2);
        assertThat(node.deadLetters().replay(node.deadLetters().list(DeadLetterQuery.all())))
                .isEqualTo(2);

        await().untilAsserted(() -> {
            assertThat(consumer.attempts()).containsExactly(1, 2, 1, 2);
            assertThat(subscriber.attempts()).containsExactly(1, 2, 1, 2);
        });
    }

    @Test
    void aUserWhoMayNotConfigureIsToldWhichQueueCouldNotBeMade() {
        assertThatThrownBy(() -> worker().queue().enqueue(new Order("1")))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(queue.name(), "permission");
    }

    private Messaging worker(String... settings) {
        Stream<String> login = Stream.of("rabbitmq.username=worker", "rabbitmq.password=worker-secret");
        return clients.node(
                broker.uri(), queue, Stream.concat(login, Stream.of(settings)).toArray(String[]::new));
    }

    private static void assertRefused(Runnable connect, String reason) {
        assertThatThrownBy(connect::run)
                .isInstanceOf(TransportUnavailableException.class)
                .hasCauseInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining(reason)
                .satisfies(SecurityTest::holdsNoSecret);
    }

    private static void holdsNoSecret(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String password = URI.create(broker.uri()).getUserInfo().split(":", -1)[1];
        assertThat(trace.toString()).doesNotContain(password, "-secret");
    }

    private static String tls(String host) {
        return broker.uri(TLS_PORT).replace("amqp:", "amqps:").replace(Loopback.HOST, host);
    }

    private static String trust(String file) {
        return "rabbitmq.tls.trust-store=" + FILES.resolve(file);
    }

    /** Writes the key and its certificate as PEM files, and leaves it alone in its store. */
    private static void generateKey(String name, String... options) throws Exception {
        Path store = FILES.resolve(name + ".p12");
        char[] password = STORE_PASSWORD.toCharArray();
        ProcessBuilder keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", store.toString());
        String common = "-genkeypair -keyalg EC -alias %s -dname CN=%s -ext SAN=dns:localhost -storepass %s"
                .formatted(name, name, STORE_PASSWORD);
        keytool.command().addAll(List.of(common.split(" ")));
        keytool.command().addAll(List.of(options));
        ChildProcess.run(keytool, Clients.PATIENCE);
        KeyStore keys = KeyStore.getInstance(store.toFile(), password);
        writePem(name + ".pem", "CERTIFICATE", keys.getCertificate(name).getEncoded());
        writePem(name + ".key", "PRIVATE KEY", keys.getKey(name, password).getEncoded());
        for (String alias : Collections.list(keys.aliases())) {
            if (!alias.equals(name)) {
                keys.deleteEntry(alias);
            }
        }
        try (OutputStream out = Files.newOutputStream(store)) {
            keys.store(out, password);
        }
    }

    private static void writePem(String file, String kind, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder().encodeToString(content);
        Files.writeString(
                FILES.resolve(file), "-----BEGIN " + kind + "-----\n" + text + "\n-----END " + kind + "-----\n");
    }
}
