package io.tidings.test;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.ByteArrayAsset;
import org.jboss.shrinkwrap.api.container.ClassContainer;
import org.jboss.shrinkwrap.api.container.LibraryContainer;
import org.jboss.shrinkwrap.api.importer.ExplodedImporter;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;

/** Puts Tidings, as the test's class path has it, and the harness into an archive. */
final class Packaging {
    /** A class of each jar. The SQL transport is optional, and tidings-all holds its own libraries. */
    private static final List<String> LIBRARIES = List.of(
            "io.tidings.IQueue",
            "io.tidings.core.Messaging",
            "io.tidings.cdi.TidingsExtension",
            "io.tidings.memory.MemoryProvider",
            "io.tidings.sql.SqlTransportProvider",
            "tools.jackson.databind.ObjectMapper",
            "tools.jackson.core.JsonParser",
            "com.fasterxml.jackson.annotation.JsonProperty",
            "com.cronutils.model.Cron",
            "org.slf4j.Logger");

    private static final Pattern TIDINGS_JAR = Pattern.compile(".*/tidings-(cdi|all)[^/]*\\.jar");

    private Packaging() {}

    /** A plain jar gets no libraries: it is deployed as it is only in embedded containers, which share the class path. */
    static void addTo(Archive<?> archive, Properties settings) {
        if (archive instanceof EnterpriseArchive ear) {
            JavaArchive harness = ShrinkWrap.create(JavaArchive.class, "tidings-test.jar");
            addHarness(harness, settings);
            ear.addAsLibrary(harness);
        } else if (archive instanceof ClassContainer<?> classes) {
            addHarness(classes, settings);
        }
        boolean hasTidings = archive.getContent().keySet().stream()
                .anyMatch(path -> TIDINGS_JAR.matcher(path.get()).matches());
        if (!hasTidings && archive instanceof LibraryContainer<?> libraries && !(archive instanceof JavaArchive)) {
            LIBRARIES.stream().flatMap(Packaging::locate).distinct().forEach(file -> addLibrary(libraries, file));
        }
    }

    private static void addHarness(ClassContainer<?> archive, Properties settings) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            settings.store(text, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        archive.addClasses(
                MessagingHarness.class,
                Recording.class,
                Sighting.class,
                Idleness.class,
                MovableClock.class,
                TestSettings.class);
        archive.addAsResource(new ByteArrayAsset(text.toByteArray()), TestSettings.RESOURCE);
    }

    /** A module of the same build is a folder of classes rather than a jar. */
    private static void addLibrary(LibraryContainer<?> archive, File file) {
        if (file.isDirectory()) {
            archive.addAsLibrary(ShrinkWrap.create(ExplodedImporter.class, UUID.randomUUID() + ".jar")
                    .importDirectory(file)
                    .as(JavaArchive.class));
        } else {
            archive.addAsLibrary(file);
        }
    }

    private static Stream<File> locate(String className) {
        try {
            Class<?> type = Class.forName(className, false, Packaging.class.getClassLoader());
            return Stream.of(new File(URI.create(
                    type.getProtectionDomain().getCodeSource().getLocation().toString())));
        } catch (ClassNotFoundException e) {
            return Stream.empty();
        }
    }
}
