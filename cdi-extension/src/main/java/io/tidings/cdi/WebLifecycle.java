package io.tidings.cdi;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the {@link Lifecycle} when a web application has started and when it stops. A listener that an initializer adds
 * runs after those of the application, and is added even if web.xml turns the scan for annotations off.
 */
public final class WebLifecycle implements ServletContainerInitializer {
    private static final Logger LOG = System.getLogger(WebLifecycle.class.getName());

    @Override
    public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
        context.addListener(new Listener());
        WildFlyRestJson.restore(context);
    }

    private static final class Listener implements ServletContextListener {
        /** Kept, because CDI cannot be reached any more when the application stops. */
        private @Nullable Lifecycle lifecycle;

        @Override
        public void contextInitialized(ServletContextEvent event) {
            lifecycle = CDI.current().select(Lifecycle.class).get();
            lifecycle.webStarted();
        }

        @Override
        public void contextDestroyed(ServletContextEvent event) {
            if (lifecycle != null) {
                lifecycle.webStopped();
            } else {
                closeAfterFailedStart();
            }
        }

        /** Payara shuts a failed application's class loader before it destroys the beans, so they cannot close. */
        private static void closeAfterFailedStart() {
            try {
                CDI.current().select(Lifecycle.class).get().close();
            } catch (RuntimeException e) {
                LOG.log(Level.DEBUG, "CDI has stopped already, or never started.", e);
            }
        }
    }
}
