package io.tidings.console;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;

/** Recognises a request that another site's page made with the operator's credentials. */
final class CrossSite {
    /** A form cannot send a header, and another site's script only if the application's CORS filter lets it. */
    static final String HEADER = "X-Tidings-Console";

    private CrossSite() {}

    /** Why a request to the API is refused, if it is. */
    static Optional<String> objection(HttpServletRequest request) {
        if (!request.getMethod().equals("GET") && request.getHeader(HEADER) == null) {
            return Optional.of("A request that changes something needs the header " + HEADER + ".");
        }
        // Browsers send this only over HTTPS and to loopback. "none" is an address that the user typed.
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return site.equals("same-origin") || site.equals("none")
                    ? Optional.empty()
                    : Optional.of("The console takes no requests from other sites.");
        }
        String origin = request.getHeader("Origin");
        return origin == null || origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"))
                ? Optional.empty()
                : Optional.of(
                        "The request's Origin is not its Host. Behind a proxy, use HTTPS or pass the Host header on.");
    }
}
