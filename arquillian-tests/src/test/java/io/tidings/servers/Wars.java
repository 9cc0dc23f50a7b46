package io.tidings.servers;

import io.tidings.servers.app.common.Effects;
import io.tidings.servers.container.Jars;
import java.io.File;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.Asset;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The parts that the deployments are made of. */
final class Wars {
    static final String CONFIGURATION = "META-INF/microprofile-config.properties";

    private Wars() {}

    /** A war that can record effects and be called, and has no library. */
    static WebArchive plain(String name) {
        return ShrinkWrap.create(WebArchive.class, name + ".war")
                .addPackage(Effects.class.getPackage())
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml");
    }

    /** A war with the jars that depending on tidings-cdi and tidings-sql brings. */
    static WebArchive onSql(String name, String... settings) {
        return plain(name).addAsLibraries(tidings()).addAsResource(configuration(name, settings), CONFIGURATION);
    }

    static File[] tidings() {
        return jars("tidings-(api|core|cdi|memory|sql)|jspecify|cron-utils|slf4j-api|"
                + "jackson-annotations|jackson-(core|databind)(?=-3)");
    }

    /** What a test needs to run inside the server. */
    static File[] testLibraries() {
        return jars("assertj-core|awaitility|hamcrest");
    }

    static File[] jars(String artifactIds) {
        return Jars.matching(artifactIds).stream().map(Path::toFile).toArray(File[]::new);
    }

    /** The SQL transport with quick retries; later settings replace earlier ones. */
    static Asset configuration(String service, String... settings) {
        return new StringAsset("""
                tidings.transport=sql
                tidings.sql.datasource=jdbc/shop
                tidings.service=%s
                tidings.retry.initial-delay=50ms
                tidings.retry.max-attempts=3
                %s
                """.formatted(service, String.join("\n", settings)));
    }
}
