package io.tidings.servers.container;

import java.net.URI;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.container.spi.client.protocol.metadata.Servlet;
import org.jboss.shrinkwrap.api.Archive;

/** Presents the {@link Server} to Arquillian. */
public final class ServerContainer implements DeployableContainer<ServerContainer.NoSettings> {
    @Override
    public Class<NoSettings> getConfigurationClass() {
        return NoSettings.class;
    }

    @Override
    public ProtocolDescription getDefaultProtocol() {
        return new ProtocolDescription("Servlet 5.0");
    }

    @Override
    public void start() {
        Server.current().start();
    }

    @Override
    public void stop() {
        Server.current().stop();
    }

    @Override
    public ProtocolMetaData deploy(Archive<?> archive) throws DeploymentException {
        Server.current().deploy(archive);
        URI root = Server.current().uri("/" + Server.applicationName(archive));
        HTTPContext context = new HTTPContext(root.getHost(), root.getPort());
        return new ProtocolMetaData()
                .addContext(context.add(new Servlet("ArquillianServletRunnerEE9", root.getPath())));
    }

    @Override
    public void undeploy(Archive<?> archive) {
        Server.current().undeploy(archive);
    }

    public static final class NoSettings implements ContainerConfiguration {
        @Override
        public void validate() {}
    }
}
