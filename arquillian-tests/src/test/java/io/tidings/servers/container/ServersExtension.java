package io.tidings.servers.container;

import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.spi.CDI;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.event.container.AfterDeploy;
import org.jboss.arquillian.core.api.annotation.Observes;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.arquillian.test.spi.event.suite.BeforeClass;

/** Registers the server, and gives each test class an empty database. */
public final class ServersExtension implements LoadableExtension {
    @Override
    public void register(ExtensionBuilder builder) {
        builder.observer(FreshDatabase.class);
        if (System.getProperty("server").equals("weld")) {
            builder.observer(WeldStartup.class);
        } else {
            builder.service(DeployableContainer.class, ServerContainer.class);
        }
    }

    /** The embedded adapter, unlike a server or Weld SE, never announces that an application has started. */
    public static final class WeldStartup {
        public void afterDeployment(@Observes AfterDeploy event) {
            CDI.current().getBeanManager().getEvent().fire(new Startup());
        }
    }

    public static final class FreshDatabase {
        public void beforeDeployment(@Observes(precedence = 100) BeforeClass event) {
            Databases.reset();
        }
    }
}
