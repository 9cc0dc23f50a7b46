package io.tidings.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.ShutdownSignalException;
import io.tidings.ConfigurationException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Looks at, creates and deletes the broker's queues, exchanges and bindings. Looking needs no right to configure. */
final class Catalog {
    private final Connections connections;

    /** @param ready the messages that no consumer holds */
    record QueueState(long ready, int consumers) {
        static final QueueState UNUSED = new QueueState(0, 0);
    }

    Catalog(Connections connections) {
        this.connections = connections;
    }

    Optional<QueueState> queue(String name) {
        return unless(AMQP.NOT_FOUND, "look at queue '" + name + "'", channel -> channel.queueDeclarePassive(name))
                .map(found -> new QueueState(found.getMessageCount(), found.getConsumerCount()));
    }

    boolean exists(Target target) {
        return target.isQueue()
                ? queue(target.name()).isPresent()
                : unless(AMQP.NOT_FOUND, "look at " + target, channel -> channel.exchangeDeclarePassive(target.name()))
                        .isPresent();
    }

    /** Leaves alone a queue that exists, however it was made. */
    void createQueue(String name, Map<String, Object> arguments) {
        if (queue(name).isEmpty()) {
            Optional<String> objection = declareQueue(name, arguments);
            if (objection.isPresent() && queue(name).isEmpty()) {
                throw new ConfigurationException("RabbitMQ refused to create queue '" + name + "': " + objection.get());
            }
        }
    }

    /** Returns the broker's objection, if the arguments are wrong or the queue exists with others. */
    Optional<String> declareQueue(String name, Map<String, Object> arguments) {
        try {
            connections.consuming().ask(channel -> channel.queueDeclare(name, true, false, false, arguments));
            return Optional.empty();
        } catch (IOException | ShutdownSignalException e) {
            if (Failures.refusalCode(e) == AMQP.PRECONDITION_FAILED) {
                return Optional.of(Failures.describe(e));
            }
            throw Failures.translate(e, "create queue '" + name + "'", null);
        }
    }

    /** Leaves alone an exchange that exists, however it was made. */
    void createExchange(String name, BuiltinExchangeType type, Map<String, Object> arguments) {
        if (!exists(Target.exchange(name))) {
            unless(
                    AMQP.PRECONDITION_FAILED,
                    "create exchange '" + name + "'",
                    channel -> channel.exchangeDeclare(name, type, true, false, arguments));
        }
    }

    void bind(String exchange, String pattern, Target to) {
        tell(
                "bind " + to + " to exchange '" + exchange + "'",
                channel -> to.isQueue()
                        ? channel.queueBind(to.name(), exchange, pattern)
                        : channel.exchangeBind(to.name(), exchange, pattern));
    }

    void deleteQueue(String name) {
        if (queue(name).isPresent()) {
            tell("delete queue '" + name + "'", channel -> channel.queueDelete(name));
        }
    }

    private void tell(String action, Link.Question<?> command) {
        try {
            connections.consuming().ask(command);
        } catch (IOException | ShutdownSignalException e) {
            throw Failures.translate(e, action, null);
        }
    }

    private <T> Optional<T> unless(int expectedRefusal, String action, Link.Question<T> question) {
        try {
            return Optional.of(connections.consuming().ask(question));
        } catch (IOException | ShutdownSignalException e) {
            if (Failures.refusalCode(e) == expectedRefusal) {
                return Optional.empty();
            }
            throw Failures.translate(e, action, null);
        }
    }
}
