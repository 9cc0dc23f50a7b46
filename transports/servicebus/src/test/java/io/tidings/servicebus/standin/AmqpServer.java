package io.tidings.servicebus.standin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Set;
import org.apache.qpid.proton.engine.Transport;

/** Moves bytes between sockets and their {@link AmqpConnection}s, on one thread. */
final class AmqpServer implements AutoCloseable {
    private static final Logger LOG = System.getLogger(AmqpServer.class.getName());
    private static final long TICK_MILLIS = 20;

    private final Namespace namespace;
    private final Selector selector = Selector.open();
    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final Thread thread = new Thread(this::run, "service-bus-stand-in");
    private volatile boolean closed;

    AmqpServer(Namespace namespace, int port) throws IOException {
        this.namespace = namespace;
        listener.setOption(StandardSocketOptions.SO_REUSEADDR, true)
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listener.socket().getLocalPort();
    }

    @Override
    public void close() {
        closed = true;
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try (selector;
                listener) {
            while (!closed) {
                selector.select(TICK_MILLIS);
                synchronized (namespace) {
                    accept();
                    serve(selector.selectedKeys(), AmqpServer::read);
                    selector.selectedKeys().clear();
                    namespace.advance();
                    serve(selector.keys(), AmqpServer::write);
                }
            }
            synchronized (namespace) {
                serve(selector.keys(), (key, connection) -> false);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept() throws IOException {
        for (SocketChannel socket = listener.accept(); socket != null; socket = listener.accept()) {
            socket.setOption(StandardSocketOptions.TCP_NODELAY, true)
                    .configureBlocking(false)
                    .register(selector, SelectionKey.OP_READ, new AmqpConnection(namespace));
        }
    }

    private static void serve(Set<SelectionKey> keys, Step step) throws IOException {
        for (SelectionKey key : List.copyOf(keys)) {
            if (key.isValid()
                    && key.attachment() instanceof AmqpConnection connection
                    && !survives(step, key, connection)) {
                connection.drop();
                key.channel().close();
            }
        }
    }

    private static boolean survives(Step step, SelectionKey key, AmqpConnection connection) {
        try {
            return step.perform(key, connection);
        } catch (IOException e) {
            return false;
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "The stand-in drops a connection that it could not serve.", e);
            return false;
        }
    }

    private static boolean read(SelectionKey key, AmqpConnection connection) throws IOException {
        Transport transport = connection.transport;
        if (transport.capacity() < 0 || ((SocketChannel) key.channel()).read(transport.tail()) < 0) {
            return false;
        }
        transport.process();
        connection.process();
        return true;
    }

    private static boolean write(SelectionKey key, AmqpConnection connection) throws IOException {
        Transport transport = connection.transport;
        transport.tick(System.currentTimeMillis()); // heartbeats, without which the SDK gives up an idle connection
        int written = 1;
        while (written > 0 && transport.pending() > 0) {
            written = ((SocketChannel) key.channel()).write(transport.head());
            transport.pop(written);
        }
        key.interestOps(SelectionKey.OP_READ | (transport.pending() > 0 ? SelectionKey.OP_WRITE : 0));
        return transport.pending() >= 0;
    }

    private interface Step {
        /** Returns false when the connection has ended. */
        boolean perform(SelectionKey key, AmqpConnection connection) throws IOException;
    }
}
