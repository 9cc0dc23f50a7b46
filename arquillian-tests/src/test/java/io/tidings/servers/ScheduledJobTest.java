package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.jobs.Sweep;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ArquillianExtension.class)
class ScheduledJobTest {
    @Deployment(testable = false)
    static WebArchive war() {
        return Wars.onSql("sweeper").addClass(Sweep.class);
    }

    @Test
    void anEnterpriseBeanRunsOnceForEachTickAndItsFailedAttemptsLeaveNothing() {
        eventually().until(() -> effects("sweep").size() >= 2);

        assertThat(effects("sweep")).doesNotHaveDuplicates().allMatch(run -> run.endsWith("attempt 2"));
    }
}
