package io.tidings.servers.app.handlers;

import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;

/** Uses both annotations that are called Incoming, in one bean. */
@ApplicationScoped
public class ReactiveChannel {
    public record Relayed(String text) {}

    @Inject
    @Channel("relay")
    Emitter<String> emitter;

    @Inject
    IQueue queue;

    public void emit(String text) {
        var _ = emitter.send(text);
    }

    @org.eclipse.microprofile.reactive.messaging.Incoming("relay")
    public void fromChannel(String text) {
        queue.enqueue(new Relayed(text));
    }

    void fromQueue(@Incoming Relayed relayed, Effects effects) {
        effects.add("relayed", relayed.text());
    }
}
