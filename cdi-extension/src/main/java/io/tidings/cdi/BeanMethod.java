package io.tidings.cdi;

import io.tidings.ConfigurationException;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.BeanManager;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.stream.Collectors;

/** A bean's method that Tidings calls, as a handler or as a job. */
record BeanMethod(DiscoveredBean owner, AnnotatedMethod<?> annotated) {
    private static final Logger LOG = System.getLogger(BeanMethod.class.getName());

    /** Such as {@code Billing.charge(OrderSubmitted, Invoices)}. */
    String name() {
        Method method = annotated.getJavaMember();
        return owner.parameterClasses(method).stream()
                .map(Class::getSimpleName)
                .collect(Collectors.joining(
                        ", ", owner.beanClass().getSimpleName() + "." + method.getName() + "(", ")"));
    }

    Type parameterType(int position) {
        return owner.resolve(annotated.getParameters().get(position).getBaseType());
    }

    /** Whether Tidings begins a transaction around each call. */
    boolean isTransactional(BeanManager beans, boolean hasTransactions) {
        boolean asked = new CallAttributes(this, beans).joinsTransaction();
        if (asked && !hasTransactions) {
            LOG.log(Level.WARNING, name() + " is @Transactional, which has no effect without a transaction manager.");
        }
        return asked && hasTransactions;
    }

    /** A deployment error. {@code problem} goes on from the method's name, and says what to change. */
    ConfigurationException mistake(String problem) {
        String inPackage = owner.beanClass().getPackageName();
        return new ConfigurationException((inPackage.isEmpty() ? "" : inPackage + ".") + name() + " " + problem);
    }
}
