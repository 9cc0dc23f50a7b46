package io.tidings.core.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.std.DelegatingSerializer;

/** Writes instants with {@link UtcInstants}, unless a field has a {@link JsonFormat}. */
final class QuickInstants extends ValueSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public ValueSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription.Supplier type, ValueSerializer<?> standard) {
        return type.getBeanClass() == Instant.class ? new InstantWriter(standard) : standard;
    }

    private static final class InstantWriter extends DelegatingSerializer {
        InstantWriter(ValueSerializer<?> standard) {
            super(standard);
        }

        @Override
        protected ValueSerializer<Object> newDelegatingInstance(ValueSerializer<?> standard) {
            return new InstantWriter(standard);
        }

        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            ValueSerializer<?> writer = super.createContextual(context, property);
            return property != null && property.getAnnotation(JsonFormat.class) != null
                    ? writer.getDelegatee()
                    : writer;
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializationContext context) {
            out.writeString(UtcInstants.format((Instant) value));
        }
    }
}
