package io.tidings.conformance;

import io.tidings.IMessageHandler;
import io.tidings.IReceivedMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A handler that keeps every attempt that it is given, and then passes it on. */
public final class Recording<T> implements IMessageHandler<T> {
    private final List<IReceivedMessage<T>> messages = Collections.synchronizedList(new ArrayList<>());
    private final IMessageHandler<T> then;

    public Recording() {
        this(message -> {});
    }

    public Recording(IMessageHandler<T> then) {
        this.then = then;
    }

    /** One that fails every attempt. */
    public static <T> Recording<T> failing() {
        return new Recording<>(message -> {
            throw new IllegalStateException("out of stock");
        });
    }

    @Override
    public void handle(IReceivedMessage<T> message) throws Exception {
        messages.add(message);
        then.handle(message);
    }

    public List<IReceivedMessage<T>> messages() {
        return List.copyOf(messages);
    }

    public List<T> bodies() {
        return messages().stream().map(IReceivedMessage::body).toList();
    }

    public List<String> ids() {
        return messages().stream().map(IReceivedMessage::id).toList();
    }

    public List<Integer> attempts() {
        return messages().stream().map(IReceivedMessage::attempt).toList();
    }
}
