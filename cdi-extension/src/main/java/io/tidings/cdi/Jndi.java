package io.tidings.cdi;

import io.tidings.ConfigurationException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Optional;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Looks up what a server binds. In Java SE, nothing is found. */
final class Jndi {
    private static final Logger LOG = System.getLogger(Jndi.class.getName());

    private Jndi() {}

    /** @throws ConfigurationException if the name is bound to something of another type */
    @SuppressWarnings("BanJNDI") // the names are constants or settings, and never come from a message
    static <T> Optional<T> find(String name, Class<T> type) {
        Object bound;
        try {
            bound = InitialContext.doLookup(name);
        } catch (NamingException | RuntimeException e) {
            // Servers throw unchecked exceptions on a thread that has no component.
            LOG.log(Level.DEBUG, () -> name + " is not bound here: " + e);
            return Optional.empty();
        }
        if (bound != null && !type.isInstance(bound)) {
            throw new ConfigurationException("'" + name + "' names a "
                    + bound.getClass().getName() + ". Name a " + type.getSimpleName() + " instead.");
        }
        return Optional.ofNullable(type.cast(bound));
    }
}
