package io.tidings.bench.tidings;

import io.tidings.Address;
import io.tidings.IMessageAdmin;
import io.tidings.bench.Service;
import io.tidings.bench.Sql;
import io.tidings.testing.application.Application;
import io.tidings.testing.services.JtaPool;
import java.util.HashMap;
import java.util.Map;

/** Deploys applications on a suite's service. */
final class Deployments {
    private Deployments() {}

    /** @param settings keys without {@code tidings.}, beside those that reach the service */
    static Application deploy(Service service, Map<String, String> settings, Class<?>... beans) {
        Map<String, String> all = new HashMap<>();
        all.put("service", "bench");
        all.put("transport", service.transport());
        switch (service.transport()) {
            case "sql" -> all.put("sql.datasource", Application.DATASOURCE);
            case "kafka" ->
                all.putAll(Map.of(
                        "kafka.bootstrap-servers",
                        service.broker(),
                        "kafka.prefix",
                        "t" + ProcessHandle.current().pid() + "."));
            case "rabbitmq" -> all.put("rabbitmq.uri", service.broker());
            default -> all.put("memory.capacity", "10000000");
        }
        all.putAll(settings);
        return new Application(
                all, () -> JtaPool.open(service.jdbcUrl(), service.user(), service.password(), Sql.POOL_SIZE), beans);
    }

    /** Resumes the consumers of a source, and pauses them again when the result is closed. */
    static AutoCloseable resume(Application application, Address.Source source) {
        IMessageAdmin admin = application.bean(IMessageAdmin.class);
        admin.resume(source);
        return () -> {
            admin.pause(source);
            while (admin.consumers().stream().anyMatch(consumer -> consumer.held() > 0)) {
                Thread.sleep(10);
            }
        };
    }
}
