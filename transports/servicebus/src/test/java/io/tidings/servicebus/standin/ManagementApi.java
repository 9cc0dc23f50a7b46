package io.tidings.servicebus.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;

/** The Atom API that creates, describes, lists and deletes entities. */
final class ManagementApi implements AutoCloseable {
    private static final String ATOM = "http://www.w3.org/2005/Atom";
    private static final String ENTITIES = "http://schemas.microsoft.com/netservices/2010/10/servicebus/connect";
    private static final String COUNTS = "http://schemas.microsoft.com/netservices/2011/06/servicebus";
    private static final Pattern SKIP = Pattern.compile("\\$skip=(\\d+)");
    private static final int PAGE = 100;

    private final Namespace namespace;
    private final HttpServer server;

    ManagementApi(Namespace namespace, int port) throws IOException {
        // Without this, each answer waits for a delayed TCP acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        this.namespace = namespace;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/", this::serve);
        // The server's thread is a daemon only if a daemon starts it.
        CompletableFuture.runAsync(server::start, task -> {
                    Thread starter = new Thread(task);
                    starter.setDaemon(true);
                    starter.start();
                })
                .join();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        byte[] request = exchange.getRequestBody().readAllBytes();
        int status = exchange.getRequestMethod().equals("PUT") ? 201 : 200;
        String answer;
        try {
            synchronized (namespace) {
                answer = answer(exchange, request);
            }
        } catch (Refusal refusal) {
            status = refusal.status;
            answer = element("Error", element("Code", status) + element("Detail", escape(refusal.getMessage())));
        }
        byte[] body = answer.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "application/atom+xml;charset=utf-8");
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(body);
        }
    }

    private String answer(HttpExchange exchange, byte[] request) throws IOException {
        if (Access.of(exchange.getRequestHeaders().getFirst("Authorization")) != Access.MANAGE) {
            throw Refusal.unauthorized();
        }
        String path = exchange.getRequestURI().getPath().substring(1).toLowerCase(Locale.ROOT);
        if (exchange.getRequestMethod().equals("PUT")) {
            return entry(namespace.create(path, description(request)));
        }
        if (exchange.getRequestMethod().equals("DELETE")) {
            namespace.delete(path);
            return "";
        }
        if (path.equals("$resources/queues")) {
            return queues(exchange.getRequestURI().getQuery());
        }
        // For a missing queue or topic the service answers 200, with an empty feed.
        return path.contains("/subscriptions/")
                ? entry(namespace.get(path))
                : namespace.find(path).map(ManagementApi::entry).orElse(feed(""));
    }

    private String queues(String query) {
        Matcher skipped = SKIP.matcher(query);
        int skip = skipped.find() ? Integer.parseInt(skipped.group(1)) : 0;
        List<Store> queues = namespace.list(Description.Kind.QUEUE);
        String next = skip + PAGE < queues.size()
                ? "<link rel=\"next\" href=\"http://127.0.0.1:%d/$Resources/queues?%%24skip=%d\"/>"
                        .formatted(port(), skip + PAGE)
                : "";
        return feed(next
                + queues.stream()
                        .skip(skip)
                        .limit(PAGE)
                        .map(ManagementApi::entry)
                        .collect(Collectors.joining()));
    }

    private static Description description(byte[] request) throws IOException {
        Element entry;
        try {
            entry = DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(new ByteArrayInputStream(request))
                    .getDocumentElement();
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException(e);
        }
        for (Description.Kind kind : Description.Kind.values()) {
            Node description =
                    entry.getElementsByTagNameNS(ENTITIES, kind.element).item(0);
            if (description != null) {
                Map<String, String> fields = new LinkedHashMap<>();
                for (Node field = description.getFirstChild(); field != null; field = field.getNextSibling()) {
                    if (field instanceof Element && !field.getTextContent().isEmpty()) {
                        fields.put(field.getLocalName(), field.getTextContent());
                    }
                }
                return new Description(kind, fields);
            }
        }
        throw Refusal.notAllowed("The request describes no entity.");
    }

    private static String entry(Store store) {
        StringBuilder fields = new StringBuilder();
        store.description.fields().forEach((name, value) -> fields.append(element(name, escape(value))));
        String counts = Map.of(
                        "ActiveMessageCount",
                        store.messages.size() - store.scheduled.size(),
                        "ScheduledMessageCount",
                        store.scheduled.size(),
                        "DeadLetterMessageCount",
                        store.deadLetters.messages.size(),
                        "TransferMessageCount",
                        0,
                        "TransferDeadLetterMessageCount",
                        0)
                .entrySet()
                .stream()
                .map(count -> element("c:" + count.getKey(), count.getValue()))
                .collect(Collectors.joining());
        fields.append(element("MessageCount", store.messages.size() + store.deadLetters.messages.size()))
                .append(element("SizeInBytes", 0))
                .append(element("CountDetails", counts));
        return """
                <entry xmlns="%s"><title type="text">%s</title><content type="application/xml">\
                <%s xmlns="%s" xmlns:c="%s">%s</%3$s></content></entry>""".formatted(
                        ATOM,
                        store.path.replaceFirst(".*/subscriptions/", ""),
                        store.description.kind().element,
                        ENTITIES,
                        COUNTS,
                        fields);
    }

    private static String feed(String content) {
        return "<feed xmlns=\"" + ATOM + "\"><title type=\"text\">Entities</title>" + content + "</feed>";
    }

    private static String element(String name, Object content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
