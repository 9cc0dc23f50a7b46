package io.tidings.servers.app.handlers;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.postgresql.ds.PGSimpleDataSource;

@Dependent
public class JavaSeDataSource {
    @Produces
    @Named("shop")
    DataSource shop(@ConfigProperty(name = "shop.url") String url) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        return source;
    }
}
