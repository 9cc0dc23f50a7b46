package io.tidings.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidings.Address;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.MessageHeaders;
import io.tidings.conformance.PlainContext;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import reactor.core.scheduler.Schedulers;

/** Loads the transport and the SDK as a server loads WEB-INF/lib. */
class UndeployTest extends OnStandIn {
    @Test
    void closingLeavesNoThreadAndLetsTheClassLoaderGo() throws Exception {
        // This thread outlives the application, as a server's threads do. The second run needs pools that the first
        // ended.
        WeakReference<ClassLoader> loader = deployRunAndUndeploy(ClassLoader.getPlatformClassLoader(), 2);

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(threadsOf(loader)).isEmpty());
        await().atMost(PATIENCE).until(() -> {
            System.gc();
            return loader.refersTo(null);
        });
    }

    @Test
    void whereReactorIsTheServersOnlyItsSharedSchedulersStay() throws Exception {
        try (URLClassLoader server = new URLClassLoader(jars("react.*"), ClassLoader.getPlatformClassLoader())) {
            Class<?> schedulers = server.loadClass(Schedulers.class.getName());
            Object shared = schedulers.getMethod("parallel").invoke(null);

            WeakReference<ClassLoader> loader = deployRunAndUndeploy(server, 1);

            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(threadsOf(loader))
                            .allMatch(name -> name.matches("(parallel|boundedElastic)-.*")));
            assertThat(schedulers.getMethod("parallel").invoke(null)).isSameAs(shared);
            schedulers.getMethod("shutdownNow").invoke(null);
        }
    }

    @SuppressWarnings("unchecked")
    private WeakReference<ClassLoader> deployRunAndUndeploy(ClassLoader parent, int runs) throws Exception {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(jars(".*"), parent)) {
            Thread.currentThread().setContextClassLoader(loader);
            var application =
                    (Function<Map<String, String>, List<String>>) loader.loadClass(Application.class.getName())
                            .getConstructor()
                            .newInstance();
            for (int run = 0; run < runs; run++) {
                assertThat(application.apply(namespace.settings())).containsExactly("command", "event");
            }
            return new WeakReference<>(loader);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    private static URL[] jars(String names) throws IOException {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (new File(entry).getName().matches(names)) {
                jars.add(new File(entry).toURI().toURL());
            }
        }
        return jars.toArray(URL[]::new);
    }

    private static List<String> threadsOf(WeakReference<ClassLoader> loader) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread ->
                        thread.getContextClassLoader() != null && loader.refersTo(thread.getContextClassLoader()))
                .map(Thread::getName)
                .toList();
    }

    /** Uses every kind of client, and returns the ids that it received. */
    public static final class Application implements Function<Map<String, String>, List<String>> {
        @Override
        public List<String> apply(Map<String, String> settings) {
            Map<String, String> all = new HashMap<>(settings);
            all.put("tidings.connect-wait-timeout", "5s");
            try (ServiceBusTransport transport =
                    (ServiceBusTransport) new ServiceBusProvider().create(new PlainContext(all, Map.of()))) {
                DestinationDeclaration queue = DestinationDeclaration.of(new Address.Queue("orders"));
                Address.Topic topic = new Address.Topic("events");
                DestinationDeclaration ordered =
                        DestinationDeclaration.of(topic.subscription("billing")).withOrdered(true);
                transport.connect();
                transport.ensure(List.of(queue, ordered));
                transport.send(queue.address(), outgoing("command"));
                transport.send(topic, outgoing("event"));
                List<String> ids = new ArrayList<>();
                for (DestinationDeclaration source : List.of(queue, ordered)) {
                    Delivery delivery = transport
                            .openReceiver(source)
                            .receive(1, Long.MAX_VALUE, Duration.ofSeconds(45))
                            .get(0);
                    transport.deadLetter(List.of(new Parking(delivery, delivery.envelope())));
                    ids.add(delivery.envelope().id());
                }
                transport.deleteDeadLetters(transport.listDeadLetters(DeadLetterQuery.all(), Set.of()));
                return ids;
            }
        }

        private static List<OutgoingMessage> outgoing(String id) {
            return List.of(OutgoingMessage.of(new Envelope(Map.of(MessageHeaders.ID, id), new byte[0])));
        }
    }
}
