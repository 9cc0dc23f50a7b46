package io.tidings.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidings.Address;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What a request asks for: a GET's query, or a POST's JSON object. A wrong value throws {@link IllegalArgumentException}. */
record Arguments(JsonNode values) {
    private static final int MAX_BYTES = 256 * 1024;

    static Arguments ofQuery(HttpServletRequest request) throws IOException {
        request.setCharacterEncoding(UTF_8.name());
        ObjectNode values = JsonNodeFactory.instance.objectNode();
        request.getParameterMap().forEach((name, given) -> values.put(name, given[0]));
        return new Arguments(values);
    }

    static Arguments ofBody(HttpServletRequest request) throws IOException {
        byte[] body = request.getInputStream().readNBytes(MAX_BYTES + 1);
        if (body.length > MAX_BYTES) {
            throw new IllegalArgumentException("The request has more than " + MAX_BYTES + " bytes.");
        }
        try {
            return new Arguments(JsonMapper.shared().readTree(body));
        } catch (JacksonException e) {
            throw new IllegalArgumentException("The request is not JSON: " + e.getOriginalMessage(), e);
        }
    }

    Optional<String> optional(String name) {
        JsonNode value = values.path(name);
        if (value.isContainer()) {
            throw new IllegalArgumentException("'" + name + "' must be text or a number.");
        }
        return value.isMissingNode() || value.isNull()
                ? Optional.empty()
                : Optional.of(value.asString()).filter(text -> !text.isBlank());
    }

    String text(String name) {
        return optional(name).orElseThrow(() -> new IllegalArgumentException("'" + name + "' is missing."));
    }

    <T> Optional<T> parsed(String name, String expected, Function<String, T> parser) {
        return optional(name).map(text -> {
            try {
                return parser.apply(text.strip().toUpperCase(Locale.ROOT));
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new IllegalArgumentException("'" + name + "' must be " + expected + ".", e);
            }
        });
    }

    int number(String name, int otherwise) {
        return parsed(name, "a whole number", Integer::parseInt).orElse(otherwise);
    }

    Arguments object(String name) {
        return new Arguments(values.path(name));
    }

    List<Arguments> list(String name) {
        if (!values.path(name).isArray()) {
            throw new IllegalArgumentException("'" + name + "' must be a list.");
        }
        return values.path(name).valueStream().map(Arguments::new).toList();
    }

    /** The queue {@code name}, or the subscription {@code name} of {@code topic}. */
    Address.Source source() {
        String name = text("name");
        return optional("topic")
                .<Address.Source>map(topic -> new Address.Topic(topic).subscription(name))
                .orElseGet(() -> new Address.Queue(name));
    }
}
