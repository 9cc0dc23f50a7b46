package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.common.CallServlet;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.common.ServerDataSource;
import io.tidings.servers.app.stock.Opening;
import io.tidings.servers.app.stock.Stock;
import io.tidings.servers.app.stock.Storefront;
import io.tidings.servers.app.stock.Warehouse;
import io.tidings.servers.container.Databases;
import io.tidings.servers.container.Server;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ArquillianExtension.class)
class EnterpriseArchiveTest {
    @Deployment(testable = false)
    static EnterpriseArchive withWebModule() {
        return withEjbModule("company")
                .addAsModule(ShrinkWrap.create(WebArchive.class, "company.war")
                        .addClasses(CallServlet.class, Storefront.class)
                        .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml"));
    }

    @Test
    void handlersInTheEjbModuleAndInTheWarGetEachEventOnce() throws Exception {
        new Application("company").call(Stock.class, "restock", "nails");

        eventually().untilAsserted(() -> {
            assertThat(effects("opening")).contains("company", "warehouse", "storefront");
            assertThat(effects("nails")).containsExactlyInAnyOrder("company", "warehouse", "storefront");
        });
    }

    @Test
    void anEarWithNoWarStartsAndStopsItsHandlers() throws Exception {
        EnterpriseArchive ear = withEjbModule("backoffice");
        Server.current().deploy(ear);
        try {
            eventually().untilAsserted(() -> assertThat(effects("opening")).contains("backoffice"));
        } finally {
            Server.current().undeploy(ear);
            Databases.SHOP.execute("delete from tidings_subscription where name like 'backoffice%'");
        }
    }

    private static EnterpriseArchive withEjbModule(String name) {
        JavaArchive configuration = ShrinkWrap.create(JavaArchive.class, "configuration.jar")
                .addAsResource(Wars.configuration(name, "stock.keeper=" + name), Wars.CONFIGURATION);
        JavaArchive ejbs = ShrinkWrap.create(JavaArchive.class, name + "-ejb.jar")
                .addClasses(Effects.class, ServerDataSource.class, Stock.class, Warehouse.class, Opening.class)
                .addAsManifestResource(EmptyAsset.INSTANCE, "beans.xml");
        return ShrinkWrap.create(EnterpriseArchive.class, name + ".ear")
                .addAsLibraries(Wars.tidings())
                .addAsLibrary(configuration)
                .addAsModule(ejbs);
    }
}
