package io.tidings.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.IQueue;
import jakarta.inject.Inject;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** In embedded Weld. The module arquillian-tests does the same in real servers. */
@ExtendWith(ArquillianExtension.class)
@WithTidings(settings = "tidings.retry.max-attempts=1")
class WithTidingsTest {
    @Inject
    IQueue queue;

    @Inject
    MessagingHarness harness;

    @Deployment
    static WebArchive war() {
        return ShrinkWrap.create(WebArchive.class)
                .addClass(Shop.class)
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml");
    }

    @Test
    void handlersRunWithTheTestsSettings() {
        queue.enqueue(new Shop.Order("hopeless"));

        assertThat(harness.awaitParked(Shop.Order.class)).isEqualTo(new Shop.Order("hopeless"));
    }

    @Test
    void anArchiveThatHasTidingsGetsTheHarnessAlone() {
        EnterpriseArchive ear =
                ShrinkWrap.create(EnterpriseArchive.class).addAsLibrary(EmptyAsset.INSTANCE, "tidings-all-1.0.jar");

        Packaging.addTo(ear, TestSettings.of());

        assertThat(ear.get("lib").getChildren())
                .extracting(node -> node.getPath().get())
                .containsExactlyInAnyOrder("/lib/tidings-all-1.0.jar", "/lib/tidings-test.jar");
    }
}
