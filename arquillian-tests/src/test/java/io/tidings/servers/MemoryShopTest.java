package io.tidings.servers;

import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;

@Tag("one-server")
class MemoryShopTest extends ShopChecks {
    @Deployment(testable = false)
    static WebArchive war() {
        return shop("shop", List.of("tidings.transport=memory", "tidings.sql.datasource="));
    }
}
