package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.redeploy.Remains;
import io.tidings.servers.app.redeploy.Tick;
import io.tidings.servers.app.redeploy.TickSink;
import io.tidings.servers.app.redeploy.TickSource;
import io.tidings.servers.app.redeploy.Watched;
import io.tidings.servers.container.Databases;
import io.tidings.servers.container.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("one-server")
@ExtendWith(ArquillianExtension.class)
class RedeployTest {
    private static final int VERSIONS = Integer.getInteger("redeployments", 30);

    private final Server server = Server.current();
    private final Application observer = new Application("observer");

    @Deployment(testable = false)
    static WebArchive observer() {
        return Wars.plain("observer").addClass(Remains.class);
    }

    @Test
    void redeployingUnderTrafficLosesNothingAndLeavesNothingBehind() throws Exception {
        redeployControl();
        long keptByTheServer = classLoaders();

        WebArchive source = Wars.onSql("source").addClasses(Tick.class, TickSource.class);
        server.deploy(source);
        List<String> sent = new CopyOnWriteArrayList<>();
        AtomicBoolean ticking = new AtomicBoolean(true);
        ExecutorService background = Executors.newSingleThreadExecutor();
        Future<?> traffic = background.submit(() -> {
            while (ticking.get()) {
                new Application("source").call(TickSource.class, "tick", "" + sent.size());
                sent.add("" + sent.size());
                Thread.sleep(50);
            }
            return null;
        });
        try {
            for (int version = 1; version <= VERSIONS; version++) {
                WebArchive war = deployAndAwaitConsumption(version);
                if (version == VERSIONS) {
                    assertThat(classLoaders()).as("with one version running").isPositive();
                    ticking.set(false);
                    traffic.get();
                    eventually().untilAsserted(() -> assertThat(effects("tick")).containsAll(sent));
                }
                server.undeploy(war);
                Databases.SHOP.execute(
                        "insert into effect (kind, subject) values ('version', " + (version + 0.5) + ")");
            }
        } finally {
            background.shutdownNow();
            server.undeploy(source);
        }

        assertThat(effects("version").stream().map(Double::valueOf).toList())
                .as("each version's work, and n.5 for its undeployment")
                .isSorted();
        assertThat(observer.call(Remains.class, "threads")).isEqualTo("[]");
        assertThat(observer.call(Remains.class, "cleanConnections", "jdbc/unreliable", "10"))
                .isEqualTo("10");
        redeployControl();
        eventually()
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(classLoaders()).isLessThanOrEqualTo(keptByTheServer));
    }

    private long classLoaders() throws Exception {
        return Long.parseLong(observer.call(Remains.class, "classLoaders"));
    }

    /** Servers keep the application that used them last, with or without the library. */
    private void redeployControl() throws Exception {
        for (int version = 0; version < 2; version++) {
            WebArchive control = Wars.plain("ticker").addClasses(Remains.class, Watched.class);
            server.deploy(control);
            server.undeploy(control);
        }
    }

    private WebArchive deployAndAwaitConsumption(int version) throws DeploymentException {
        WebArchive war = Wars.onSql("ticker", "tidings.sql.datasource=jdbc/unreliable", "ticker.version=" + version)
                .addClasses(Tick.class, TickSink.class, Remains.class, Watched.class);
        if (version == VERSIONS / 2) {
            Databases.NETWORK.refuse();
        }
        server.deploy(war);
        Databases.NETWORK.restore();
        eventually().until(() -> effects("version").contains("" + version));
        return war;
    }
}
