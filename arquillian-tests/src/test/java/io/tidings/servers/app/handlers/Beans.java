package io.tidings.servers.app.handlers;

import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;

/** One bean of each kind that can handle messages without an application server. */
public final class Beans {
    private Beans() {}

    public record Task(String id) {}

    public record News(String id) {}

    public record Question(int number) {}

    public record Trouble(String id, int failures) {}

    @ApplicationScoped
    public static class Worker {
        void work(@Incoming Task task, Effects effects) {
            effects.add("task", task.id());
        }

        @Incoming
        Question answer(Question question) {
            return new Question(question.number() + 1);
        }

        void struggle(@Incoming IReceivedMessage<Trouble> message, Effects effects, Visit visit) {
            effects.add(message.body().id(), "attempt " + message.attempt() + ", use " + visit.use());
            if (message.attempt() <= message.body().failures()) {
                throw new IllegalStateException("Not this time");
            }
        }
    }

    @RequestScoped
    public static class Visit {
        private int uses;

        int use() {
            return ++uses;
        }
    }

    @Dependent
    public static class DependentReader {
        @Inject
        Effects effects;

        void read(@Incoming News news) {
            effects.add(news.id(), "dependent");
        }

        @PreDestroy
        void destroyed() {
            effects.add("destroyed", "dependent");
        }
    }

    @RequestScoped
    public static class RequestScopedReader {
        void read(@Incoming News news, Effects effects) {
            effects.add(news.id(), "request-scoped");
        }
    }

    public abstract static class Reader {
        protected void read(@Incoming News news, Effects effects) {
            effects.add(news.id(), name());
        }

        protected abstract String name();
    }

    @ApplicationScoped
    public static class InheritingReader extends Reader {
        @Override
        protected String name() {
            return "inherited";
        }
    }
}
