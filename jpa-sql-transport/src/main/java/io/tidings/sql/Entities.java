package io.tidings.sql;

import io.tidings.ConfigurationException;
import io.tidings.spi.ITransportContext;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.SharedCacheMode;
import jakarta.persistence.ValidationMode;
import jakarta.persistence.spi.PersistenceProvider;
import jakarta.persistence.spi.PersistenceProviderResolverHolder;
import jakarta.persistence.spi.PersistenceUnitInfo;
import jakarta.persistence.spi.PersistenceUnitTransactionType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import javax.sql.DataSource;

/**
 * The library's own persistence unit, built on the server's provider. A {@code persistence.xml} in a library breaks
 * some servers. The unit is resource-local on a {@link LentDataSource}, so it works alike in and out of JTA.
 */
final class Entities {
    static final List<Class<?>> CLASSES = List.of(
            TransportMessage.class,
            TransportSubscription.class,
            TransportDeadLetter.class,
            TransportDeduplication.class,
            TransportInboxEntry.class,
            TransportJob.class,
            TransportJobSchedule.class);

    /**
     * The length in the mapping of a column that has no limit. Hibernate would take a greater one for a large object on
     * H2, and no provider checks a value against it.
     */
    static final int UNBOUNDED = 1_000_000;

    private Entities() {}

    /** Builds the unit. The provider looks at the database, so a connection must be lent meanwhile. */
    static EntityManagerFactory start(ITransportContext context, DataSource lent) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(context.classLoader());
        try {
            PersistenceProvider provider =
                    context.bean(PersistenceProvider.class).orElseGet(Entities::serversProvider);
            EntityManagerFactory factory = provider.createContainerEntityManagerFactory(
                    describe(provider, lent, context.classLoader()), new HashMap<>());
            factory.createEntityManager().close(); // EclipseLink starts only now
            return factory;
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static PersistenceProvider serversProvider() {
        return PersistenceProviderResolverHolder.getPersistenceProviderResolver().getPersistenceProviders().stream()
                .findFirst()
                .orElseThrow(
                        () -> new ConfigurationException(
                                "The SQL transport needs a JPA provider and found none."
                                        + " Enable the server's, or in Java SE add org.eclipse.persistence:org.eclipse.persistence.jpa."));
    }

    /** A proxy, because each version of Jakarta Persistence adds methods to the interface. */
    private static PersistenceUnitInfo describe(PersistenceProvider provider, DataSource lent, ClassLoader loader) {
        // EclipseLink shares a session between units of one name, also across deployments.
        String name = "tidings-" + UUID.randomUUID();
        String providerName = provider.getClass().getName();
        // EclipseLink needs a root, and Hibernate would scan it.
        Object root = providerName.startsWith("org.hibernate")
                ? null
                : Entities.class.getProtectionDomain().getCodeSource().getLocation();
        Properties properties = properties(name);
        @SuppressWarnings("ReferenceEquality") // a proxy equals only itself
        InvocationHandler answers = (proxy, method, arguments) -> switch (method.getName()) {
            case "getPersistenceUnitName", "toString" -> name;
            case "getPersistenceProviderClassName" -> providerName;
            case "getTransactionType" -> PersistenceUnitTransactionType.RESOURCE_LOCAL;
            case "getNonJtaDataSource" -> lent;
            case "getPersistenceUnitRootUrl" -> root;
            case "getManagedClassNames" ->
                new ArrayList<>(CLASSES.stream().map(Class::getName).toList());
            case "excludeUnlistedClasses" -> true;
            case "getSharedCacheMode" -> SharedCacheMode.NONE;
            case "getValidationMode" -> ValidationMode.NONE;
            case "getProperties" -> properties;
            case "getPersistenceXMLSchemaVersion" -> "3.0";
            case "getClassLoader", "getNewTempClassLoader" -> loader;
            case "hashCode" -> name.hashCode();
            case "equals" -> proxy == arguments[0];
            default -> method.getReturnType() == List.class ? new ArrayList<>() : null;
        };
        return (PersistenceUnitInfo) Proxy.newProxyInstance(
                PersistenceUnitInfo.class.getClassLoader(), new Class<?>[] {PersistenceUnitInfo.class}, answers);
    }

    private static Properties properties(String name) {
        Properties properties = new Properties();
        properties.put("jakarta.persistence.schema-generation.database.action", "none");
        properties.put("eclipselink.session-name", name);
        properties.put("eclipselink.target-server", "None");
        properties.put("eclipselink.weaving", "false");
        properties.put("eclipselink.logging.level", "OFF");
        properties.put("eclipselink.jdbc.batch-writing", "JDBC");
        // Otherwise it takes reads to be outside the transaction, and repeats them when the connection fails.
        properties.put("eclipselink.transaction.join-existing", "true");
        properties.put("hibernate.jdbc.batch_size", "100");
        properties.put("hibernate.query.in_clause_parameter_padding", "true");
        return properties;
    }
}
