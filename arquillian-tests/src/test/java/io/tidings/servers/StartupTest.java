package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.servers.app.startup.Mail;
import io.tidings.servers.container.Server;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ArquillianExtension.class)
class StartupTest {
    private final Server server = Server.current();

    @Deployment(testable = false)
    static WebArchive sender() {
        return war("sender").addClass(Mail.Sender.class);
    }

    @Test
    @Tag("two-servers")
    void waitingMessagesAreLeftAloneUntilAnApplicationHasFullyStarted() throws Exception {
        WebArchive failing = war("failing").addClasses(Mail.Clerk.class, Mail.LateFailure.class);
        assertThatThrownBy(() -> server.deploy(failing)).hasMessageContaining("The licence has run out");
        assertThat(effects("startup")).isEmpty();

        WebArchive slow = war("slow").addClasses(Mail.Clerk.class, Mail.SlowStart.class);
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
    void aMistakenHandlerFailsTheDeploymentByName() {
        assertThatThrownBy(() -> server.deploy(war("muddled").addClass(Mail.Muddled.class)))
                .hasMessageContaining("readTwo");
    }

    private static WebArchive war(String name) {
        return Wars.onSql(name, "tidings.service=mail").addClasses(Mail.Letter.class, Mail.Opened.class);
    }
}
