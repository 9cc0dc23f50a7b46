package io.tidings.servicebus.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.MessageAnnotations;
import org.apache.qpid.proton.codec.DroppingWritableBuffer;
import org.apache.qpid.proton.message.Message;

/** A message in an entity. */
final class Stored {
    static final int MAX_SIZE = 256 * 1024;

    private static final Symbol DUE = Symbol.valueOf("x-opt-scheduled-enqueue-time");
    private static final int ACTIVE = 0;
    private static final int SCHEDULED = 2;

    final long sequenceNumber;
    final Message message;
    final Instant enqueued = Instant.now();
    final boolean scheduled;
    int deliveryCount;

    Stored(long sequenceNumber, Message message, boolean scheduled) {
        this.sequenceNumber = sequenceNumber;
        this.message = decode(encode(message));
        this.scheduled = scheduled;
    }

    static Message decode(Binary bytes) {
        Message message = Proton.message();
        message.decode(bytes.getArray(), bytes.getArrayOffset(), bytes.getLength());
        return message;
    }

    static Binary encode(Message message) {
        byte[] bytes = new byte[message.encode(new DroppingWritableBuffer()) + Long.BYTES];
        return new Binary(bytes, 0, message.encode(bytes, 0, bytes.length));
    }

    static Map<String, Object> properties(Message message) {
        return message.getApplicationProperties() == null
                ? Map.of()
                : message.getApplicationProperties().getValue();
    }

    static Instant due(Message message) {
        Object due = message.getMessageAnnotations() == null
                ? null
                : message.getMessageAnnotations().getValue().get(DUE);
        return due instanceof Date date ? date.toInstant() : Instant.EPOCH;
    }

    /** Applies the documented quotas. */
    static void checkLimits(Message message) {
        int total = 0;
        for (Map.Entry<String, Object> property : properties(message).entrySet()) {
            int size = (property.getKey() + property.getValue()).getBytes(UTF_8).length;
            Refusal.check(size <= 32 * 1024, "A property is larger than 32 KB.");
            total += size;
        }
        Refusal.check(total <= 64 * 1024, "The properties are larger than 64 KB.");
        Refusal.check(String.valueOf(message.getMessageId()).length() <= 128, "The message id is too long.");
        Refusal.check(String.valueOf(message.getGroupId()).length() <= 128, "The session id is too long.");
    }

    String session() {
        return message.getGroupId();
    }

    void modify(Map<?, ?> changes) {
        if (changes != null) {
            Map<String, Object> properties = new HashMap<>(properties(message));
            changes.forEach((name, value) -> properties.put(name.toString(), value));
            message.setApplicationProperties(new ApplicationProperties(properties));
        }
    }

    /** The message as the service hands it out, with a delivery count from 0. */
    Binary forClient(Instant lockedUntil) {
        Map<Symbol, Object> annotations = new HashMap<>(
                message.getMessageAnnotations() == null
                        ? Map.of()
                        : message.getMessageAnnotations().getValue());
        annotations.put(Symbol.valueOf("x-opt-sequence-number"), sequenceNumber);
        annotations.put(Symbol.valueOf("x-opt-enqueued-time"), Date.from(enqueued));
        annotations.put(Symbol.valueOf("x-opt-message-state"), scheduled ? SCHEDULED : ACTIVE);
        annotations.compute(
                Symbol.valueOf("x-opt-locked-until"),
                (name, old) -> lockedUntil == null ? null : Date.from(lockedUntil));
        message.setMessageAnnotations(new MessageAnnotations(annotations));
        message.setDurable(true);
        message.setDeliveryCount(deliveryCount);
        return encode(message);
    }
}
