package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.servers.app.shop.Billing;
import io.tidings.servers.app.shop.Checkout;
import io.tidings.servers.container.Databases;
import io.tidings.servers.container.Server;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What also holds on the transports that outlive the server. */
abstract class DurableShopChecks extends ShopChecks {
    /** A second node of the shop. */
    abstract WebArchive replica();

    /** Makes the transport deliver a purchase's event again, under the same id. */
    abstract void deliverAgain(String messageId, String purchase) throws Exception;

    @Test
    @Tag("two-servers")
    void aCrashRightAfterCommitsNeitherLosesNorRepeats() throws Exception {
        shop.call(Checkout.class, "submit", Billing.UNACKNOWLEDGED);
        eventually()
                .until(() ->
                        Databases.SHOP.column("select purchase from invoice").contains(Billing.UNACKNOWLEDGED));
        assertThatThrownBy(() -> shop.call(Checkout.class, "submitThenHalt", "last"))
                .isInstanceOf(IOException.class);

        Server.current().restartAfterCrash();

        awaitOneInvoice("last");
        awaitOneInvoice(Billing.UNACKNOWLEDGED);
        assertThat(effects("phantom")).isEmpty();
    }

    @Test
    @Tag("two-servers")
    void oneMessageInTwoHandlersAtOnceHasOneEffect() throws Exception {
        WebArchive replica = replica();
        Server.current().deploy(replica);
        try {
            try (Connection blocker = Databases.SHOP.connect();
                    Statement statement = blocker.createStatement()) {
                blocker.setAutoCommit(false);
                statement.execute("lock table invoice");
                String id = new Application("replica").call(Checkout.class, "submit", "contested");
                eventually().until(() -> blockedTransactions() == 1);
                eventually().pollInterval(Duration.ofMillis(500)).until(() -> {
                    deliverAgain(id, "contested");
                    return blockedTransactions() >= 2;
                });
            }
            awaitOneInvoice("contested");
        } finally {
            Server.current().undeploy(replica);
        }
    }

    static String submitted(String purchase) {
        return "{\"purchase\":\"" + purchase + "\"}";
    }

    private static long blockedTransactions() {
        return Databases.SHOP.number(
                "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'");
    }
}
