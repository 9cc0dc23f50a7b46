package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.servers.app.redeploy.Remains;
import io.tidings.servers.app.startup.Clerk;
import io.tidings.servers.app.startup.LateFailure;
import io.tidings.servers.app.startup.Mail;
import io.tidings.servers.app.startup.Muddled;
import io.tidings.servers.app.startup.Postman;
import io.tidings.servers.app.startup.SlowStart;
import io.tidings.servers.container.Databases;
import io.tidings.servers.container.Server;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ArquillianExtension.class)
class StartupTest {
    private final Server server = Server.current();

    @Deployment(testable = false)
    static WebArchive observer() {
        return Wars.plain("observer").addClass(Remains.class);
    }

    @Test
    @Tag("two-servers")
    void waitingMessagesAreLeftAloneUntilAnApplicationHasFullyStarted() throws Exception {
        WebArchive postman = war("postman", Postman.class);
        server.deploy(postman);
        server.undeploy(postman);

        WebArchive slow = war("slow", Clerk.class, SlowStart.class);
        server.deploy(slow);
        try {
            List<String> seen = eventually().until(() -> effects("startup"), all -> all.size() >= 102);
            assertThat(seen).first().isEqualTo("warm");
            assertThat(seen).containsOnlyOnce("event on attempt 1");
            assertThat(seen).filteredOn("letter on attempt 1"::equals).hasSize(100);
        } finally {
            server.undeploy(slow);
        }
    }

    @Test
    void aDeploymentThatSendsAndThenFailsConsumesNothingAndLeavesNoThread() {
        assertThatThrownBy(() -> server.deploy(war("failing", Postman.class, Clerk.class, LateFailure.class)))
                .hasMessageContaining("The licence has run out");

        eventually()
                .untilAsserted(() -> assertThat(new Application("observer").call(Remains.class, "threads"))
                        .isEqualTo("[]"));
        assertThat(effects("startup")).isEmpty();
        assertThat(Databases.SHOP.column("select deliveries from tidings_message"))
                .isNotEmpty()
                .containsOnly("0");
    }

    @Test
    void aMistakenHandlerFailsTheDeploymentByName() {
        assertThatThrownBy(() -> server.deploy(war("muddled", Muddled.class))).hasMessageContaining("readTwo");
    }

    @AfterEach
    void forgetTheMail() {
        Databases.reset();
    }

    private static WebArchive war(String name, Class<?>... beans) {
        return Wars.onSql(name).addClass(Mail.class).addClasses(beans);
    }
}
