package io.tidings.cdi;

import io.tidings.core.host.IWork;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.inject.Instance;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs work in a request scope of its own. */
final class RequestScopes {
    private final Instance<RequestContextController> controllers;
    /** A controller costs more to make than to use. A thread-local one would pin the application to a server's thread. */
    private final Queue<RequestContextController> idle = new ConcurrentLinkedQueue<>();

    RequestScopes(Instance<RequestContextController> controllers) {
        this.controllers = controllers;
    }

    void run(IWork work) throws Exception {
        RequestContextController reused = idle.poll();
        RequestContextController controller = reused != null ? reused : controllers.get();
        boolean activated = controller.activate();
        try {
            work.run();
        } finally {
            if (activated) {
                controller.deactivate();
            }
            idle.add(controller);
        }
    }
}
