package io.tidings.servers.app.startup;

import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

public final class Mail {
    private Mail() {}

    public record Letter(int number) {}

    public record Opened() {}

    @ApplicationScoped
    public static class Sender {
        void post(@Observes Startup startup, IQueue queue) {
            queue.enqueueBatch(IntStream.range(0, 100).mapToObj(Letter::new).toList());
        }
    }

    @ApplicationScoped
    public static class Clerk {
        void read(@Incoming IReceivedMessage<Letter> letter, Effects effects) {
            effects.add("startup", "letter on attempt " + letter.attempt());
        }

        void greet(@Incoming IReceivedMessage<Opened> event, Effects effects) {
            effects.add("startup", "event on attempt " + event.attempt());
        }
    }

    @ApplicationScoped
    public static class SlowStart {
        void warmUp(@Observes Startup startup, IPubSub pubSub, Effects effects) throws InterruptedException {
            pubSub.publish(new Opened());
            Thread.sleep(Duration.ofSeconds(10).toMillis());
            effects.add("startup", "warm");
        }
    }

    /** Fails at the last step that can refuse a deployment, after leaving handlers time to start by mistake. */
    @WebListener
    public static class LateFailure implements ServletContextListener {
        @Override
        public void contextInitialized(ServletContextEvent event) {
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            throw new IllegalStateException("The licence has run out");
        }
    }

    @ApplicationScoped
    public static class Muddled {
        void readTwo(@Incoming Letter one, @Incoming Opened other) {}
    }
}
