package io.tidings.console;

import static java.util.Objects.requireNonNull;

import io.tidings.core.Messaging;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lets operators in, and hands each request to the page's files or to the {@link Api}. */
@SuppressWarnings("serial") // no container serializes a servlet
final class ConsoleServlet extends HttpServlet {
    private static final Pattern FILE = Pattern.compile("/([a-z-]+\\.(html|css|js|svg))");
    private static final Map<String, String> MEDIA_TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none';"
                    + " form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "X-Content-Type-Options",
            "nosniff",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Referrer-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private final ConsoleSettings settings;
    private volatile @Nullable Api api;

    ConsoleServlet(ConsoleSettings settings) {
        this.settings = settings;
    }

    @Override
    public void init() {
        api = new Api(CDI.current().select(Messaging.class).get());
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        HEADERS.forEach(response::setHeader);
        String path = request.getPathInfo();
        // The container's constraint is not enough: one in web.xml replaces it, and a forward passes it by.
        if (settings.roles().stream().noneMatch(request::isUserInRole)) {
            Reply.error(403, "You are not in a role that tidings.console.role names.")
                    .writeTo(response);
        } else if (path == null) {
            // Relative, so that it holds behind a proxy.
            response.setStatus(302);
            response.setHeader(
                    "Location", settings.path().substring(settings.path().lastIndexOf('/') + 1) + "/");
        } else if (path.startsWith("/api/")) {
            requireNonNull(api)
                    .answer(path.substring("/api/".length()), request)
                    .writeTo(response);
        } else {
            file(path.equals("/") ? "/index.html" : path).writeTo(response);
        }
    }

    private static Reply file(String path) throws IOException {
        Matcher name = FILE.matcher(path);
        try (InputStream content =
                name.matches() ? ConsoleServlet.class.getResourceAsStream("page/" + name.group(1)) : null) {
            return content == null
                    ? Reply.error(404, "The console has no such file.")
                    : new Reply(200, MEDIA_TYPES.get(name.group(2)) + ";charset=UTF-8", content.readAllBytes(), null);
        }
    }
}
