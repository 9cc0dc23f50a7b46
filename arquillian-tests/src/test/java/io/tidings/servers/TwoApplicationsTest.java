package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.stock.Stock;
import io.tidings.servers.container.Databases;
import org.jboss.arquillian.container.test.api.Deployer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each war holds tidings-all and no other library. */
@ExtendWith(ArquillianExtension.class)
class TwoApplicationsTest {
    @ArquillianResource
    Deployer deployer;

    @Deployment(name = "north", testable = false)
    static WebArchive north() {
        return war("north");
    }

    @Deployment(name = "south", testable = false, managed = false)
    static WebArchive south() {
        return war("south");
    }

    @Test
    void eachGetsTheOthersEventsAndOutlivesTheOther() throws Exception {
        deployer.deploy("south");
        try {
            eventually()
                    .untilAsserted(() -> assertThat(Databases.SHOP.column("select name from tidings_subscription"))
                            .contains("north.stock", "south.stock"));
            new Application("south").call(Stock.class, "restock", "rope");
            eventually().untilAsserted(() -> assertThat(effects("rope")).containsExactlyInAnyOrder("north", "south"));
        } finally {
            deployer.undeploy("south");
        }

        new Application("north").call(Stock.class, "restock", "tar");

        eventually().untilAsserted(() -> {
            assertThat(effects("tar")).containsExactly("north");
            assertThat(Databases.SHOP.number("select count(*) from tidings_message"))
                    .as("the copy that waits for south")
                    .isEqualTo(1);
        });
    }

    private static WebArchive war(String name) {
        return Wars.plain(name)
                .addClass(Stock.class)
                .addAsLibraries(Wars.jars("tidings-all"))
                .addAsResource(Wars.configuration(name, "stock.keeper=" + name), Wars.CONFIGURATION);
    }
}
