package io.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.IMessageAdmin;
import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.cdi.elsewhere.InheritedHandler;
import io.tidings.core.Messaging;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Alternative;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.inject.Qualifier;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Collections;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandlerInvocationTest {
    @RegisterExtension
    final Application application = new Application();

    @ApplicationScoped
    static class OnParameter {
        void handle(Journal journal, @Incoming Order order) {
            journal.add(order.id());
        }
    }

    @ApplicationScoped
    static class OnMethod {
        @Incoming
        public void handle(IReceivedMessage<Order> message, Journal journal) {
            journal.add(message.body().id());
        }
    }

    @ApplicationScoped
    static class Private {
        @Inject
        Journal journal;

        @SuppressWarnings("UnusedMethod")
        private void handle(@Incoming Order order) {
            journal.add(order.id());
        }
    }

    @ApplicationScoped
    static class Inheriting extends InheritedHandler<Order> {
        @Produces
        static Function<Order, String> describer() {
            return Order::id;
        }
    }

    abstract static class Template<T> {
        abstract void handle(@Incoming T message, Journal journal);
    }

    @ApplicationScoped
    static class Overriding extends Template<Order> {
        @Override
        void handle(Order order, Journal journal) {
            journal.add(order.id());
        }
    }

    @ApplicationScoped
    static class Reannotating extends Template<Order> {
        @Override
        void handle(@Incoming Order order, Journal journal) {
            journal.add(order.id());
        }
    }

    interface WithDefault {
        default void handle(@Incoming Order order, Journal journal) {
            journal.add(order.id());
        }
    }

    @jakarta.inject.Singleton
    static class Implementing implements WithDefault {}

    @ParameterizedTest
    @ValueSource(
            classes = {
                OnParameter.class,
                OnMethod.class,
                Private.class,
                Inheriting.class,
                Overriding.class,
                Reannotating.class,
                Implementing.class
            })
    void everyFormOfHandlerGetsWhatIsEnqueuedAndWhatIsPublished(Class<?> bean) {
        application.start(bean);

        application.queue().enqueue(new Order("enqueued"));
        application.pubSub().publish(new Order("published"));

        assertThat(application.awaitEntries(2)).containsExactlyInAnyOrder("enqueued", "published");
        assertThat(application.get(Messaging.class).handlers()).hasSize(2);
    }

    @RequestScoped
    static class Visit {
        int calls;

        @Inject
        Journal journal;

        int count() {
            return ++calls;
        }

        @PreDestroy
        void end() {
            journal.add("request ended");
        }
    }

    @RequestScoped
    static class FailingOnce {
        @Inject
        Visit injected;

        int calls;

        void handle(@Incoming IReceivedMessage<Order> message, Visit parameter, Journal journal) throws IOException {
            journal.add("call " + ++calls + ", visits " + injected.count() + parameter.count());
            if (message.attempt() == 1) {
                throw new IOException("once");
            }
        }
    }

    @Test
    void eachAttemptHasAFreshRequestScope() {
        application.start(Visit.class, FailingOnce.class).queue().enqueue(new Order("1"));

        assertThat(application.awaitEntries(4))
                .containsExactly("call 1, visits 12", "request ended", "call 1, visits 12", "request ended");
    }

    @Test
    void aConsumerStartedInCodeHasARequestScopeToo() {
        Visit visit = application.start(Visit.class).get(Visit.class);
        application.queue().startConsumer(Order.class, message -> visit.count());

        application.queue().enqueue(new Order("1"));

        assertThat(application.awaitEntries(1)).containsExactly("request ended");
    }

    @ApplicationScoped
    static class ScopingExecutor {
        @Produces
        @Named("scoping")
        Executor executor(ScopingExecutor self) {
            return task -> new Thread(() -> self.runInScope(task)).start();
        }

        @ActivateRequestContext
        void runInScope(Runnable task) {
            task.run();
        }

        void handle(@Incoming(maxConcurrency = 1) Order order, Visit visit, Journal journal) {
            journal.add("visit " + visit.count());
        }
    }

    @Test
    void attemptsShareNothingOnAnExecutorThatOpensARequestScopeItself() {
        application.set("executor", "scoping").start(Visit.class, ScopingExecutor.class);

        application.queue().enqueueBatch(Collections.nCopies(200, new Order("1")));

        assertThat(application.awaitEntries(400)).containsOnly("visit 1", "request ended");
    }

    @Qualifier
    @Retention(RetentionPolicy.RUNTIME)
    @interface Loud {}

    @Dependent
    static class Greetings {
        @Produces
        String plain() {
            return "hello";
        }

        @Produces
        @Loud
        String loud(InjectionPoint point) {
            return "HELLO " + point.getMember().getName();
        }
    }

    @Dependent
    static class Tool {
        @Inject
        Journal journal;

        @PreDestroy
        void end() {
            journal.add("tool ended");
        }
    }

    @Dependent
    static class ShortLived {
        @Inject
        Journal journal;

        void handle(@Incoming Order order, String plain, @Loud String loud, Tool tool, Event<Order> event) {
            journal.add(plain + ", " + loud);
            throw new IllegalStateException("even so");
        }

        @PreDestroy
        void end() {
            journal.add("handler ended");
        }
    }

    @Test
    void dependentsAreChosenByQualifierAndDestroyedAfterTheCall() {
        application.set("retry.max-attempts", "1").start(Greetings.class, Tool.class, ShortLived.class);

        application.queue().enqueue(new Order("1"));

        assertThat(application.awaitDeadLetter().reason()).contains("IllegalStateException: even so");
        assertThat(application.awaitEntries(3))
                .startsWith("hello, HELLO handle")
                .containsExactlyInAnyOrder("hello, HELLO handle", "tool ended", "handler ended");
    }

    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    @interface Audited {}

    @Audited
    @Interceptor
    @Priority(1)
    static class Auditor {
        @Inject
        Journal journal;

        @AroundInvoke
        Object around(InvocationContext call) throws Exception {
            journal.add("audited " + call.getMethod().getName());
            return call.proceed();
        }
    }

    @ApplicationScoped
    static class Answering {
        @Audited
        String answer(@Incoming Order order) {
            return "got " + order.id();
        }
    }

    @Dependent
    @Audited
    static class AnsweringDependent extends Answering {}

    @ParameterizedTest
    @ValueSource(classes = {Answering.class, AnsweringDependent.class})
    void interceptorsRunAndTheReturnedValueAnswersARequest(Class<?> bean) {
        application.start(Auditor.class, bean);

        assertThat(application.queue().request(new Order("7"), String.class)).isEqualTo("got 7");
        assertThat(application.awaitEntries(1)).containsExactly("audited answer");
    }

    @Alternative
    @ApplicationScoped
    static class Disabled extends OnParameter {}

    @Test
    void aBeanThatIsNotEnabledListensToNothing() {
        assertThat(application.start(Disabled.class).get(IMessageAdmin.class).consumers())
                .isEmpty();
    }
}
