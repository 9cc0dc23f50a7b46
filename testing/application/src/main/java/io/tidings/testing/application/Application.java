package io.tidings.testing.application;

import io.tidings.spi.Settings;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.literal.NamedLiteral;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jboss.weld.bootstrap.event.WeldAfterBeanDiscovery;
import org.jboss.weld.environment.se.ContainerLifecycleObserver;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;

/** One deployed application. Its configuration is system properties, so applications in one JVM start one by one. */
public final class Application implements AutoCloseable {
    /** The bean name of the datasource. */
    public static final String DATASOURCE = "shop";

    private final WeldContainer container;

    /** @param settings by their keys without {@code tidings.} */
    public Application(Map<String, String> settings, Supplier<DataSource> dataSource, Class<?>... beans) {
        System.getProperties().keySet().removeIf(name -> name.toString().startsWith(Settings.PREFIX));
        settings.forEach((key, value) -> System.setProperty(Settings.PREFIX + key, value));
        Consumer<WeldAfterBeanDiscovery> addDataSource = event -> event.<DataSource>addBean()
                .types(DataSource.class)
                .name(DATASOURCE)
                .qualifiers(NamedLiteral.of(DATASOURCE), Default.Literal.INSTANCE, Any.Literal.INSTANCE)
                .scope(Singleton.class)
                .createWith(context -> dataSource.get());
        container = new Weld(UUID.randomUUID().toString())
                .addBeanClasses(beans)
                .addContainerLifecycleObserver(ContainerLifecycleObserver.afterBeanDiscovery(addDataSource))
                .skipShutdownHook()
                .initialize();
    }

    public <T> T bean(Class<T> type) {
        return container.select(type).get();
    }

    @Override
    public void close() {
        container.close();
    }
}
