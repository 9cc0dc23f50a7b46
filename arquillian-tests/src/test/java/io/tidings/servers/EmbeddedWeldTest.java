package io.tidings.servers;

import io.tidings.servers.app.common.ServerDataSource;
import io.tidings.servers.app.handlers.Beans;
import io.tidings.servers.app.handlers.JavaSeDataSource;
import io.tidings.servers.container.Databases;
import io.tidings.testing.services.Database;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;

@Tag("weld")
class EmbeddedWeldTest extends HandlerChecks {
    @Deployment
    static WebArchive war() {
        Database shop = Databases.SHOP;
        String url = "shop.url=%s?user=%s&password=%s".formatted(shop.url(), shop.user(), shop.password());
        return Wars.onSql("handlers", "tidings.sql.datasource=shop", url)
                .deleteClass(ServerDataSource.class)
                .addClasses(Beans.class, JavaSeDataSource.class);
    }
}
