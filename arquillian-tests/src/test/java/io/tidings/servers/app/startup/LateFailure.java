package io.tidings.servers.app.startup;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Fails at the last step that can refuse a deployment, after leaving handlers time to start by mistake. */
@WebListener
public class LateFailure implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
        throw new IllegalStateException("The licence has run out");
    }
}
