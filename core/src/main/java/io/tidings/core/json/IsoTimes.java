package io.tidings.core.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/**
 * Reads times from ISO-8601 text alone, unless a field has a {@link JsonFormat}. Jackson would take a bare number for
 * seconds, where half of all senders mean milliseconds.
 */
final class IsoTimes extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;
    private static final Set<Class<?>> TYPES =
            Set.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class, Duration.class, Date.class);
    private static final Pattern NUMBER = Pattern.compile("\\s*+[-+]?[\\d.]*+\\s*+");

    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier type, ValueDeserializer<?> standard) {
        return TYPES.contains(type.getBeanClass()) ? new TimeReader(standard) : standard;
    }

    private static final class TimeReader extends DelegatingDeserializer {
        TimeReader(ValueDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new TimeReader(standard);
        }

        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            ValueDeserializer<?> reader = super.createContextual(context, property);
            return property != null && property.getAnnotation(JsonFormat.class) != null
                    ? reader.getDelegatee()
                    : reader;
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) {
            boolean text = in.hasToken(JsonToken.VALUE_STRING);
            if (text && _valueClass == Instant.class) {
                Instant instant =
                        UtcInstants.parse(in.getStringCharacters(), in.getStringOffset(), in.getStringLength());
                if (instant != null) {
                    return instant;
                }
            }
            if (!text || NUMBER.matcher(in.getString()).matches()) {
                return context.reportInputMismatch(this, "write the %s as ISO-8601 text.", _valueClass.getSimpleName());
            }
            return _delegatee.deserialize(in, context);
        }
    }
}
