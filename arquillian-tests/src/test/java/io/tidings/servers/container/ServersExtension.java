package io.tidings.servers.container;

import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.core.api.annotation.Observes;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.arquillian.test.spi.event.suite.BeforeClass;

/** Registers the server, and gives each test class an empty database. */
public final class ServersExtension implements LoadableExtension {
    @Override
    public void register(ExtensionBuilder builder) {
        builder.observer(FreshDatabase.class);
        // Embedded Weld registers its own container.
        if (!System.getProperty("server").equals("weld")) {
            builder.service(DeployableContainer.class, ServerContainer.class);
        }
    }

    public static final class FreshDatabase {
        public void beforeDeployment(@Observes(precedence = 100) BeforeClass event) {
            Databases.reset();
        }
    }
}
