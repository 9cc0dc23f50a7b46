package io.tidings.cdi;

import static java.util.Objects.requireNonNull;

import io.tidings.ConfigurationException;
import io.tidings.core.host.IHost;
import io.tidings.core.host.IMessageObserver;
import io.tidings.core.host.ITransactionControl;
import io.tidings.core.host.IWork;
import io.tidings.spi.Settings;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.literal.NamedLiteral;
import jakarta.enterprise.util.AnnotationLiteral;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** The container, as the core sees it. */
final class CdiHost implements IHost {
    private static final Pattern APPLICATION_NAME = Pattern.compile("java:(app|module|comp)/.*");

    private final Instance<Object> beans;
    private final ClassLoader classLoader;
    private final Settings settings;
    private final Clock clock;
    private final ContainerThreads threads;
    private final RequestScopes requestScopes;
    private final ITransactionControl transactions;
    private final Observers observers;
    private final @Nullable LibertyContainment containment;
    private volatile @Nullable Executor executor;

    /** @param beans the application's beans, whatever their qualifiers */
    CdiHost(Instance<Object> beans, ClassLoader classLoader) {
        this.beans = beans;
        this.classLoader = classLoader;
        this.settings = readSettings(
                ConfigProvider.getConfig(classLoader),
                Beans.find(beans, Properties.class, new ForTidingsLiteral()).orElseGet(Properties::new));
        this.clock = Beans.find(beans, Clock.class, new ForTidingsLiteral()).orElseGet(Clock::systemUTC);
        this.threads = new ContainerThreads(classLoader);
        this.requestScopes = new RequestScopes(beans);
        this.containment = LibertyContainment.find(classLoader).orElse(null);
        this.observers = new Observers(beans.select(IMessageObserver.class));
        this.transactions = OptionalApi.JTA.isPresent() ? JtaControl.ifManaged(beans) : ITransactionControl.NONE;
    }

    /** Takes what only a thread of the application can reach, for the threads that cannot. */
    void adoptCallersContext() {
        threads.adoptCallersContext();
        transactions.outside(observers::all);
        settings.text("executor").ifPresent(name -> executor = findExecutor(name));
    }

    boolean hasTransactions() {
        return !ITransactionControl.NONE.equals(transactions);
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public ClassLoader classLoader() {
        return classLoader;
    }

    @Override
    public ThreadFactory threads() {
        return threads;
    }

    @Override
    public Optional<Executor> handlerExecutor() {
        return settings.text("executor")
                .map(name -> task -> requireNonNull(executor, name).execute(task));
    }

    @Override
    public Clock clock() {
        return clock;
    }

    @Override
    public ITransactionControl transactions() {
        return transactions;
    }

    @Override
    public IMessageObserver observer() {
        return observers.orNone();
    }

    @Override
    public void inRequestScope(IWork attempt) throws Exception {
        if (containment == null) {
            requestScopes.run(attempt);
        } else {
            containment.run(() -> requestScopes.run(attempt));
        }
    }

    @Override
    public <T> T releasingConnections(Supplier<T> work) {
        return containment == null ? work.get() : containment.get(work);
    }

    @Override
    public <T> T lookup(String name, Class<T> type) {
        return find(name, type)
                .orElseThrow(() -> new ConfigurationException("There is no " + type.getSimpleName()
                        + " with the JNDI name or the bean name '" + name + "'."
                        + (APPLICATION_NAME.matcher(name).matches()
                                ? " Some servers bind such a name only after the startup observers have run;"
                                        + " to send from one, use a global name that the server defines."
                                : "")));
    }

    @Override
    public <T> Optional<T> bean(Class<T> type) {
        return Beans.find(beans, type, Default.Literal.INSTANCE);
    }

    private <T> Optional<T> find(String name, Class<T> type) {
        return Jndi.find(name, type).or(() -> Beans.find(beans, type, NamedLiteral.of(name)));
    }

    private Executor findExecutor(String name) {
        return find(name, Executor.class)
                .orElseThrow(
                        () -> new ConfigurationException(
                                "tidings.executor is '" + name
                                        + "', which names nothing. Set it to the JNDI name of a ManagedExecutorService, or the name of an Executor bean."));
    }

    private static Settings readSettings(Config config, Properties overrides) {
        // Copied, since SmallRye Config's names can be iterated only once.
        List<String> names = new ArrayList<>(overrides.stringPropertyNames());
        config.getPropertyNames().forEach(names::add);
        return new Settings(
                name -> Optional.ofNullable(overrides.getProperty(name))
                        .or(() -> config.getOptionalValue(name, String.class)),
                names);
    }

    private static final class ForTidingsLiteral extends AnnotationLiteral<ForTidings> implements ForTidings {
        private static final long serialVersionUID = 1;
    }
}
