package io.tidings.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.observed.Kitchen;
import io.tidings.test.MessagingHarness;
import io.tidings.test.WithTidings;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import java.time.Duration;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ArquillianExtension.class)
@WithTidings(settings = "tidings.retry.initial-delay=5m")
class HarnessTest {
    @Inject
    MessagingHarness harness;

    @Inject
    Kitchen kitchen;

    @Inject
    UserTransaction transaction;

    @Deployment
    static WebArchive war() {
        return ShrinkWrap.create(WebArchive.class, "harness.war")
                .addClass(Kitchen.class)
                .addAsLibraries(Wars.testLibraries());
    }

    @Test
    void aWarWithoutTidingsGetsItAndAHarnessThatSeesCommitsAndMovesTime() throws Exception {
        harness.setTimeout(Duration.ofMinutes(1));
        transaction.begin();
        kitchen.order("cancelled");
        transaction.rollback();
        transaction.begin();
        kitchen.order("soup");
        transaction.commit();

        harness.advance(Duration.ofMinutes(5));

        assertThat(harness.sent(Kitchen.Order.class)).containsExactly(new Kitchen.Order("soup"));
        assertThat(harness.handled(Kitchen.Meal.class)).containsExactly(new Kitchen.Meal("soup"));
    }
}
