package io.tidings.servers.app.common;

import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;

@Dependent
public class ServerDataSource {
    @Produces
    @Named("shop")
    DataSource shop() throws NamingException {
        return InitialContext.doLookup("jdbc/shop");
    }
}
