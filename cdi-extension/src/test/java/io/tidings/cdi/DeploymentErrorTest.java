package io.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.MessagingSetup;
import jakarta.ejb.Asynchronous;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.DeploymentException;
import java.io.Serializable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentErrorTest {
    @RegisterExtension
    final Application application = new Application();

    @ApplicationScoped
    static class Wrong {
        @Incoming
        void empty() {}

        void twice(@Incoming Order first, @Incoming Order second) {}

        static void shared(@Incoming Order order) {}

        CompletableFuture<Void> later(@Incoming Order order) {
            return new CompletableFuture<>();
        }

        @Asynchronous
        void detached(@Incoming Order order) {}

        void unsatisfied(@Incoming Order order, Runnable missing) {}

        @SuppressWarnings("rawtypes")
        void raw(@Incoming IReceivedMessage message) {}

        <T> void open(@Incoming T message) {}

        void primitive(@Incoming int number) {}
    }

    @SessionScoped
    static class Basket implements Serializable {
        private static final long serialVersionUID = 1;

        void handle(@Incoming Order order) {}
    }

    @Test
    void oneFailedDeploymentNamesEveryWrongMethod() {
        assertThatThrownBy(() -> application.start(Wrong.class, Basket.class))
                .isInstanceOf(DeploymentException.class)
                .hasMessageContainingAll(
                        "io.tidings.cdi.Wrong.empty() has @Incoming but no parameter",
                        "Wrong.twice(Order, Order) has @Incoming more than once",
                        "Wrong.shared(Order) is static",
                        "Wrong.later(Order) is asynchronous",
                        "Wrong.detached(Order) is asynchronous",
                        "Wrong.unsatisfied(Order, Runnable) has a parameter that cannot be injected: parameter 2",
                        "Wrong.raw(IReceivedMessage) takes a raw IReceivedMessage",
                        "Wrong.open(Object) takes a message of the unknown type T",
                        "Wrong.primitive(int) takes a message of type int",
                        "Basket.handle(Order) is in a @SessionScoped bean");
    }

    interface IOrders {
        void take(@Incoming Order order);
    }

    @ApplicationScoped
    static class Unmarked implements IOrders {
        @Override
        public void take(Order order) {}
    }

    @ApplicationScoped
    static class Marked implements IOrders {
        @Override
        public void take(@Incoming Order order) {}
    }

    @Test
    void incomingInAnInterfaceAloneFailsTheDeployment() {
        assertThatThrownBy(() -> application.start(Unmarked.class, Marked.class))
                .hasMessageContaining("$Unmarked.take has @Incoming only in the interface")
                .hasMessageNotContaining("$Marked");
    }

    @ApplicationScoped
    static class Unrouted {
        void handle(@Incoming Runnable anything) {}
    }

    @Test
    void aMistakeThatTheCoreFindsNamesTheMethodToo() {
        assertThatThrownBy(() -> application.start(Unrouted.class))
                .isInstanceOf(DeploymentException.class)
                .hasMessageContaining("Unrouted.handle(Runnable)");
    }

    @ParameterizedTest
    @CsvSource({
        "transport, '', tidings.transport is not set",
        "retry.max-attempts, many, tidings.retry.max-attempts is 'many'",
        "retry.max-atempts, 3, The nearest one is tidings.retry.max-attempts",
        "executor, concurrent/missing, tidings.executor is 'concurrent/missing'"
    })
    void aWrongSettingFailsTheDeploymentAndNamesItsKey(String key, String value, String message) {
        assertThatThrownBy(() -> application.set(key, value).start()).hasMessageContaining(message);
    }

    @ApplicationScoped
    static class Hasty {
        void configure(@Observes MessagingSetup setup, IQueue queue) {
            queue.enqueue(new Order("too early"));
        }
    }

    @Test
    void aSendDuringTheSetupSaysWhereToSendInstead() {
        assertThatThrownBy(() -> application.start(Hasty.class)).hasMessageContaining("Send from a Startup observer");
    }
}
