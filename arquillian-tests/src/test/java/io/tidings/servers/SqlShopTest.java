package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.redeploy.Remains;
import io.tidings.servers.app.shop.Checkout;
import io.tidings.servers.app.shop.Rush;
import io.tidings.servers.container.Databases;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SqlShopTest extends DurableShopChecks {
    // The shop waits this long for the messages that it held when it crashed.
    private static final String SHORT_LEASE = "tidings.sql.lock-duration=5s";

    @Deployment(testable = false)
    static WebArchive war() {
        return shop("shop", List.of(SHORT_LEASE)).addClass(Remains.class);
    }

    @Override
    WebArchive replica() {
        return shop("replica", List.of(SHORT_LEASE));
    }

    @Override
    void deliverAgain(String messageId, String purchase) {
        Databases.SHOP.execute("update tidings_message set visible_at = tidings_now() where lease is not null");
    }

    @Test
    void anIdleApplicationKeepsOnlyTheConnectionThatListens() throws Exception {
        for (int parcel = 0; parcel < 20; parcel++) {
            shop.call(Checkout.class, "pack", "parcel");
        }
        eventually().until(() -> Collections.frequency(effects("packed"), "parcel") == 20);

        assertThat(shop.call(Remains.class, "cleanConnections", "jdbc/shop", "9"))
                .isEqualTo("9");
    }

    @Test
    @Tag("two-servers")
    void thirtyTwoThreadsOnAPoolOfTenCommitEveryPurchaseWithItsEvent() throws Exception {
        shop.call(Rush.class, "submit", "20000", "32");

        eventually()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> Databases.SHOP.number("select count(*) from tidings_message") == 0);
        assertThat(Databases.SHOP.column("select purchase from invoice where purchase like 'bulk%' order by 1"))
                .hasSize(20_000)
                .isEqualTo(Databases.SHOP.column("select id from purchase where id like 'bulk%' order by 1"));
        assertThat(effects("phantom")).isEmpty();
    }
}
