package io.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import java.io.File;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A program with Weld and SmallRye Config alone, found through beans.xml and configured by its environment. */
class JavaSeTest {
    private static final Pattern OPTIONAL =
            Pattern.compile("transaction|narayana|weld-jta|servlet|ejb|health|opentelemetry|agroal|persistence");

    @ApplicationScoped
    static class Program {
        String greet(@Incoming Order order) {
            return "hello " + order.id();
        }

        public static void main(String[] arguments) {
            try (SeContainer container = SeContainerInitializer.newInstance()
                    .addBeanClasses(Program.class)
                    .initialize()) {
                System.out.println(container.select(IQueue.class).get().request(new Order("world"), String.class));
            }
        }
    }

    @Test
    void itNeedsNoOptionalApiAndEndsWhenItsContainerCloses() {
        ProcessBuilder program = Programs.java(Program.class);
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !OPTIONAL.matcher(new File(entry).getName()).find())
                .collect(Collectors.joining(File.pathSeparator));
        program.environment()
                .putAll(Map.of(
                        "CLASSPATH", classPath, "TIDINGS_TRANSPORT", " Memory ", "TIDINGS_RETRY_MAX_ATTEMPTS", "4"));

        String output = ChildProcess.run(program, Duration.ofMinutes(2));

        assertThat(output).contains("hello world", "4 attempts").doesNotContain("WARN", "Exception", "WELD-000119");
    }
}
