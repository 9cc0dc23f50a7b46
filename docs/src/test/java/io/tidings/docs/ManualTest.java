package io.tidings.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");

    @Test
    void everyJavaBlockIsPartOfACompiledSourceFile() throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path source : files(ROOT, ".java")) {
            sources.add(JavaBlock.essence(Files.readString(source)));
        }

        List<String> uncompiled = new ArrayList<>();
        for (Path page : pages()) {
            JavaBlock.in(Files.readString(page)).stream()
                    .filter(block -> sources.stream().noneMatch(block::isPartOf))
                    .forEach(block -> uncompiled.add(ROOT.relativize(page) + ":" + block.line()));
        }

        assertThat(uncompiled)
                .as("Java blocks to copy into a class under docs/src/test/java")
                .isEmpty();
    }

    @Test
    void everyLinkBetweenPagesLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (Matcher link = LOCAL_LINK.matcher(Files.readString(page)); link.find(); ) {
                if (!leadsSomewhere(page, link.group(1))) {
                    broken.add(ROOT.relativize(page) + " -> " + link.group(1));
                }
            }
        }

        assertThat(broken).isEmpty();
    }

    @Test
    void aBlockMatchesWhateverItsLayoutButNotWithOtherCode() {
        JavaBlock block = JavaBlock.in("Text\n\n```java\nsend(\"a b\"); // why\n// ...\nstop();\n```\n")
                .get(0);

        assertThat(block.line()).isEqualTo(3);
        assertThat(block.isPartOf(JavaBlock.essence("send(\n  \"a b\");\nlog();\nstop();")))
                .isTrue();
        assertThat(block.isPartOf(JavaBlock.essence("send(\"ab\"); stop();"))).isFalse();
        assertThat(block.isPartOf(JavaBlock.essence("stop(); send(\"a b\");"))).isFalse();
        assertThat(block.isPartOf(JavaBlock.essence("/* send(\"a b\"); */ stop();")))
                .isFalse();
    }

    private static boolean leadsSomewhere(Path page, String link) throws IOException {
        String[] fileAndHeading = link.split("#", 2);
        Path file = fileAndHeading[0].isEmpty() ? page : page.resolveSibling(fileAndHeading[0]);
        return Files.exists(file)
                && (fileAndHeading.length == 1 || anchors(file).contains(fileAndHeading[1]));
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.replaceAll("[^\\w -]", "").strip())
                .map(words -> words.toLowerCase(Locale.ROOT).replace(' ', '-'))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = files(ROOT, ".md");
        assertThat(pages).isNotEmpty();
        return pages;
    }

    private static List<Path> files(Path folder, String ending) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.sorted().toList()) {
                String name = entry.getFileName().toString();
                if (name.endsWith(ending)) {
                    found.add(entry);
                } else if (Files.isDirectory(entry) && !name.startsWith(".") && !name.equals("target")) {
                    found.addAll(files(entry, ending));
                }
            }
        }
        return found;
    }
}
