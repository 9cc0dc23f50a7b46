package io.tidings.testing.services;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import com.arjuna.ats.jta.TransactionManager;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.exceptionsorter.PostgreSQLExceptionSorter;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.agroal.narayana.NarayanaTransactionIntegration;
import java.sql.SQLException;
import java.time.Duration;

/**
 * A non-XA pool whose connections join Narayana's transactions, and that drops the broken ones. A module that uses it
 * depends on Narayana and Agroal itself.
 */
public final class JtaPool {
    private static final Duration WAIT_FOR_CONNECTION = Duration.ofSeconds(3);
    private static final Duration CHECK_AFTER_IDLE = Duration.ofSeconds(1);

    private JtaPool() {}

    /** A pool as a server would have it. */
    public static AgroalDataSource open(String url, String user, String password, int size) {
        return open(url, user, password, size, true, WAIT_FOR_CONNECTION);
    }

    public static AgroalDataSource open(
            String url, String user, String password, int size, boolean autoCommit, Duration waitForConnection) {
        try {
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .connectionPoolConfiguration(pool -> pool.maxSize(size)
                            .acquisitionTimeout(waitForConnection)
                            .exceptionSorter(new PostgreSQLExceptionSorter())
                            .connectionValidator(ConnectionValidator.defaultValidator())
                            .idleValidationTimeout(CHECK_AFTER_IDLE)
                            .transactionIntegration(new NarayanaTransactionIntegration(
                                    TransactionManager.transactionManager(),
                                    new TransactionSynchronizationRegistryImple()))
                            .connectionFactoryConfiguration(factory -> factory.jdbcUrl(url)
                                    .autoCommit(autoCommit)
                                    .principal(new NamePrincipal(user))
                                    .credential(new SimplePassword(password)))));
        } catch (SQLException e) {
            throw new IllegalStateException("The pool could not be made.", e);
        }
    }
}
