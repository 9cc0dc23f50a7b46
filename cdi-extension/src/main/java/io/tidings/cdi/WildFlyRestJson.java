package io.tidings.cdi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Keeps an application's REST endpoints on JSON-B.
 *
 * <p>WildFly moves them to Jackson when any class in the war has a Jackson annotation, and the Jackson that Tidings
 * brings has some. That is undone here, unless the application or the server asks for Jackson itself.
 */
final class WildFlyRestJson {
    private static final Logger LOG = System.getLogger(WildFlyRestJson.class.getName());
    private static final String PREFER_JACKSON = "resteasy.preferJacksonOverJsonB";
    private static final String ANNOTATIONS = "com/fasterxml/jackson/annotation/";
    /** How a class file names an annotation. Not a constant, or this class would contain it too. */
    private static final String DESCRIPTOR = "L".concat(ANNOTATIONS);

    private static final Pattern BROUGHT_BY_TIDINGS =
            Pattern.compile("(^|\\.jar/)(tools/jackson/|io/tidings/(core|test)/|" + ANNOTATIONS + ")");

    private WildFlyRestJson() {}

    static void restore(ServletContext context) {
        if (!Boolean.parseBoolean(context.getInitParameter(PREFER_JACKSON))) {
            return;
        }
        try {
            if (!serverPrefersJackson() && !asksForJackson(context, "/WEB-INF/")) {
                // A servlet's parameter outranks the context's, which is set already, but not a system property.
                context.getServletRegistrations()
                        .values()
                        .forEach(servlet -> servlet.setInitParameter(PREFER_JACKSON, "false"));
                LOG.log(Level.INFO, "REST endpoints stay on JSON-B, since only Tidings uses Jackson in this war.");
            }
        } catch (IOException | JMException e) {
            LOG.log(Level.WARNING, "REST endpoints may use Jackson. For JSON-B, set " + PREFER_JACKSON + "=false.", e);
        }
    }

    private static boolean serverPrefersJackson() throws JMException {
        return System.getProperty(PREFER_JACKSON) != null
                || Boolean.TRUE.equals(ManagementFactory.getPlatformMBeanServer()
                        .getAttribute(new ObjectName("jboss.as:subsystem=jaxrs"), "resteasyPreferJacksonOverJsonb"));
    }

    private static boolean asksForJackson(ServletContext context, String folder) throws IOException {
        Set<String> paths = context.getResourcePaths(folder);
        for (String path : paths == null ? Set.<String>of() : paths) {
            if (path.endsWith("/") ? asksForJackson(context, path) : fileAsksForJackson(context, path)) {
                return true;
            }
        }
        return false;
    }

    private static boolean fileAsksForJackson(ServletContext context, String path) throws IOException {
        try (InputStream file = context.getResourceAsStream(path)) {
            if (file == null || !path.endsWith(".jar")) {
                return file != null && asksForJackson(path, file);
            }
            ZipInputStream jar = new ZipInputStream(file);
            for (ZipEntry entry = jar.getNextEntry(); entry != null; entry = jar.getNextEntry()) {
                if (asksForJackson(entry.getName(), jar)) {
                    return true;
                }
            }
            return false;
        }
    }

    private static boolean asksForJackson(String name, InputStream content) throws IOException {
        if (name.endsWith(".xml")) {
            return new String(content.readAllBytes(), ISO_8859_1).contains(PREFER_JACKSON);
        }
        return name.endsWith(".class")
                && !BROUGHT_BY_TIDINGS.matcher(name).find()
                && new String(content.readAllBytes(), ISO_8859_1).contains(DESCRIPTOR);
    }
}
