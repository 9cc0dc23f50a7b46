package io.tidings.cdi;

import java.util.Optional;

/** The APIs that are used where the container has them. META-INF/beans.xml names the same classes. */
enum OptionalApi {
    JTA("jakarta.transaction.Transactional", "io.tidings.cdi.TransactionBoundaries"),
    HEALTH("org.eclipse.microprofile.health.HealthCheck", "io.tidings.cdi.health.MessagingReadiness"),
    TELEMETRY("io.opentelemetry.api.OpenTelemetry", "io.tidings.cdi.telemetry.Telemetry");

    private final String apiClass;
    private final String beanClass;

    OptionalApi(String apiClass, String beanClass) {
        this.apiClass = apiClass;
        this.beanClass = beanClass;
    }

    boolean isPresent() {
        return load(apiClass).isPresent();
    }

    /** The bean that uses the API, if that is present. */
    Optional<Class<?>> bean() {
        return isPresent() ? load(beanClass) : Optional.empty();
    }

    private static Optional<Class<?>> load(String name) {
        try {
            return Optional.of(Class.forName(name, false, OptionalApi.class.getClassLoader()));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }
}
