package io.tidings.testing.services;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Forwards one loopback port to another, and fails on demand as a network does. */
public final class TcpProxy implements AutoCloseable {
    private enum State {
        FORWARDING,
        REFUSING,
        SILENT
    }

    private final ServerSocket listener;
    private final int target;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    // Guarded by this, so that no connection slips in between a change of state and its effect on the links.
    private State state = State.FORWARDING;

    private TcpProxy(ServerSocket listener, int target) {
        this.listener = listener;
        this.target = target;
    }

    /** Starts forwarding from a free port to this loopback port. */
    public static TcpProxy to(int port) {
        try {
            TcpProxy proxy = new TcpProxy(Loopback.listen(Loopback.freePort()), port);
            inBackground(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How many clients are connected. */
    public int connections() {
        return links.size();
    }

    /** Closes the open connections; clients may connect again at once. */
    public synchronized void cut() {
        links.forEach(Link::close);
    }

    /** Closes the open connections, and every new one until {@link #restore()}. */
    public synchronized void refuse() {
        state = State.REFUSING;
        cut();
    }

    /** Swallows all traffic and tells neither end: on open connections for good, on new ones until restored. */
    public synchronized void blackHole() {
        state = State.SILENT;
        links.forEach(link -> link.silent = true);
    }

    /** Forwards new connections again. Those that lost bytes stay silent until they are {@link #cut()}. */
    public synchronized void restore() {
        state = State.FORWARDING;
    }

    @Override
    public void close() {
        closeQuietly(listener);
        refuse();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                admit(listener.accept());
            } catch (IOException e) {
                // The listener was closed, which ends the loop, or one client was turned away.
            }
        }
    }

    private synchronized void admit(Socket client) throws IOException {
        if (state == State.REFUSING) {
            client.close();
            return;
        }
        Link link;
        try {
            link = new Link(client, Loopback.connect(target));
        } catch (IOException targetDown) {
            client.close();
            return;
        }
        link.silent = state == State.SILENT;
        links.add(link);
        inBackground(() -> link.pump(link.client, link.server));
        inBackground(() -> link.pump(link.server, link.client));
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "tcp-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // It is unusable either way.
        }
    }

    private final class Link {
        final Socket client;
        final Socket server;
        volatile boolean silent;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void pump(Socket from, Socket to) {
            byte[] buffer = new byte[32 * 1024];
            try {
                to.setTcpNoDelay(true);
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    if (!silent) {
                        to.getOutputStream().write(buffer, 0, count);
                    }
                }
            } catch (IOException e) {
                // A reset ends the link as an orderly close does.
            }
            if (!silent) {
                close();
            }
        }

        void close() {
            closeQuietly(client);
            closeQuietly(server);
            links.remove(this);
        }
    }
}
