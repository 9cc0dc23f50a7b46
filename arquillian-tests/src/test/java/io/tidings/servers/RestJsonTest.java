package io.tidings.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.rest.Api;
import io.tidings.servers.app.rest.JacksonPrice;
import io.tidings.servers.app.rest.JsonbPrice;
import io.tidings.servers.container.Server;
import java.io.IOException;
import java.io.InputStream;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** WildFly picks the JSON library for REST by what it finds in the war, and Tidings must not sway it. */
@Tag("one-server")
@ExtendWith(ArquillianExtension.class)
class RestJsonTest {
    @Deployment(name = "jsonb", testable = false)
    static WebArchive jsonb() {
        return Wars.onSql("jsonb", "tidings.transport=memory").addClasses(Api.class, JsonbPrice.class);
    }

    @Deployment(name = "jackson", testable = false)
    static WebArchive jackson() {
        return Wars.onSql("jackson", "tidings.transport=memory")
                .addClass(Api.class)
                .addAsLibrary(ShrinkWrap.create(JavaArchive.class, "prices.jar").addClass(JacksonPrice.class));
    }

    @Test
    void anApplicationWithoutJacksonAnnotationsKeepsJsonB() throws IOException {
        assertThat(price("jsonb")).isEqualTo("{\"by_jsonb\":250}");
    }

    @Test
    void anApplicationWithJacksonAnnotationsKeepsJackson() throws IOException {
        assertThat(price("jackson")).isEqualTo("{\"by_jackson\":250}");
    }

    private static String price(String application) throws IOException {
        try (InputStream answer =
                Server.current().uri("/" + application + "/api/price").toURL().openStream()) {
            return new String(answer.readAllBytes(), UTF_8);
        }
    }
}
