package io.tidings.cdi;

import static org.awaitility.Awaitility.await;

import com.arjuna.ats.jta.cdi.TransactionExtension;
import io.smallrye.config.PropertiesConfigSource;
import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import java.lang.annotation.Annotation;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An application in Weld SE, configured through SmallRye Config. Register it as an extension, and it stops after each test. */
public final class Application implements AfterEachCallback {
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Map<String, String> settings = new HashMap<>();
    private boolean jta;
    private Config config;
    private WeldContainer container;

    public Application() {
        set("transport", "memory").set("service", "shop").set("retry.initial-delay", "5ms");
    }

    /** Sets a key, given without its prefix. */
    public Application set(String key, String value) {
        settings.put("tidings." + key, value);
        return this;
    }

    public Application withJta() {
        jta = true;
        return this;
    }

    public Application start(Class<?>... beans) {
        ConfigProviderResolver resolver = ConfigProviderResolver.instance();
        config = resolver.getBuilder()
                .withSources(new PropertiesConfigSource(settings, "test", 500))
                .build();
        resolver.registerConfig(config, Application.class.getClassLoader());
        Weld weld = new Weld(UUID.randomUUID().toString())
                .disableDiscovery()
                .skipShutdownHook()
                .addExtension(new TidingsExtension())
                .addBeanClasses(Journal.class)
                .addBeanClasses(beans);
        container = (jta ? weld.addExtension(new TransactionExtension()).addServices(new NarayanaServices()) : weld)
                .initialize();
        return this;
    }

    public <T> T get(Class<T> type, Annotation... qualifiers) {
        return container.select(type, qualifiers).get();
    }

    public IQueue queue() {
        return get(IQueue.class);
    }

    public IPubSub pubSub() {
        return get(IPubSub.class);
    }

    /** Waits until the {@link Journal} has at least so many entries, and returns them all. */
    public List<String> awaitEntries(int count) {
        return eventually(get(Journal.class)::entries, entries -> entries.size() >= count);
    }

    public DeadLetter awaitDeadLetter() {
        return eventually(() -> get(IDeadLetterStore.class).list(DeadLetterQuery.all()), letters -> !letters.isEmpty())
                .get(0);
    }

    public static <T> T eventually(Callable<T> value, Predicate<T> test) {
        return await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).until(value, test);
    }

    public void stop() {
        if (container != null) {
            container.close();
            container = null;
        }
        if (config != null) {
            ConfigProviderResolver.instance().releaseConfig(config);
            config = null;
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        stop();
    }
}
