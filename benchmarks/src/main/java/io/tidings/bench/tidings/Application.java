package io.tidings.bench.tidings;

import io.tidings.Address;
import io.tidings.IMessageAdmin;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import io.tidings.spi.Settings;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Named;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.agroal.narayana.NarayanaTransactionIntegration;
import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.jboss.weld.environment.se.Weld;
import org.jboss.weld.environment.se.WeldContainer;

/** One deployed application. */
final class Application implements AutoCloseable {
    private final WeldContainer container;

    /** @param settings keys without {@code tidings.}, beside those that reach the service */
    Application(Service service, Map<String, String> settings, Class<?>... beans) {
        Map<String, String> all = new HashMap<>(settings);
        all.putIfAbsent("service", "bench");
        all.put("transport", service.transport());
        String prefix = "t" + ProcessHandle.current().pid() + ".";
        switch (service.transport()) {
            case "sql" -> all.put("sql.datasource", "shop");
            case "kafka" -> all.putAll(Map.of("kafka.bootstrap-servers", service.broker(), "kafka.prefix", prefix));
            case "rabbitmq" -> all.put("rabbitmq.uri", service.broker());
            default -> all.put("memory.capacity", "10000000");
        }
        System.getProperties().keySet().removeIf(name -> name.toString().startsWith(Settings.PREFIX));
        all.forEach((key, value) -> System.setProperty(Settings.PREFIX + key, value));
        container = new Weld(UUID.randomUUID().toString()).addBeanClasses(beans).addBeanClass(Pool.class).skipShutdownHook().initialize();
    }

    <T> T bean(Class<T> type) {
        return container.select(type).get();
    }

    /** Resumes the consumers of a source, and pauses them again when the result is closed. */
    AutoCloseable resume(Address.Source source) {
        IMessageAdmin admin = bean(IMessageAdmin.class);
        admin.resume(source);
        return () -> {
            admin.pause(source);
            while (admin.consumers().stream().anyMatch(consumer -> consumer.held() > 0)) {
                Thread.sleep(10);
            }
        };
    }

    @Override
    public void close() {
        container.close();
    }

    /** A pool whose connections join JTA transactions, as a server's do. */
    @Dependent
    static class Pool {
        @Produces
        @Singleton
        @Named("shop")
        DataSource shop() throws SQLException {
            Service service = Service.fromEnvironment();
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(pool -> pool.maxSize(Sql.POOL_SIZE)
                            .transactionIntegration(new NarayanaTransactionIntegration(
                                    com.arjuna.ats.jta.TransactionManager.transactionManager(), new TransactionSynchronizationRegistryImple()))
                            .connectionFactoryConfiguration(factory -> factory.jdbcUrl(service.jdbcUrl())
                                    .principal(new NamePrincipal(service.user()))
                                    .credential(new SimplePassword(service.password())))));
        }
    }
}
