package io.tidings.core.json;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.std.DelegatingSerializer;

/**
 * The checks on numbers for which Jackson has no setting. It would write more digits than it reads, read 1e400 as
 * infinity and 200 as the byte -56, and hand over a 1e999999999 on which any sum takes minutes.
 */
final class BoundedNumbers {
    private static final Set<Class<?>> READ_LOOSELY =
            Set.of(BigDecimal.class, double.class, Double.class, float.class, Float.class, byte.class, Byte.class);
    /** The parser's limit counts the sign, the point and the exponent too. */
    private static final int MAX_PRECISION = Mapping.MAX_DIGITS - 10;

    private BoundedNumbers() {}

    private static boolean isTooLong(BigDecimal number) {
        return number.precision() > MAX_PRECISION || Math.abs((long) number.scale()) > Mapping.MAX_DIGITS;
    }

    static final class Writing extends ValueSerializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public ValueSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription.Supplier type, ValueSerializer<?> standard) {
            Class<?> raw = type.getBeanClass();
            return raw == BigDecimal.class || raw == BigInteger.class ? new NumberWriter(standard) : standard;
        }
    }

    static final class Reading extends ValueDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier type, ValueDeserializer<?> standard) {
            return READ_LOOSELY.contains(type.getBeanClass()) ? new NumberReader(standard) : standard;
        }
    }

    private static final class NumberWriter extends DelegatingSerializer {
        NumberWriter(ValueSerializer<?> standard) {
            super(standard);
        }

        @Override
        protected ValueSerializer<Object> newDelegatingInstance(ValueSerializer<?> standard) {
            return new NumberWriter(standard);
        }

        @Override
        public void serialize(Object value, JsonGenerator out, SerializationContext context) {
            if ((value instanceof BigDecimal decimal && isTooLong(decimal))
                    || (value instanceof BigInteger whole && isTooLong(new BigDecimal(whole)))) {
                throw DatabindException.from(out, "the number has more than " + MAX_PRECISION + " digits.");
            }
            super.serialize(value, out, context);
        }
    }

    private static final class NumberReader extends DelegatingDeserializer {
        NumberReader(ValueDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new NumberReader(standard);
        }

        @Override
        public @Nullable Object deserialize(JsonParser in, DeserializationContext context) {
            Object value = _delegatee.deserialize(in, context);
            if (value instanceof Number number && !fits(number, in)) {
                return context.reportInputMismatch(
                        this,
                        "the number is out of range for %s.",
                        handledType().getSimpleName());
            }
            return value;
        }

        private static boolean fits(Number number, JsonParser in) {
            if (number instanceof BigDecimal decimal) {
                return !isTooLong(decimal);
            }
            if (number instanceof Byte) {
                return number.intValue() >= 0 || in.getString().contains("-");
            }
            return !Double.isInfinite(number.doubleValue()) || in.getString().contains("Inf");
        }
    }
}
