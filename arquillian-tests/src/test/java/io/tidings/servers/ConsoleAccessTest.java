package io.tidings.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.console.Depot;
import io.tidings.servers.container.Server;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Who gets into the console, on every server. */
@ExtendWith(ArquillianExtension.class)
class ConsoleAccessTest {
    private static final String CONSOLE = "/guarded/admin/messaging/";
    private static final String LABELS = "{\"name\":\"labels\"}";
    private static final String[] OWN_PAGE = {"X-Tidings-Console", "true"};

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Deployment(testable = false)
    static WebArchive war() {
        return depot(
                "guarded",
                "tidings.transport=memory",
                "tidings.sql.datasource=",
                "tidings.console.role=admin, operator",
                "tidings.console.path=admin/messaging/");
    }

    static WebArchive depot(String name, String... settings) {
        return Wars.onSql(name, settings)
                .addPackage(Depot.class.getPackage())
                .addAsLibraries(Wars.jars("tidings-console"));
    }

    @Test
    void onlyAUserInTheRoleGetsThePageItsFilesAndItsApi() throws Exception {
        for (String path : List.of("", "main.js", "api/sources", "api/jobs", "api/topology", "api/asyncapi.json")) {
            assertThat(get(null, CONSOLE + path).statusCode()).as(path).isEqualTo(401);
            assertThat(get("operator:wrong", CONSOLE + path).statusCode())
                    .as(path)
                    .isEqualTo(401);
            assertThat(get("customer:secret", CONSOLE + path).statusCode())
                    .as(path)
                    .isEqualTo(403);
            assertThat(get("operator:secret", CONSOLE + path).statusCode())
                    .as(path)
                    .isEqualTo(200);
        }
    }

    @Test
    void thePageHasAStrictPolicyAndNothingElseOfTheJarIsServed() throws Exception {
        assertThat(get("admin:secret", CONSOLE)
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(get("admin:secret", "/guarded/admin/messaging")
                        .headers()
                        .firstValue("Location")
                        .orElseThrow())
                .endsWith("messaging/");
        assertThat(get("admin:secret", CONSOLE + "Api.class").statusCode()).isEqualTo(404);
    }

    @Test
    void aChangeIsRefusedUnlessItComesFromTheConsolesOwnPage() throws Exception {
        List<HttpResponse<String>> refused = List.of(
                post("sources/pause", LABELS, "Accept", "*/*"),
                post("sources/pause", LABELS, "X-Tidings-Console", "true", "Sec-Fetch-Site", "same-site"),
                post("sources/pause", LABELS, "X-Tidings-Console", "true", "Origin", "http://127.0.0.1:1"));

        assertThat(refused).extracting(HttpResponse::statusCode).containsOnly(403);
        assertThat(get("admin:secret", CONSOLE + "api/sources/pause?name=labels")
                        .statusCode())
                .isEqualTo(404);
        assertThat(get("admin:secret", CONSOLE + "api/sources").body()).doesNotContain("PAUSED");

        String origin = Server.current().uri("").toString();
        assertThat(post("sources/pause", LABELS, "X-Tidings-Console", "true", "Origin", origin)
                        .statusCode())
                .isEqualTo(200);
        assertThat(get("admin:secret", CONSOLE + "api/sources").body()).contains("PAUSED");
        Patience.eventually().until(() -> Server.current().log().contains("admin did sources/pause"));
    }

    @Test
    void aWrongRequestIsToldWhatIsWrong() throws Exception {
        assertThat(post("sources/pause", "{", OWN_PAGE).body()).contains("not JSON");
        assertThat(post("sources/pause", "{}", OWN_PAGE).body()).contains("'name' is missing");
        assertThat(post("sources/pause", "{\"name\":\"lables\"}", OWN_PAGE).body())
                .contains("does not consume");
        assertThat(post("dead-letters/delete-matching", "{}", OWN_PAGE).body()).contains("'until' is missing");
        assertThat(get("admin:secret", CONSOLE + "api/jobs?status=late").body()).contains("'status' must be one of");
        assertThat(get("admin:secret", CONSOLE + "api/dead-letters?offset=-1").statusCode())
                .isEqualTo(400);
    }

    @Test
    @Tag("one-server")
    void withoutARoleNothingIsServedAndTheDocumentIsStillThereForCode() throws Exception {
        WebArchive closed = depot("closed", "tidings.transport=memory", "tidings.sql.datasource=");
        Server.current().deploy(closed);
        try {
            assertThat(new Application("closed").call(Depot.class, "asyncApi")).contains("receive.queue.labels");
            assertThat(get("operator:secret", "/closed/tidings/").statusCode()).isEqualTo(404);
            assertThat(get("operator:secret", "/closed/tidings/api/sources").statusCode())
                    .isEqualTo(404);
        } finally {
            Server.current().undeploy(closed);
        }
    }

    private HttpResponse<String> get(String login, String path) throws Exception {
        return http.send(request(login, path).build(), HttpResponse.BodyHandlers.ofString());
    }

    private HttpResponse<String> post(String path, String body, String... headers) throws Exception {
        HttpRequest.Builder request =
                request("admin:secret", CONSOLE + "api/" + path).headers(headers);
        return http.send(
                request.POST(HttpRequest.BodyPublishers.ofString(body)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(String login, String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(Server.current().uri(path)).timeout(Duration.ofMinutes(1));
        return login == null
                ? request
                : request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
}
