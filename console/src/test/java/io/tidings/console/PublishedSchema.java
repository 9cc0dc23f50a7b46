package io.tidings.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The AsyncAPI Initiative's JSON Schema of AsyncAPI 3.0, from the npm package @asyncapi/specs (Apache-2.0). */
final class PublishedSchema {
    private static final String VERSION = "6.11.1";

    private PublishedSchema() {}

    static Schema load() throws IOException {
        Path folder = Path.of("target", "asyncapi-specs-" + VERSION).toAbsolutePath();
        // In this variant every reference is local, so validating fetches nothing.
        Path file = folder.resolve("node_modules/@asyncapi/specs/schemas/3.0.0-without-$id.json");
        if (!Files.exists(file)) {
            Path bin = Programs.bin("npm");
            ProcessBuilder install = new ProcessBuilder(
                    bin.resolve("npm").toString(),
                    "install",
                    "--prefix",
                    Files.createDirectories(folder).toString(),
                    "--prefer-offline",
                    "--ignore-scripts",
                    "--no-audit",
                    "--no-fund",
                    "--no-update-notifier",
                    "@asyncapi/specs@" + VERSION);
            install.environment().merge("PATH", bin.toString(), (path, own) -> own + File.pathSeparator + path);
            ChildProcess npm = ChildProcess.start(install);
            npm.awaitExit(Duration.ofMinutes(3));
            assertThat(file).as(npm.output()).exists();
        }
        return draft7(JsonMapper.shared().readTree(file));
    }

    static Schema draft7(JsonNode schema) {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(schema);
    }
}
