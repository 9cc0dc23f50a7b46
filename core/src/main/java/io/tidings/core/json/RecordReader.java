package io.tidings.core.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.sym.PropertyNameMatcher;
import tools.jackson.core.util.Named;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/**
 * Reads a record that has no Jackson annotations, with Jackson's readers for its components. Jackson's general way builds
 * each name as a string, lowers its case and adapts a method handle, which together are half the cost of a message.
 */
final class RecordReader extends DelegatingDeserializer {
    private final BeanDeserializerBase standard;
    private final Constructor<?> constructor;
    private SettableBeanProperty[] components;
    private PropertyNameMatcher names;

    @SuppressWarnings("NullAway.Init") // Jackson resolves a reader before it uses it
    RecordReader(BeanDeserializerBase standard, Constructor<?> constructor) {
        super(standard);
        this.standard = standard;
        this.constructor = constructor;
    }

    @Override
    public void resolve(DeserializationContext context) {
        super.resolve(context);
        List<SettableBeanProperty> found = new ArrayList<>();
        standard.creatorProperties().forEachRemaining(found::add);
        found.sort(Comparator.comparingInt(SettableBeanProperty::getCreatorIndex));
        components = found.toArray(SettableBeanProperty[]::new);
        names = context.tokenStreamFactory().constructCINameMatcher(List.<Named>copyOf(found), false, Locale.ROOT);
    }

    /** An annotation on the field that holds the record has changed how it is read, so Jackson does all of it. */
    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> changed) {
        return SingleFields.aroundResolved(changed);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) {
        if (!in.isExpectedStartObjectToken()) {
            return standard.deserialize(in, context);
        }
        @Nullable Object[] values = new Object[constructor.getParameterCount()];
        boolean[] seen = new boolean[components.length];
        for (int i = in.nextNameMatch(names); i != PropertyNameMatcher.MATCH_END_OBJECT; i = in.nextNameMatch(names)) {
            if (i == PropertyNameMatcher.MATCH_ODD_TOKEN) {
                return context.handleUnexpectedToken(getValueType(context), in);
            } else if (i == PropertyNameMatcher.MATCH_UNKNOWN_NAME) {
                in.nextToken();
                in.skipChildren();
            } else if (seen[i]) {
                throw SingleFields.twice(in, handledType());
            } else {
                seen[i] = true;
                values[components[i].getCreatorIndex()] = read(components[i], in, context);
            }
        }
        for (int i = 0; i < seen.length; i++) {
            if (!seen[i]) {
                values[components[i].getCreatorIndex()] =
                        components[i].getValueDeserializer().getAbsentValue(context);
            }
        }
        return create(values, context);
    }

    private @Nullable Object read(SettableBeanProperty component, JsonParser in, DeserializationContext context) {
        in.nextToken();
        try {
            return component.deserialize(in, context);
        } catch (RuntimeException e) {
            throw standard.wrapAndThrow(e, handledType(), component.getName(), context);
        }
    }

    private Object create(@Nullable Object[] values, DeserializationContext context) {
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw context.instantiationException(handledType(), e.getCause());
        } catch (ReflectiveOperationException e) {
            throw context.instantiationException(handledType(), e);
        }
    }
}
