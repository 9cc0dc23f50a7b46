package io.tidings.servers.app.startup;

import io.tidings.IQueue;
import io.tidings.servers.app.startup.Mail.Letter;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import java.util.stream.IntStream;

@ApplicationScoped
public class Postman {
    void post(@Observes Startup startup, IQueue queue) {
        queue.enqueueBatch(IntStream.range(0, 100).mapToObj(Letter::new).toList());
    }
}
