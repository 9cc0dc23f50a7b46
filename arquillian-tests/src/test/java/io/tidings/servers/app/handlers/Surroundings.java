package io.tidings.servers.app.handlers;

import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.enterprise.concurrent.ManagedExecutorDefinition;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Arrays;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Reports where its handler runs. */
@ApplicationScoped
@ManagedExecutorDefinition(name = Surroundings.EXECUTOR)
public class Surroundings {
    public static final String EXECUTOR = "java:app/concurrent/handlers";

    public record Probe(String id) {}

    void probe(@Incoming Probe probe, Effects effects) throws NamingException {
        effects.add("application", InitialContext.doLookup("java:app/AppName"));
        effects.add("callers", Arrays.toString(Thread.currentThread().getStackTrace()));
    }
}
