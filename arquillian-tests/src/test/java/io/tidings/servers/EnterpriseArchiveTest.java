package io.tidings.servers;

import static io.tidings.servers.Application.effects;
import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.common.CallServlet;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.common.ServerDataSource;
import io.tidings.servers.app.handlers.Archivist;
import io.tidings.servers.app.stock.Opening;
import io.tidings.servers.app.stock.Stock;
import io.tidings.servers.app.stock.Storefront;
import io.tidings.servers.app.stock.Warehouse;
import io.tidings.servers.container.Server;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The library is in the ear's lib folder, and a startup singleton publishes. Payara Micro takes no ears. */
@Tag("not-in-payara-micro")
@ExtendWith(ArquillianExtension.class)
class EnterpriseArchiveTest {
    @Deployment(testable = false)
    static EnterpriseArchive withWebModule() {
        return ear(
                        "company",
                        "<module><web><web-uri>web.war</web-uri><context-root>company</context-root></web></module>")
                .addAsModule(ShrinkWrap.create(WebArchive.class, "web.war")
                        .addClasses(CallServlet.class, Storefront.class)
                        .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml"));
    }

    @Test
    void handlersInTheEjbModuleAndInTheWarGetEachEventOnceAtTheFirstAttempt() throws Exception {
        new Application("company").call(Stock.class, "restock", "nails");

        eventually().untilAsserted(() -> {
            assertThat(effects("opening of company")).contains("company", "warehouse, attempt 1", "storefront");
            assertThat(effects("nails")).containsExactlyInAnyOrder("company", "warehouse, attempt 1", "storefront");
        });
    }

    @Test
    void theDescriptorOfTheEjbModuleDecidesWhichHandlersAreTransactional() {
        eventually()
                .untilAsserted(() -> assertThat(Server.current().log())
                        .containsPattern("Archivist.file.*company.archivist.*at least once")
                        .containsPattern("Warehouse.shelve.*company.warehouse.*exactly once"));
    }

    @Test
    void anEarWithNoWarStartsItsHandlersToo() throws Exception {
        EnterpriseArchive ear = ear("backoffice", "");
        Server.current().deploy(ear);
        try {
            eventually()
                    .untilAsserted(() -> assertThat(effects("opening of backoffice"))
                            .contains("backoffice")
                            .noneMatch(effect -> effect.matches(".*attempt [^1]")));
        } finally {
            Server.current().undeploy(ear);
        }
    }

    private static EnterpriseArchive ear(String name, String furtherModules) {
        JavaArchive configuration = ShrinkWrap.create(JavaArchive.class, "configuration.jar")
                .addAsResource(Wars.configuration(name, "stock.keeper=" + name), Wars.CONFIGURATION);
        JavaArchive ejbs = ShrinkWrap.create(JavaArchive.class, "ejbs.jar")
                .addClasses(Effects.class, ServerDataSource.class, Stock.class, Warehouse.class, Opening.class)
                .addClass(Archivist.class)
                .addAsManifestResource(new StringAsset(Archivist.DESCRIPTOR), "ejb-jar.xml")
                .addAsManifestResource(EmptyAsset.INSTANCE, "beans.xml");
        return ShrinkWrap.create(EnterpriseArchive.class, name + ".ear")
                .setApplicationXML(new StringAsset("""
                        <application xmlns="https://jakarta.ee/xml/ns/jakartaee" version="10">
                          <module><ejb>ejbs.jar</ejb></module>%s
                        </application>
                        """.formatted(furtherModules)))
                .addAsLibraries(Wars.tidings())
                .addAsLibrary(configuration)
                .addAsModule(ejbs);
    }
}
