package io.tidings.servers;

import static io.tidings.servers.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.observed.Kitchen;
import io.tidings.servers.container.Server;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One war on every server. Payara has health and telemetry, Liberty here only health, and WildFly's default neither. */
@ExtendWith(ArquillianExtension.class)
class ObservabilityTest {
    private static final String SERVER = System.getProperty("server");

    private final Application kitchen = new Application("kitchen");

    @Deployment(testable = false)
    static WebArchive war() {
        return Wars.onSql(
                        "kitchen",
                        "tidings.transport=memory",
                        "tidings.sql.datasource=",
                        "tidings.stuck-after=1s",
                        "otel.sdk.disabled=false",
                        "otel.traces.exporter=none",
                        "otel.metrics.exporter=none",
                        "otel.logs.exporter=none")
                .addClass(Kitchen.class);
    }

    @Test
    void oneTraceRunsThroughARetryAndAFurtherSendWhereTheServerTraces() throws Exception {
        kitchen.call(Kitchen.class, "order", "soup");

        String trace = SERVER.startsWith("payara") ? "([0-9a-f]{32})" : "(none)";
        eventually()
                .untilAsserted(
                        () -> assertThat(kitchen.call(Kitchen.class, "traces")).matches(trace + ",\\1,\\1"));
        assertThat(Server.current().log())
                .doesNotContain("A message observer failed")
                .doesNotContainPattern("(NoClassDefFound|ClassNotFound|WELD-000119).*(telemetry|health)");
    }

    @Test
    void readinessNamesAStuckConsumerWhereTheServerHasHealth() throws Exception {
        if (SERVER.equals("wildfly")) {
            assertThat(readiness()).startsWith("404");
            return;
        }
        eventually()
                .untilAsserted(() -> assertThat(readiness()).startsWith("200").contains("tidings", "memory transport"));

        kitchen.call(Kitchen.class, "hang");
        try {
            eventually()
                    .untilAsserted(
                            () -> assertThat(readiness()).startsWith("503").contains("stuck (Kitchen.stand(Wait))"));
        } finally {
            kitchen.call(Kitchen.class, "release");
        }

        eventually().untilAsserted(() -> assertThat(readiness()).startsWith("200"));
    }

    private static String readiness() throws IOException, InterruptedException {
        HttpResponse<String> response = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                        HttpRequest.newBuilder(Server.current().uri("/health/ready"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
