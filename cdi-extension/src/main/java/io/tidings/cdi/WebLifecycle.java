package io.tidings.cdi;

import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the {@link Lifecycle} when a web application has started and when it stops. A listener that an initializer adds
 * runs after those of the application, and is added even if web.xml turns the scan for annotations off.
 */
public final class WebLifecycle implements ServletContainerInitializer {
    @Override
    public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
        context.addListener(new Listener());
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
            }
        }
    }
}
