package io.tidings.core.json;

import java.lang.reflect.Constructor;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;

/** Calls a record's constructor by reflection. Jackson adapts a method handle for every message, at a quarter of a read's cost. */
final class QuickRecords extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription.Supplier bean, BeanDeserializerBuilder builder) {
        if (bean.getBeanClass().isRecord()
                && builder.getValueInstantiator() instanceof StdValueInstantiator standard
                && standard.getClass().equals(StdValueInstantiator.class)
                && standard.getWithArgsCreator() instanceof AnnotatedConstructor creator
                && creator.getAnnotated().trySetAccessible()) {
            builder.setValueInstantiator(new Instantiator(standard, creator.getAnnotated()));
        }
        return builder;
    }

    private static final class Instantiator extends StdValueInstantiator {
        private static final long serialVersionUID = 1;

        private final transient Constructor<?> constructor;

        Instantiator(StdValueInstantiator standard, Constructor<?> constructor) {
            super(standard);
            this.constructor = constructor;
        }

        @Override
        public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
            try {
                return constructor.newInstance(arguments);
            } catch (ReflectiveOperationException | IllegalArgumentException e) {
                return context.handleInstantiationProblem(_valueClass, arguments, rewrapCtorProblem(context, e));
            }
        }
    }
}
