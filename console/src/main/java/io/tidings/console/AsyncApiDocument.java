package io.tidings.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.core.Messaging;
import io.tidings.core.json.JsonSchemas;
import io.tidings.core.json.JsonSerializer;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.TypeHierarchy;
import io.tidings.spi.IMessageSerializer;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes one AsyncAPI document: a channel for each queue and topic, and an operation for each route and source. */
final class AsyncApiDocument {
    private final ObjectNode document = JsonNodeFactory.instance.objectNode();
    private final JsonSchemas schemas = new JsonSchemas("#/components/schemas/");
    private final Map<Type, String> messageKeys = new HashMap<>();
    private final Messaging messaging;
    private final IMessageSerializer serializer;

    AsyncApiDocument(Messaging messaging) {
        this.messaging = messaging;
        serializer =
                messaging.environment().host().bean(IMessageSerializer.class).orElseGet(JsonSerializer::new);
        document.put("asyncapi", "3.0.0");
        ObjectNode info = document.putObject("info");
        document.put("defaultContentType", serializer.contentType());
        List.of("channels", "operations", "components").forEach(document::putObject);
        Channel.allOf(messaging).forEach(this::addChannel);
        document.withObject("/components").set("schemas", schemas.definitions());
        // The application's own version is not known here. This one changes when the contract does.
        String version = UUID.nameUUIDFromBytes(document.toString().getBytes(UTF_8))
                .toString()
                .substring(0, 8);
        info.put("title", requireNonNullElse(messaging.environment().service(), "application"))
                .put("version", version);
    }

    ObjectNode tree() {
        return document;
    }

    private void addChannel(Channel channel) {
        ObjectNode channels = document.withObject("/channels");
        String key = freeKey(channels, channel.kind() + "." + channel.address().name());
        ObjectNode messages = channels.putObject(key)
                .put("address", channel.address().name())
                .put("x-tidings-kind", channel.kind())
                .putObject("messages");
        for (Type type : channel.types()) {
            String message = messageKeys.computeIfAbsent(type, this::addMessage);
            messages.putObject(message).put("$ref", "#/components/messages/" + message);
        }
        if (!channel.routed().isEmpty()) {
            addOperation("send", key, key, channel.routed());
        }
        Map<Address.Source, Set<Type>> handled = new TreeMap<>(Comparator.comparing(Address.Source::name));
        channel.handlers()
                .forEach(handler -> handled.computeIfAbsent(handler.source(), source -> new LinkedHashSet<>())
                        .addAll(Channel.typesOf(handler)));
        handled.forEach((source, types) -> {
            if (source instanceof Address.Subscription) {
                addOperation("receive", key + "." + source.name(), key, types)
                        .put("x-tidings-subscription", source.name());
            } else {
                addOperation("receive", key, key, types);
            }
        });
    }

    private ObjectNode addOperation(String action, String name, String channelKey, Set<? extends Type> types) {
        ObjectNode operations = document.withObject("/operations");
        ObjectNode operation =
                operations.putObject(freeKey(operations, action + "." + name)).put("action", action);
        String channel = "#/channels/" + channelKey;
        operation.putObject("channel").put("$ref", channel);
        ArrayNode messages = operation.putArray("messages");
        types.forEach(type -> messages.addObject().put("$ref", channel + "/messages/" + messageKeys.get(type)));
        return operation;
    }

    private String addMessage(Type type) {
        Class<?> raw = TypeHierarchy.erase(type);
        ObjectNode messages = document.withObject("/components/messages");
        String key = freeKey(messages, raw == byte[].class ? "bytes" : raw.getSimpleName());
        ObjectNode message = messages.putObject(key).put("title", raw.getSimpleName());
        ObjectNode headers = message.putObject("headers").put("type", "object").putObject("properties");
        headers.putObject(MessageHeaders.ID).put("type", "string");
        headers.putObject(MessageHeaders.CORRELATION_ID).put("type", "string");
        message.putObject("correlationId").put("location", "$message.header#/" + MessageHeaders.CORRELATION_ID);
        if (raw == byte[].class) {
            message.put("contentType", "application/octet-stream");
        } else if (TypeHierarchy.isConcrete(raw)) {
            MessageTypes.Description description = messaging.types().describe(raw);
            message.put("name", description.wireName());
            headers.putObject(MessageHeaders.TYPE).put("const", description.wireName());
            if (description.keys().exists()) {
                headers.putObject(MessageHeaders.PARTITION_KEY).put("type", "string");
            }
            // Of another serializer's bodies nothing is known.
            if (serializer instanceof JsonSerializer) {
                message.set("payload", schemas.of(type));
            }
        }
        return key;
    }

    /** Keys are limited to what needs no escaping in a reference, so two names can meet in one. */
    private static String freeKey(ObjectNode siblings, String name) {
        String plain = name.replaceAll("[^\\w.-]", "_");
        String key = plain;
        for (int number = 2; siblings.has(key); number++) {
            key = plain + "-" + number;
        }
        return key;
    }
}
