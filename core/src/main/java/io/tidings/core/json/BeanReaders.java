package io.tidings.core.json;

import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.util.ClassUtil;

/** Chooses the reader for each type that is read field by field. */
final class BeanReaders extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier type, ValueDeserializer<?> standard) {
        // Jackson can give an inner class its enclosing instance only through its own reader.
        if (!(standard instanceof BeanDeserializerBase bean) || ClassUtil.isNonStaticInnerClass(type.getBeanClass())) {
            return standard;
        }
        return type.getBeanClass().isRecord()
                        && !LosslessTypes.isCustomised(type.getBeanClass())
                        && bean.getValueInstantiator().getWithArgsCreator() instanceof AnnotatedConstructor creator
                        && creator.getAnnotated().trySetAccessible()
                ? new RecordReader(bean, creator.getAnnotated())
                : new SingleFields(bean);
    }
}
