package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.handlers.ReactiveChannel;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Payara Micro has no Reactive Messaging. */
@Tag("not-in-payara-micro")
@ExtendWith(ArquillianExtension.class)
class ReactiveMessagingTest {
    @Deployment(testable = false)
    static WebArchive war() {
        return Wars.onSql("reactive").addClass(ReactiveChannel.class);
    }

    @Test
    void bothKindsOfIncomingWorkInOneBean() throws Exception {
        new Application("reactive").call(ReactiveChannel.class, "emit", "hello");

        eventually().untilAsserted(() -> assertThat(effects("relayed")).containsExactly("hello"));
    }
}
