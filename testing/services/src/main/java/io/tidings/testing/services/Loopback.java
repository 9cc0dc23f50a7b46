package io.tidings.testing.services;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on 127.0.0.1. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    private static final Set<Integer> TAKEN = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /**
     * Returns a port that is free and was not returned before. It lies below the range that the kernel gives to
     * outgoing connections, so none of those takes it while its server restarts.
     */
    public static int freePort() {
        IOException refusal = new IOException("No free port on " + HOST);
        for (int attempt = 0; attempt < 100; attempt++) {
            try (ServerSocket probe = listen(ThreadLocalRandom.current().nextInt(12_000, 32_000))) {
                if (TAKEN.add(probe.getLocalPort())) {
                    return probe.getLocalPort();
                }
            } catch (IOException inUse) {
                refusal = inUse;
            }
        }
        throw new UncheckedIOException(refusal);
    }

    /** Whether something accepts connections on the port. */
    public static boolean accepts(int port) {
        try (Socket socket = connect(port)) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    static Socket connect(int port) throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), port);
    }

    static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 200, InetAddress.getLoopbackAddress());
    }
}
