package io.tidings.servers.app.redeploy;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.lang.ref.WeakReference;

/** Notes the class loader of each application that it is in, for {@link Remains} to look for later. */
@WebListener
public class Watched implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        Remains.loaders().add(new WeakReference<>(Watched.class.getClassLoader()));
    }
}
