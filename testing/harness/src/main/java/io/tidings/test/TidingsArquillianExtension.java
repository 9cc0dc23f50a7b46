package io.tidings.test;

import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.event.Startup;
import jakarta.enterprise.inject.spi.CDI;
import org.jboss.arquillian.container.spi.client.deployment.DeploymentDescription;
import org.jboss.arquillian.container.spi.event.container.AfterDeploy;
import org.jboss.arquillian.container.spi.event.container.BeforeDeploy;
import org.jboss.arquillian.core.api.annotation.Observes;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.arquillian.test.spi.TestClass;

/** Carries out {@link WithTidings}. Arquillian finds it by itself. */
public final class TidingsArquillianExtension implements LoadableExtension {
    @Override
    public void register(ExtensionBuilder builder) {
        builder.observer(Deployments.class);
    }

    static final class Deployments {
        void addTidings(@Observes BeforeDeploy event, TestClass test) {
            WithTidings wanted = test.getAnnotation(WithTidings.class);
            DeploymentDescription deployment = event.getDeployment();
            if (wanted != null && deployment.isArchiveDeployment()) {
                Packaging.addTo(
                        requireNonNullElse(deployment.getTestableArchive(), deployment.getArchive()),
                        TestSettings.of(wanted.settings()));
            }
        }

        /** Embedded Weld never says that the application has started, so no handler would. */
        void startEmbeddedWeld(@Observes AfterDeploy event, TestClass test) {
            if (test.isAnnotationPresent(WithTidings.class)
                    && event.getDeployableContainer()
                            .getClass()
                            .getName()
                            .startsWith("org.jboss.arquillian.container.weld.")) {
                CDI.current().getBeanManager().getEvent().fire(new Startup());
            }
        }
    }
}
