package io.tidings.servers;

import io.tidings.servicebus.standin.ServiceBusStandIn;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;

@Tag("one-server")
class ServiceBusShopTest extends ShopChecks {
    @Deployment(testable = false)
    static WebArchive war() {
        List<String> settings = ServiceBusStandIn.shared().settings().entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .toList();
        return shop("shop", settings)
                .addAsLibraries(Wars.jars("tidings-servicebus|azure-.*|.*proton-j.*|reactor-core|reactive-streams"))
                .addAsLibraries(Wars.jars("jackson-(core|databind|datatype-jsr310)(?=-2)"));
    }
}
