package io.tidings.servers.app.redeploy;

import io.tidings.IQueue;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

@ApplicationScoped
public class TickSource {
    @Inject
    IQueue queue;

    public void tick(String number) {
        queue.enqueue(new Tick(number));
    }
}
