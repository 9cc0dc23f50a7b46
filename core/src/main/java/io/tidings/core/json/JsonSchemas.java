package io.tidings.core.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.lang.reflect.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonArrayFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitable;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonMapFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanAsArraySerializer;
import tools.jackson.databind.ser.bean.BeanSerializerBase;

/**
 * Describes what {@link JsonSerializer} writes, in JSON Schema draft 7, by asking the serializers that write it. A custom
 * serializer that does not describe itself gets the schema that allows anything. Not thread-safe.
 */
public final class JsonSchemas {
    /** Jackson also calls local and zoned times "date-time", which they are not. */
    private static final Map<Class<?>, String> FORMATS = Map.of(
            Instant.class, "date-time", OffsetDateTime.class, "date-time", LocalDate.class, "date", UUID.class, "uuid");

    private static final Set<Class<?>> FLOATING = Set.of(double.class, Double.class, float.class, Float.class);

    private final JsonMapper mapper = Mapping.newMapper();
    private final Map<JavaType, String> names = new HashMap<>();
    private final ObjectNode definitions = mapper.createObjectNode();
    private final String referencePrefix;
    private final SerializationContext context;

    /** @param referencePrefix where the caller puts the {@link #definitions}, such as {@code #/definitions/} */
    public JsonSchemas(String referencePrefix) {
        this.referencePrefix = referencePrefix;
        // Jackson hands out a context only to a visitor.
        JsonFormatVisitorWrapper visitor = new JsonFormatVisitorWrapper.Base();
        mapper.acceptJsonFormatVisitor(String.class, visitor);
        context = visitor.getContext();
    }

    /** The schema of a message's body. */
    public ObjectNode of(Type type) {
        JavaType root = mapper.constructType(type);
        return value(root, context.findValueSerializer(root));
    }

    /** The records and classes that the schemas so far refer to, by name. */
    public ObjectNode definitions() {
        return definitions;
    }

    private ObjectNode value(JavaType type, JsonFormatVisitable serializer) {
        TypeSerializer tagging = context.findTypeSerializer(type);
        return tagging == null ? untagged(type, serializer) : anySubtype(type, tagging);
    }

    private ObjectNode untagged(JavaType type, JsonFormatVisitable serializer) {
        // These three describe themselves otherwise than they write.
        if (type.hasRawClass(byte[].class)) {
            return typed("string").put("contentEncoding", "base64");
        }
        if (type.hasRawClass(char[].class)) {
            return typed("string");
        }
        if (serializer instanceof BeanAsArraySerializer) {
            return typed("array");
        }
        if (!(serializer instanceof BeanSerializerBase)) {
            return visit(type, serializer);
        }
        if (!names.containsKey(type)) {
            String name = freeName(type);
            names.put(type, name); // first, since the type may contain itself
            definitions.set(name, visit(type, serializer));
        }
        return mapper.createObjectNode().put("$ref", referencePrefix + names.get(type));
    }

    private String freeName(JavaType type) {
        String simple = type.getRawClass().getSimpleName().replaceAll("\\W", "_");
        String name = simple;
        for (int number = 2; names.containsValue(name); number++) {
            name = simple + number;
        }
        return name;
    }

    private ObjectNode anySubtype(JavaType base, TypeSerializer tagging) {
        ArrayNode choices = mapper.createArrayNode();
        for (NamedType named : context.getConfig()
                .getSubtypeResolver()
                .collectAndResolveSubtypesByClass(context.getConfig(), context.introspectClassAnnotations(base))) {
            JavaType subtype = mapper.constructType(named.getType());
            if (subtype.isConcrete() && subtype.isTypeOrSubTypeOf(base.getRawClass())) {
                choices.add(tagged(subtype, tagging));
            }
        }
        return choices.isEmpty()
                ? mapper.createObjectNode()
                : mapper.createObjectNode().set("anyOf", choices);
    }

    private ObjectNode tagged(JavaType type, TypeSerializer tagging) {
        ObjectNode fields = untagged(type, context.findValueSerializer(type));
        String tag = tagging.getTypeIdResolver() == null
                ? null
                : tagging.getTypeIdResolver().idFromValueAndType(context, null, type.getRawClass());
        if (tag == null) {
            return fields;
        }
        ObjectNode constant = mapper.createObjectNode().put("const", tag);
        ObjectNode schema = mapper.createObjectNode();
        switch (tagging.getTypeInclusion()) {
            case PROPERTY -> schema.putArray("allOf").add(fields).add(objectWith(tagging.getPropertyName(), constant));
            case WRAPPER_OBJECT -> schema.setAll(objectWith(tag, fields));
            case WRAPPER_ARRAY ->
                schema.put("type", "array").putArray("items").add(constant).add(fields);
            default -> schema.setAll(fields);
        }
        return schema;
    }

    private ObjectNode objectWith(String name, ObjectNode value) {
        ObjectNode schema = typed("object");
        schema.putObject("properties").set(name, value);
        schema.putArray("required").add(name);
        return schema;
    }

    /** A field or an element, which can be null unless it is primitive. */
    private ObjectNode member(JavaType type, ObjectNode schema) {
        if (type.isPrimitive() || schema.isEmpty()) {
            return schema;
        }
        if (schema.path("type").isString() && !schema.has("enum")) {
            String name = schema.path("type").asString();
            schema.putArray("type").add(name).add("null");
            return schema;
        }
        return either(schema, typed("null"));
    }

    private ObjectNode either(ObjectNode first, ObjectNode second) {
        ObjectNode schema = mapper.createObjectNode();
        schema.putArray("anyOf").add(first).add(second);
        return schema;
    }

    private ObjectNode typed(String type) {
        return mapper.createObjectNode().put("type", type);
    }

    private ObjectNode visit(JavaType type, JsonFormatVisitable serializer) {
        if (type.isReferenceType()) {
            return value(type.getReferencedType(), context.findValueSerializer(type.getReferencedType()));
        }
        Shape shape = new Shape();
        serializer.acceptJsonFormatVisitor(shape, type);
        if (FLOATING.contains(type.getRawClass())) {
            ObjectNode notFinite = mapper.createObjectNode();
            notFinite.putArray("enum").add("NaN").add("Infinity").add("-Infinity");
            return either(shape.schema, notFinite);
        }
        return shape.schema;
    }

    /** Takes down what one serializer says that it writes. */
    private final class Shape extends JsonFormatVisitorWrapper.Base {
        final ObjectNode schema = mapper.createObjectNode();

        Shape() {
            super(context);
        }

        @Override
        public JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
            schema.put("type", "object");
            return new JsonObjectFormatVisitor.Base(context) {
                @Override
                public void property(BeanProperty property) {
                    addField(property);
                }

                @Override
                public void optionalProperty(BeanProperty property) {
                    addField(property);
                }
            };
        }

        private void addField(BeanProperty property) {
            if (!(property instanceof BeanPropertyWriter writer)) {
                return;
            }
            JavaType type = property.getType();
            ValueSerializer<Object> serializer = writer.hasSerializer()
                    ? writer.getSerializer()
                    : context.findPrimaryPropertySerializer(type, property);
            boolean tagsItself = writer.getTypeSerializer() != null;
            ObjectNode field = tagsItself ? anySubtype(type, writer.getTypeSerializer()) : untagged(type, serializer);
            if (property.getAnnotation(JsonFormat.class) != null) {
                field.remove("format");
            }
            schema.withObjectProperty("properties").set(property.getName(), member(type, field));
            if (type.isPrimitive() && !writer.willSuppressNulls()) {
                schema.withArrayProperty("required").add(property.getName());
            }
        }

        @Override
        public JsonArrayFormatVisitor expectArrayFormat(JavaType type) {
            schema.put("type", "array");
            addContent("items", type);
            return new JsonArrayFormatVisitor.Base(context);
        }

        @Override
        public JsonMapFormatVisitor expectMapFormat(JavaType type) {
            schema.put("type", "object");
            addContent("additionalProperties", type);
            return new JsonMapFormatVisitor.Base(context);
        }

        private void addContent(String keyword, @Nullable JavaType container) {
            JavaType content = container == null ? null : container.getContentType();
            if (content != null) {
                schema.set(keyword, member(content, value(content, context.findValueSerializer(content))));
            }
        }

        @Override
        public JsonStringFormatVisitor expectStringFormat(@Nullable JavaType type) {
            schema.put("type", "string");
            if (type != null && FORMATS.containsKey(type.getRawClass())) {
                schema.put("format", FORMATS.get(type.getRawClass()));
            }
            return new JsonStringFormatVisitor.Base() {
                @Override
                public void enumTypes(Set<String> constants) {
                    constants.forEach(schema.putArray("enum")::add);
                }
            };
        }

        @Override
        public JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
            schema.put("type", "number");
            return new JsonNumberFormatVisitor.Base();
        }

        @Override
        public JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
            schema.put("type", "integer");
            return new JsonIntegerFormatVisitor.Base();
        }

        @Override
        public JsonBooleanFormatVisitor expectBooleanFormat(JavaType type) {
            schema.put("type", "boolean");
            return new JsonBooleanFormatVisitor.Base();
        }
    }
}
