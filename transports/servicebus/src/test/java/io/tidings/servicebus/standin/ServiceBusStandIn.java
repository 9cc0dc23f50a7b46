package io.tidings.servicebus.standin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;

/**
 * A Service Bus namespace of the Standard tier on loopback, which the real SDK talks to over AMQP and HTTP. It follows
 * Microsoft's documentation, and where that is silent takes the reading that is harder on a client. It keeps its
 * entities in memory, also while it is stopped.
 */
public final class ServiceBusStandIn implements AutoCloseable {
    /** What a {@code TokenCredential} must present. It grants every right. */
    public static final String BEARER_TOKEN = "stand-in-bearer-token";

    private static ServiceBusStandIn shared;

    private final Namespace namespace = new Namespace();
    private AmqpServer amqp;
    private ManagementApi management;
    private int port;
    private int managementPort;

    private ServiceBusStandIn() {}

    /** Starts an empty namespace on free ports. */
    public static ServiceBusStandIn start() {
        ServiceBusStandIn standIn = new ServiceBusStandIn();
        standIn.restart();
        return standIn;
    }

    /** One namespace for all tests in this JVM, which none may stop. */
    public static synchronized ServiceBusStandIn shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** The settings, with their full names, that point Tidings here with every right. */
    public Map<String, String> settings() {
        return Map.of(
                "tidings.transport",
                "servicebus",
                "tidings.servicebus.connection-string",
                connectionString(),
                "tidings.servicebus.management-endpoint",
                "http://127.0.0.1:" + managementPort);
    }

    public String connectionString() {
        return connectionString(Access.MANAGE_POLICY);
    }

    /** Has a key that may send and listen, and not manage. */
    public String restrictedConnectionString() {
        return connectionString(Access.SEND_LISTEN_POLICY);
    }

    /** Has no key, for use with {@link #BEARER_TOKEN}. */
    public String keylessConnectionString() {
        return "Endpoint=sb://127.0.0.1:" + port + ";UseDevelopmentEmulator=true";
    }

    /** A shared access signature with every right, good for an hour. */
    public String signature() {
        return Access.signature(Access.MANAGE_POLICY, Instant.now().plusSeconds(3_600));
    }

    public int port() {
        return port;
    }

    public int managementPort() {
        return managementPort;
    }

    /** Refuses transfers as a throttled namespace does, after letting some pass. */
    public void throttle(int passing, int refused) {
        namespace.throttle(passing, refused);
    }

    /** Lets every lock run out now. */
    public void expireLocks() {
        namespace.expireLocks();
    }

    /** Drops all connections and stops listening. */
    public synchronized void stop() {
        if (amqp != null) {
            management.close();
            amqp.close();
            amqp = null;
        }
    }

    /** Listens again on the same ports. */
    public synchronized void restart() {
        stop();
        try {
            amqp = new AmqpServer(namespace, port);
            management = new ManagementApi(namespace, managementPort);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        port = amqp.port();
        managementPort = management.port();
    }

    @Override
    public void close() {
        stop();
    }

    private String connectionString(String policy) {
        return keylessConnectionString() + ";SharedAccessKeyName=" + policy + ";SharedAccessKey=" + Access.key(policy);
    }
}
