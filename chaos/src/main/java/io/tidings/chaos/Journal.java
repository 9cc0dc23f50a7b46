package io.tidings.chaos;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A file of message numbers. It has no buffer, so what was noted survives SIGKILL, and no database has a say in it. */
final class Journal {
    static final String CONFIRMED = "confirmed";
    static final String HANDLED = "handled";

    private final FileOutputStream file;

    Journal(Path folder, String kind) {
        try {
            file = new FileOutputStream(
                    folder.resolve(kind + "-" + UUID.randomUUID()).toFile(), true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void note(long... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * numbers.length);
        bytes.asLongBuffer().put(numbers);
        try {
            file.write(bytes.array());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What all nodes have noted of one kind. */
    static List<Long> read(Path folder, String kind) throws IOException {
        List<Long> numbers = new ArrayList<>();
        for (Path path : files(folder, kind)) {
            LongBuffer noted = ByteBuffer.wrap(Files.readAllBytes(path)).asLongBuffer();
            while (noted.hasRemaining()) {
                numbers.add(noted.get());
            }
        }
        return numbers;
    }

    static long count(Path folder, String kind) throws IOException {
        return files(folder, kind).stream()
                .mapToLong(path -> path.toFile().length() / Long.BYTES)
                .sum();
    }

    private static List<Path> files(Path folder, String kind) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(path -> String.valueOf(path.getFileName()).startsWith(kind))
                    .toList();
        }
    }
}
