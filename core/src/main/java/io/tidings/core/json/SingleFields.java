package io.tidings.core.json;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.sym.PropertyNameMatcher;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.exc.MismatchedInputException;

/**
 * Refuses an object that gives a field twice, as in {@code {"total":1,"Total":2}}, where Jackson would keep the last.
 * The parser cannot do this alone, since the keys of a map may well differ only in letter case.
 */
final class SingleFields extends DelegatingDeserializer {
    private Set<String> fields = Set.of();

    SingleFields(ValueDeserializer<?> standard) {
        super(standard);
    }

    static SingleFields aroundResolved(ValueDeserializer<?> standard) {
        SingleFields reader = new SingleFields(standard);
        reader.findFields();
        return reader;
    }

    static MismatchedInputException twice(JsonParser in, Class<?> type) {
        return MismatchedInputException.from(in, type, "it has the field '" + in.currentName() + "' twice.");
    }

    @Override
    public void resolve(DeserializationContext context) {
        super.resolve(context);
        findFields();
    }

    private void findFields() {
        Set<String> names = new HashSet<>();
        collectAllPropertyNamesTo(names);
        fields = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
        return aroundResolved(standard);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) {
        // An enclosing object's watch has no interest in this one's names.
        JsonParser plain = in instanceof Watch outer ? outer.delegate() : in;
        return _delegatee.deserialize(new Watch(plain), context);
    }

    /** Notes the names of one object as they pass. */
    private final class Watch extends JsonParserDelegate {
        private final TokenStreamContext object;
        private final Set<String> seen = new HashSet<>();

        Watch(JsonParser in) {
            super(in);
            object = in.streamReadContext();
            note();
        }

        @Override
        public JsonToken nextToken() {
            JsonToken token = delegate.nextToken();
            note();
            return token;
        }

        @Override
        public @Nullable String nextName() {
            String name = delegate.nextName();
            note();
            return name;
        }

        @Override
        public int nextNameMatch(PropertyNameMatcher names) {
            int index = delegate.nextNameMatch(names);
            note();
            return index;
        }

        private void note() {
            if (delegate.hasToken(JsonToken.PROPERTY_NAME) && object.equals(delegate.streamReadContext())) {
                String name = delegate.currentName().toLowerCase(Locale.ROOT);
                if (fields.contains(name) && !seen.add(name)) {
                    throw twice(delegate, handledType());
                }
            }
        }
    }
}
