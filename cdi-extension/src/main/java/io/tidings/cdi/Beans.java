package io.tidings.cdi;

import io.tidings.ConfigurationException;
import jakarta.enterprise.inject.Instance;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Optional;

/** Finds the beans that an application may or may not have. */
final class Beans {
    private Beans() {}

    /** @throws ConfigurationException if several fit, since taking none of them would be a silent mistake */
    static <T> Optional<T> find(Instance<Object> beans, Class<T> type, Annotation... qualifiers) {
        Instance<T> found = beans.select(type, qualifiers);
        if (found.isAmbiguous()) {
            List<String> names = found.handlesStream()
                    .map(handle -> handle.getBean().getBeanClass().getName())
                    .sorted()
                    .toList();
            throw new ConfigurationException("There are several " + type.getSimpleName() + " beans, from " + names
                    + ". Keep one, or make one an @Alternative with a @Priority.");
        }
        return found.isUnsatisfied() ? Optional.empty() : Optional.of(found.get());
    }
}
