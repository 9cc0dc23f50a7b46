package io.tidings.test;

import static java.util.Objects.requireNonNull;

import io.smallrye.config.inject.ConfigExtension;
import io.tidings.cdi.ForTidings;
import io.tidings.cdi.TidingsExtension;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.InjectionTarget;
import java.util.Properties;
import java.util.UUID;
import org.jboss.weld.environment.se.ContainerLifecycleObserver;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Carries out {@link TidingsTest}. */
final class TidingsJUnitExtension implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(TidingsJUnitExtension.class);

    @Override
    public void beforeEach(ExtensionContext context) {
        TidingsTest test = AnnotationSupport.findAnnotation(
                        context.getRequiredTestClass(), TidingsTest.class, context.getEnclosingTestClasses())
                .orElseThrow();
        WeldContainer container = configure(test).initialize();
        context.getStore(NAMESPACE).put(WeldContainer.class, container);
        RequestContextController request =
                container.select(RequestContextController.class).get();
        request.activate();
        context.getStore(NAMESPACE).put(RequestContextController.class, request);
        context.getRequiredTestInstances()
                .getAllInstances()
                .forEach(instance -> inject(container.getBeanManager(), instance.getClass(), instance));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        ExtensionContext.Store store = context.getStore(NAMESPACE);
        try (var _ = store.remove(WeldContainer.class, WeldContainer.class)) {
            RequestContextController request =
                    store.remove(RequestContextController.class, RequestContextController.class);
            if (request != null) {
                request.deactivate();
            }
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == MessagingHarness.class
                && context.getTestMethod().isPresent();
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return requireNonNull(context.getStore(NAMESPACE).get(WeldContainer.class, WeldContainer.class))
                .select(MessagingHarness.class)
                .get();
    }

    private static Weld configure(TidingsTest test) {
        Properties settings = TestSettings.of(test.settings());
        Weld weld = new Weld("tidings-test-" + UUID.randomUUID())
                .skipShutdownHook()
                .addBeanClasses(MessagingHarness.class, Recording.class, Idleness.class, MovableClock.class)
                .addContainerLifecycleObserver(ContainerLifecycleObserver.afterBeanDiscovery(event -> event.addBean()
                        .types(Properties.class)
                        .qualifiers(MovableClock.class.getAnnotation(ForTidings.class))
                        .createWith(creation -> settings)));
        if (test.value().length > 0) {
            weld.disableDiscovery().addExtension(new TidingsExtension()).addExtension(new ConfigExtension());
        }
        for (Class<?> type : test.value()) {
            add(weld, type);
        }
        return weld;
    }

    @SuppressWarnings("unchecked") // the generic array that Weld's signature asks for
    private static void add(Weld weld, Class<?> type) {
        if (Extension.class.isAssignableFrom(type)) {
            weld.addExtensions(type.asSubclass(Extension.class));
        } else {
            weld.addBeanClass(type);
        }
    }

    private static <T> void inject(BeanManager beans, Class<T> type, Object instance) {
        InjectionTarget<T> target =
                beans.getInjectionTargetFactory(beans.createAnnotatedType(type)).createInjectionTarget(null);
        target.inject(type.cast(instance), beans.createCreationalContext(null));
    }
}
