package io.tidings.cdi;

import static java.util.Objects.requireNonNull;

import io.tidings.ConfigurationException;
import io.tidings.Incoming;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.AfterTypeDiscovery;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import jakarta.enterprise.inject.spi.WithAnnotations;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notes the beans that have {@link Incoming} methods or are jobs, and fails the deployment if they or the settings are wrong. */
public class TidingsExtension implements Extension {
    private final Set<Class<?>> undiscovered = ConcurrentHashMap.newKeySet();
    private final Collection<DiscoveredBean> handlerBeans = new ConcurrentLinkedQueue<>();
    private final Collection<DiscoveredBean> jobBeans = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Bean<?> lifecycle;

    void begin(@Observes BeforeBeanDiscovery event) {
        undiscovered.addAll(List.of(Lifecycle.class, MessagingBeans.class, JobBeans.class));
        Stream.of(OptionalApi.values()).forEach(api -> api.bean().ifPresent(undiscovered::add));
    }

    void noteType(
            @Observes @WithAnnotations({ApplicationScoped.class, Dependent.class}) ProcessAnnotatedType<?> event) {
        undiscovered.remove(event.getAnnotatedType().getJavaClass());
    }

    /** The jar's beans.xml counts for nothing where discovery is off, or where jars have been merged. */
    void addOwnBeans(@Observes AfterTypeDiscovery event, BeanManager beans) {
        List.copyOf(undiscovered)
                .forEach(type -> event.addAnnotatedType(beans.createAnnotatedType(type), type.getName()));
    }

    void noteBean(@Observes ProcessManagedBean<?> event) {
        DiscoveredBean found = DiscoveredBean.of(event);
        if (JobMethods.isJob(found)) {
            jobBeans.add(found);
        }
        if (found.beanClass() == Lifecycle.class) {
            lifecycle = found.bean();
        } else if (IncomingMethods.areIn(found)) {
            handlerBeans.add(found);
        }
    }

    /** A bean does the work, because on some servers an extension's bean manager cannot see the application. */
    void deploy(@Observes AfterDeploymentValidation event, BeanManager beans) {
        Bean<?> bean = requireNonNull(lifecycle, "An extension has vetoed the beans of Tidings.");
        try {
            ((Lifecycle) beans.getReference(bean, Lifecycle.class, beans.createCreationalContext(bean))).messaging();
        } catch (ConfigurationException e) {
            event.addDeploymentProblem(e);
        }
    }

    List<DiscoveredBean> handlerBeans() {
        return byName(handlerBeans);
    }

    List<DiscoveredBean> jobBeans() {
        return byName(jobBeans);
    }

    private static List<DiscoveredBean> byName(Collection<DiscoveredBean> beans) {
        return beans.stream()
                .sorted(Comparator.comparing(found -> found.beanClass().getName()))
                .toList();
    }
}
