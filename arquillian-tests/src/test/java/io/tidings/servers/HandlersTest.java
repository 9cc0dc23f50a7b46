package io.tidings.servers;

import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.handlers.Archivist;
import io.tidings.servers.app.handlers.Auditor;
import io.tidings.servers.app.handlers.Beans;
import io.tidings.servers.app.handlers.Surroundings;
import io.tidings.servers.app.handlers.Surroundings.Probe;
import io.tidings.servers.app.handlers.Teller;
import io.tidings.servers.app.handlers.Teller.Transfer;
import io.tidings.servers.container.Server;
import java.sql.SQLException;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.container.test.api.RunAsClient;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

class HandlersTest extends HandlerChecks {
    @Deployment
    static WebArchive war() {
        return Wars.onSql("handlers", "tidings.executor=" + Surroundings.EXECUTOR)
                .addClasses(
                        Beans.class,
                        Teller.class,
                        Auditor.class,
                        Archivist.class,
                        Surroundings.class,
                        HandlerChecks.class,
                        Patience.class)
                .addAsWebInfResource(new StringAsset(Archivist.DESCRIPTOR), "ejb-jar.xml")
                .addAsLibraries(Wars.testLibraries());
    }

    @Test
    void aFailedAttemptOfAnEnterpriseBeanLeavesNeitherRowsNorMessages() throws SQLException {
        queue.enqueue(new Transfer("rent"));

        eventually().untilAsserted(() -> assertThat(effects.of("audit")).containsExactly("attempt 2"));
        assertThat(effects.of("transfer")).containsExactly("attempt 2");
    }

    @Test
    void handlersRunOnTheNamedExecutorWithTheApplicationsNames() throws SQLException {
        queue.enqueue(new Probe("where"));

        eventually()
                .untilAsserted(() -> assertThat(effects.of("callers"))
                        .singleElement()
                        .asString()
                        .containsPattern("ManagedFutureTask|PolicyTaskFutureImpl"));
        assertThat(effects.of("application")).containsExactly("handlers");
    }

    @Test
    @RunAsClient
    void theLogShowsEachHandlerWithItsGuarantee() {
        assertThat(Server.current().log())
                .containsPattern("Teller.transfer.*exactly once")
                .containsPattern("Archivist.file.*handlers.archivist.*at least once")
                .containsPattern("InheritingReader.read.*handlers.inheriting-reader.*at least once");
    }
}
