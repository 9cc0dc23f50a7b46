package io.tidings.servers.app.handlers;

import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.ejb.Singleton;
import jakarta.ejb.Stateless;
import jakarta.enterprise.concurrent.ManagedExecutorDefinition;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.stream.Stream;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Handlers that need an application server. */
public final class EnterpriseBeans {
    public static final String EXECUTOR = "java:app/concurrent/handlers";

    private EnterpriseBeans() {}

    public record Transfer(String id) {}

    public record Audit(String id) {}

    public record Probe(String id) {}

    /** Its first attempt throws a checked exception, for which the container alone would commit. */
    @Stateless
    public static class Teller {
        @Inject
        IQueue queue;

        public void transfer(@Incoming IReceivedMessage<Transfer> message, Effects effects) throws IOException {
            effects.add("transfer", "attempt " + message.attempt());
            queue.enqueue(new Audit("attempt " + message.attempt()));
            if (message.attempt() == 1) {
                throw new IOException("The line is busy");
            }
        }
    }

    @Singleton
    public static class Auditor {
        public void audit(@Incoming Audit audit, Effects effects) {
            effects.add("audit", audit.id());
        }
    }

    @ApplicationScoped
    @ManagedExecutorDefinition(name = EXECUTOR)
    public static class Surroundings {
        void probe(@Incoming Probe probe, Effects effects) throws NamingException {
            effects.add("application", InitialContext.doLookup("java:app/AppName"));
            effects.add(
                    "callers",
                    Stream.of(Thread.currentThread().getStackTrace())
                            .map(StackTraceElement::getClassName)
                            .toList());
        }
    }
}
