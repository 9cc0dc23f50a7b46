package io.tidings.conformance;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs checks on threads of its own, so that they overlap however the build has configured JUnit. */
final class SuiteRun {
    /** A check waits for several conditions in turn; one that needs this many full waits has hung. */
    private static final int WAITS_PER_CHECK = 6;

    private final Broker broker;
    private final ExecutorService threads;

    SuiteRun(Broker broker) {
        this.broker = broker;
        this.threads = Executors.newFixedThreadPool(broker.traits().concurrency());
    }

    Stream<DynamicTest> start(List<Class<? extends Checks>> topics, Pattern selection) {
        List<DynamicTest> tests = topics.stream()
                .flatMap(topic -> Stream.of(topic.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(Check.class))
                .filter(method -> selection.matcher(nameOf(method)).find())
                .filter(method ->
                        Stream.of(method.getAnnotation(Check.class).value()).allMatch(broker.here()::can))
                .map(this::start)
                .toList();
        if (tests.isEmpty()) {
            finish();
            throw new IllegalArgumentException("No check of this transport matches '" + selection + "'.");
        }
        return tests.stream().onClose(this::finish);
    }

    private DynamicTest start(Method check) {
        Future<?> outcome = threads.submit(() -> {
            try (Checks checks = (Checks) check.getDeclaringClass()
                    .getDeclaredConstructor(Broker.class)
                    .newInstance(broker)) {
                return check.invoke(checks);
            }
        });
        return DynamicTest.dynamicTest(nameOf(check), () -> report(nameOf(check), outcome));
    }

    /** Puts the name in the failure, as build tools show only the number of a dynamic test. */
    private void report(String name, Future<?> outcome) throws InterruptedException {
        try {
            outcome.get(broker.traits().timeout().multipliedBy(WAITS_PER_CHECK).toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            Throwable cause =
                    e.getCause() instanceof InvocationTargetException thrown ? thrown.getCause() : e.getCause();
            throw new AssertionError(name + ": " + cause, cause);
        } catch (TimeoutException e) {
            outcome.cancel(true);
            throw new AssertionError(name + " hangs.", e);
        }
    }

    private void finish() {
        threads.shutdownNow();
        broker.close();
    }

    private static String nameOf(Method check) {
        return check.getDeclaringClass().getSimpleName() + "." + check.getName();
    }
}
