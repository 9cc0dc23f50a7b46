package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** The channel reaches into the driver, so this fails when a new driver makes that useless. */
class NotificationChannelTest extends OnPostgres {
    private static final AtomicInteger PEEKS = new AtomicInteger();

    @Test
    void everyNotificationArrivesWithoutAPeekAndTheDriverPeeksAgainAfterwards() throws Exception {
        String url = database.url() + (database.url().contains("?") ? "&" : "?") + "socketFactory="
                + Watched.class.getName();
        Connection connection = closing(DriverManager.getConnection(url, database.user(), database.password()));
        List<String> heard = new ArrayList<>();
        try (NotificationChannel channel = new NotificationChannel(connection)) {
            channel.execute("listen news");
            PEEKS.set(0);
            database.execute("select pg_notify('news', n::text) from generate_series(1, 2000) n");
            patiently().until(() -> heard.addAll(channel.read(250)) && heard.size() >= 2_000);
        }
        assertThat(heard)
                .isEqualTo(IntStream.rangeClosed(1, 2_000)
                        .mapToObj(Integer::toString)
                        .toList());
        assertThat(PEEKS).hasValue(0);

        connection.unwrap(PGConnection.class).getNotifications();
        assertThat(PEEKS).hasPositiveValue();
    }

    /** Counts reads with a timeout of a millisecond. The driver asks only for unconnected sockets. */
    public static final class Watched extends SocketFactory {
        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public synchronized void setSoTimeout(int millis) throws SocketException {
                    PEEKS.addAndGet(millis == 1 ? 1 : 0);
                    super.setSoTimeout(millis);
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
            throw new UnsupportedOperationException();
        }
    }
}
