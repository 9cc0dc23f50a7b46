package io.tidings.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

/** Reads bodies as one type. Unknown fields are ignored, unless the body has no others: then it is some other message. */
final class BodyReader {
    private final ObjectReader json;
    private final JavaType type;
    /** Empty if the type takes any shape. */
    private final Set<String> fields = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    /** How our own bodies start, which saves looking through them for a known field. */
    private final byte[] usualStart;

    BodyReader(JsonMapper mapper, Type type) {
        this.type = mapper.constructType(type);
        // A record's reader finds a repeated field by itself, for less than the parser would take.
        this.json = LosslessTypes.hasOnlyRecords(this.type, mapper)
                ? mapper.readerFor(this.type).without(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                : mapper.readerFor(this.type);
        String first = "";
        if (mapper._deserializationContext()
                                .findRootValueDeserializer(this.type)
                                .getDelegatee()
                        instanceof BeanDeserializerBase bean
                && !bean.hasAnySetter()
                && bean.properties().hasNext()) {
            bean.collectAllPropertyNamesTo(fields);
            first = "{\"" + bean.properties().next().getName() + '"';
        }
        this.usualStart = first.getBytes(UTF_8);
    }

    Object read(byte[] body) {
        int length = usualStart.length;
        if (body.length < length || !Arrays.equals(body, 0, length, usualStart, 0, length)) {
            checkSharesAField(body);
        }
        Object message = json.readValue(body);
        if (message == null) {
            throw MismatchedInputException.from(null, type, "it is the JSON value null, from position 0.");
        }
        return message;
    }

    private void checkSharesAField(byte[] body) {
        try (JsonParser parser = json.createParser(body)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return;
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (fields.contains(name)) {
                    return;
                }
                parser.nextToken();
                parser.skipChildren();
            }
            throw MismatchedInputException.from(parser, type, "it has none of the fields " + fields + ".");
        }
    }
}
