package io.tidings.servers;

import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.handlers.Beans.News;
import io.tidings.servers.app.handlers.Beans.Question;
import io.tidings.servers.app.handlers.Beans.Task;
import io.tidings.servers.app.handlers.Beans.Trouble;
import jakarta.inject.Inject;
import java.sql.SQLException;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What holds for a war with no persistence unit in every container. These tests run inside the container. */
@ExtendWith(ArquillianExtension.class)
abstract class HandlerChecks {
    @Inject
    IQueue queue;

    @Inject
    IPubSub pubSub;

    @Inject
    IDeadLetterStore deadLetters;

    @Inject
    Effects effects;

    @Test
    void anEnqueuedMessageReachesItsHandler() {
        queue.enqueue(new Task("sweep"));

        eventually().untilAsserted(() -> assertThat(effects.of("task")).containsExactly("sweep"));
    }

    @Test
    void anEventReachesDependentRequestScopedAndInheritedHandlers() {
        pubSub.publish(new News("headline"));

        eventually().untilAsserted(() -> {
            assertThat(effects.of("headline")).containsExactlyInAnyOrder("dependent", "request-scoped", "inherited");
            assertThat(effects.of("destroyed")).containsExactly("dependent");
        });
    }

    @Test
    void aRequestGetsWhatTheHandlerReturns() {
        assertThat(queue.request(new Question(41), Question.class)).isEqualTo(new Question(42));
    }

    @Test
    void eachAttemptHasAFreshRequestScope() {
        queue.enqueue(new Trouble("passing", 1));

        eventually()
                .untilAsserted(() ->
                        assertThat(effects.of("passing")).containsExactly("attempt 1, use 1", "attempt 2, use 1"));
    }

    @Test
    void aMessageThatKeepsFailingIsParkedWithItsCause() throws SQLException {
        String id = queue.enqueue(new Trouble("lasting", 99));

        DeadLetter letter = eventually()
                .until(() -> deadLetters.list(DeadLetterQuery.all()), letters -> !letters.isEmpty())
                .get(0);
        assertThat(letter.messageId()).isEqualTo(id);
        assertThat(letter.stackTrace()).contains("Not this time");
        assertThat(effects.of("lasting")).hasSize(3);
    }
}
