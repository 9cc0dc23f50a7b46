package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.TransportUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reaches the stand-in as Azure is reached, through TLS, with a certificate for {@code localhost}. */
class TlsTest extends OnStandIn {
    private static SSLContext tls;

    private final ExecutorService pumps = Executors.newCachedThreadPool();

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=dns:localhost",
                        "-storepass",
                        "changeit",
                        "-keystore",
                        file.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "changeit".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "changeit".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    }

    @AfterEach
    void stopPumps() {
        pumps.shutdown();
    }

    @Test
    void aTrustedCertificateCarriesMessagingAndManagement() throws Exception {
        trustCertificate();
        ServiceBusTransport transport = transportTo("localhost");

        transport.ensure(List.of(QUEUE));
        send(transport, ORDERS, message("m"));

        assertThat(next(transport.openReceiver(QUEUE)).envelope().id()).isEqualTo("m");
    }

    @Test
    void anUntrustedCertificateIsRefused() throws Exception {
        assertRefused(transportTo("localhost"));
    }

    @Test
    void aCertificateForAnotherHostIsRefused() throws Exception {
        trustCertificate();

        assertRefused(transportTo("127.0.0.1"));
    }

    private void assertRefused(ServiceBusTransport transport) {
        assertThatThrownBy(() -> transport.ensure(List.of(QUEUE))).isInstanceOf(TransportUnavailableException.class);
        assertThat(operator().getQueueExists("orders")).isFalse();
    }

    private void trustCertificate() throws NoSuchAlgorithmException {
        SSLContext context = SSLContext.getDefault();
        SSLSocketFactory factory = HttpsURLConnection.getDefaultSSLSocketFactory();
        SSLContext.setDefault(tls);
        HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
        closing((AutoCloseable) () -> {
            SSLContext.setDefault(context);
            HttpsURLConnection.setDefaultSSLSocketFactory(factory);
        });
    }

    private ServiceBusTransport transportTo(String host) throws IOException {
        String connectionString = namespace
                .connectionString()
                .replace("127.0.0.1:" + namespace.port(), host + ":" + terminateTls(namespace.port()))
                .replace(";UseDevelopmentEmulator=true", "");
        return transport(
                "connect-wait-timeout=5s",
                "servicebus.connection-string=" + connectionString,
                "servicebus.management-endpoint=https://" + host + ":" + terminateTls(namespace.managementPort()));
    }

    private int terminateTls(int plainPort) throws IOException {
        ServerSocket listener =
                closing(tls.getServerSocketFactory().createServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        inBackground(() -> {
            while (true) {
                Socket secure = listener.accept();
                Socket plain = new Socket(InetAddress.getLoopbackAddress(), plainPort);
                inBackground(() -> copy(secure, plain));
                inBackground(() -> copy(plain, secure));
            }
        });
        return listener.getLocalPort();
    }

    /** The work ends, with an exception, when its socket is closed. */
    private void inBackground(Callable<?> work) {
        pumps.execute(new java.util.concurrent.FutureTask<>(work));
    }

    private static long copy(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }
}
