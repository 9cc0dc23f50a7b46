package io.tidings.console;

import io.tidings.ConfigurationException;
import io.tidings.spi.Settings;
import jakarta.servlet.HttpConstraintElement;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.ServletSecurityElement;
import jakarta.servlet.annotation.ServletSecurity.TransportGuarantee;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Set;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Adds the console to a web application, behind the container's authentication, once a role is configured. */
public final class ConsoleInitializer implements ServletContainerInitializer {
    private static final Logger LOG = System.getLogger(ConsoleInitializer.class.getName());

    @Override
    public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context) {
        Config config = ConfigProvider.getConfig();
        ConsoleSettings.of(new Settings(name -> config.getOptionalValue(name, String.class), List.of()))
                .ifPresentOrElse(
                        settings -> register(settings, context),
                        () -> LOG.log(
                                Level.INFO, "The Tidings console is off. Set tidings.console.role to turn it on."));
    }

    private static void register(ConsoleSettings settings, ServletContext context) {
        String[] roles = settings.roles().toArray(String[]::new);
        context.declareRoles(roles);
        ServletRegistration.Dynamic servlet = context.addServlet("tidings-console", new ConsoleServlet(settings));
        if (!servlet.addMapping(settings.path() + "/*").isEmpty()) {
            throw new ConfigurationException(
                    "Another servlet has the path " + settings.path() + ". Set tidings.console.path to a free one.");
        }
        servlet.setServletSecurity(
                new ServletSecurityElement(new HttpConstraintElement(TransportGuarantee.NONE, roles)));
        // So that the chart already has a past when somebody first looks.
        servlet.setLoadOnStartup(Integer.MAX_VALUE);
        LOG.log(
                Level.INFO,
                "The Tidings console is at " + context.getContextPath() + settings.path() + "/ for the roles "
                        + settings.roles() + ".");
    }
}
