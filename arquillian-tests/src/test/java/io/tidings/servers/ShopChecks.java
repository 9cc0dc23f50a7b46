package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.servers.app.shop.BackOffice;
import io.tidings.servers.app.shop.Billing;
import io.tidings.servers.app.shop.Checkout;
import io.tidings.servers.container.Databases;
import java.util.ArrayList;
import java.util.List;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What holds on every transport for one war with its own persistence unit. Only jars and settings differ. */
@ExtendWith(ArquillianExtension.class)
abstract class ShopChecks {
    final Application shop = new Application("shop");

    static WebArchive shop(String name, List<String> settings) {
        List<String> all = new ArrayList<>(List.of("tidings.service=shop"));
        all.addAll(settings);
        return Wars.onSql(name, all.toArray(String[]::new))
                .addPackage(Checkout.class.getPackage())
                .addAsResource("shop-persistence.xml", "META-INF/persistence.xml");
    }

    @Test
    void aRowItsMessagesAndAJobCommitTogetherOrNotAtAll() throws Exception {
        assertThatThrownBy(() -> shop.call(Checkout.class, "submitAndPackThenThrow", "declined"))
                .hasMessageContaining("The card was declined");
        shop.call(Checkout.class, "submitAndPack", "accepted");

        awaitOneInvoice("accepted");
        awaitPackedWithReceipt("accepted");
        assertThat(effects("packed")).doesNotContain("declined");
        assertThat(effects("receipt")).doesNotContain("declined");
        assertThat(effects("phantom")).isEmpty();
        assertThat(Databases.SHOP.column("select id from purchase")).doesNotContain("declined");
    }

    @Test
    void theSameCallsWorkWithNoTransaction() throws Exception {
        shop.call(Checkout.class, "pack", "loose");

        awaitPackedWithReceipt("loose");
    }

    @Test
    void aHandlerThatAlwaysThrowsLeavesOnlyADeadLetter() throws Exception {
        String id = shop.call(Checkout.class, "submit", Billing.UNBILLABLE);

        eventually()
                .untilAsserted(
                        () -> assertThat(shop.call(BackOffice.class, "parked")).contains(id + " max-attempts"));
        shop.call(Checkout.class, "submit", "later");
        awaitOneInvoice("later");
        assertThat(Databases.SHOP.column("select purchase from invoice")).doesNotContain(Billing.UNBILLABLE);
        assertThat(effects("booked")).doesNotContain(Billing.UNBILLABLE);
    }

    private static void awaitPackedWithReceipt(String purchase) {
        eventually().untilAsserted(() -> {
            assertThat(effects("packed")).containsOnlyOnce(purchase);
            assertThat(effects("receipt")).containsOnlyOnce(purchase);
        });
    }

    /** Waits until the purchase is booked and nothing is under way, and checks that it had each effect once. */
    void awaitOneInvoice(String purchase) {
        eventually().until(() -> effects("booked").contains(purchase));
        eventually().until(() -> Boolean.parseBoolean(shop.call(BackOffice.class, "idle")));
        assertThat(Databases.SHOP.column("select purchase from invoice")).containsOnlyOnce(purchase);
        assertThat(effects("booked")).containsOnlyOnce(purchase);
    }
}
