package io.tidings.servicebus.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.qpid.proton.Proton;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.messaging.Accepted;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Data;
import org.apache.qpid.proton.codec.AMQPDefinedTypes;
import org.apache.qpid.proton.codec.DecoderImpl;
import org.apache.qpid.proton.codec.EncoderImpl;
import org.apache.qpid.proton.engine.Collector;
import org.apache.qpid.proton.engine.Connection;
import org.apache.qpid.proton.engine.Delivery;
import org.apache.qpid.proton.engine.EndpointState;
import org.apache.qpid.proton.engine.Event;
import org.apache.qpid.proton.engine.Link;
import org.apache.qpid.proton.engine.Receiver;
import org.apache.qpid.proton.engine.Sasl;
import org.apache.qpid.proton.engine.Sender;
import org.apache.qpid.proton.engine.Transport;
import org.apache.qpid.proton.message.Message;

/** The service's side of one client connection: its links, its tokens and what is sent on it. */
final class AmqpConnection {
    private static final String TOKENS = "$cbs";
    private static final String MANAGEMENT = "/$management";
    private static final int BATCH_FORMAT = 0x80013700;
    private static final int CREDIT = 1_000;

    final Transport transport = Proton.transport();

    private final Namespace namespace;
    private final Operations operations;
    private final Connection connection = Proton.connection();
    private final Collector events = Proton.collector();
    private final Sasl sasl;
    private final DecoderImpl decoder = new DecoderImpl();
    private final Map<String, Sender> replyLinks = new HashMap<>();
    private final Set<String> authorized = new HashSet<>(Set.of(TOKENS));
    private long replies;

    AmqpConnection(Namespace namespace) {
        this.namespace = namespace;
        this.operations = new Operations(namespace, this);
        AMQPDefinedTypes.registerAllTypes(decoder, new EncoderImpl(decoder));
        transport.setMaxFrameSize(64 * 1024);
        sasl = transport.sasl();
        sasl.server();
        sasl.setMechanisms("ANONYMOUS");
        connection.setContainer("service-bus-stand-in");
        connection.collect(events);
        transport.bind(connection);
    }

    static void open(Link link) {
        link.setSource(link.getRemoteSource());
        link.setTarget(link.getRemoteTarget());
        link.setSenderSettleMode(link.getRemoteSenderSettleMode());
        link.setReceiverSettleMode(link.getRemoteReceiverSettleMode());
        link.setMaxMessageSize(UnsignedLong.valueOf(Stored.MAX_SIZE));
        link.open();
    }

    /** A link that was never open is attached with no source and target, as AMQP prescribes, and then detached. */
    static void refuse(Link link, Refusal refusal) {
        if (link.getLocalState() == EndpointState.UNINITIALIZED) {
            link.open();
        }
        link.setCondition(refusal.error());
        link.close();
    }

    static Delivery transfer(Sender link, byte[] tag, Binary bytes) {
        Delivery delivery = link.delivery(tag);
        link.send(bytes.getArray(), bytes.getArrayOffset(), bytes.getLength());
        link.advance();
        return delivery;
    }

    /** Reacts to what the transport has read. */
    void process() {
        if (sasl.getOutcome() == Sasl.PN_SASL_NONE && sasl.getRemoteMechanisms().length > 0) {
            sasl.done(Sasl.PN_SASL_OK);
        }
        for (; events.peek() != null; events.pop()) {
            Event event = events.peek();
            switch (event.getType()) {
                case CONNECTION_REMOTE_OPEN -> connection.open();
                case SESSION_REMOTE_OPEN -> event.getSession().open();
                case LINK_REMOTE_OPEN -> attach(event.getLink());
                case DELIVERY -> delivered(event.getDelivery());
                case LINK_REMOTE_DETACH, LINK_REMOTE_CLOSE -> detach(event.getLink());
                case SESSION_REMOTE_CLOSE -> event.getSession().close();
                case CONNECTION_REMOTE_CLOSE -> {
                    drop();
                    connection.close();
                }
                default -> {}
            }
        }
    }

    /** The locks of a connection end with it. */
    void drop() {
        List.copyOf(namespace.consumers).stream()
                .filter(consumer -> consumer.connection == this)
                .forEach(ConsumerLink::detach);
        namespace.unlock(lock -> lock.owner.connection == this, true);
    }

    private void attach(Link link) {
        String address = link instanceof Sender
                ? link.getRemoteSource().getAddress()
                : link.getRemoteTarget().getAddress();
        try {
            if (!authorized.contains(address)) {
                throw Refusal.unauthorized();
            }
            Store store = address.equals(TOKENS) ? null : namespace.get(address.replace(MANAGEMENT, ""));
            if (link instanceof Receiver receiver) {
                if (!isNode(address)
                        && (store.deadLetters == null || store.description.kind() == Description.Kind.SUBSCRIPTION)) {
                    throw Refusal.notAllowed("Only queues and topics can be sent to.");
                }
                open(receiver);
                receiver.flow(CREDIT);
            } else if (isNode(address)) {
                open(link);
                replyLinks.put(link.getRemoteTarget().getAddress(), (Sender) link);
            } else {
                new ConsumerLink(namespace, this, (Sender) link, store).attach();
            }
        } catch (Refusal refusal) {
            refuse(link, refusal);
        }
    }

    private static void detach(Link link) {
        if (link.getContext() instanceof ConsumerLink consumer) {
            consumer.detach();
        }
        if (link.getLocalState() == EndpointState.UNINITIALIZED) {
            link.open();
        }
        link.close();
        link.free();
    }

    private void delivered(Delivery delivery) {
        if (delivery.getLink() instanceof Receiver receiver && delivery.isReadable() && !delivery.isPartial()) {
            byte[] bytes = new byte[delivery.pending()];
            receiver.recv(bytes, 0, bytes.length);
            receiver.advance();
            receiver.flow(1);
            take(receiver.getRemoteTarget().getAddress(), delivery, new Binary(bytes));
        } else if (delivery.getLink().getContext() instanceof ConsumerLink consumer
                && delivery.getRemoteState() != null
                && !delivery.isSettled()) {
            consumer.settle(delivery);
        }
    }

    private void take(String address, Delivery delivery, Binary bytes) {
        try {
            if (isNode(address)) {
                answer(address, Stored.decode(bytes));
            } else if (bytes.getLength() > Stored.MAX_SIZE) {
                throw new Refusal(413, "amqp:link:message-size-exceeded", "The transfer is larger than 256 KB.");
            } else {
                namespace.accept(
                        namespace.get(address),
                        delivery.getMessageFormat() == BATCH_FORMAT ? unbatch(bytes) : List.of(Stored.decode(bytes)));
            }
            delivery.disposition(Accepted.getInstance());
        } catch (Refusal refusal) {
            delivery.disposition(refusal.rejected());
        }
        delivery.settle();
    }

    /** Each data section of a batch holds one message. */
    private List<Message> unbatch(Binary bytes) {
        ByteBuffer buffer = bytes.asByteBuffer();
        decoder.setByteBuffer(buffer);
        List<Message> messages = new ArrayList<>();
        while (buffer.hasRemaining()) {
            if (decoder.readObject() instanceof Data section) {
                messages.add(Stored.decode(section.getValue()));
            }
        }
        return messages;
    }

    private void answer(String address, Message request) {
        Map<String, Object> asked = Stored.properties(request);
        Object body = ((AmqpValue) request.getBody()).getValue();
        Message reply = Proton.message();
        reply.setCorrelationId(request.getMessageId());
        Map<String, Object> status;
        try {
            if (address.equals(TOKENS)) {
                authorize((String) asked.get("name"), (String) body);
            } else {
                Store store = namespace.get(address.replace(MANAGEMENT, ""));
                reply.setBody(
                        new AmqpValue(operations.perform(store, (String) asked.get("operation"), (Map<?, ?>) body)));
            }
            status = Map.of("statusCode", address.equals(TOKENS) ? 202 : 200);
        } catch (Refusal refusal) {
            status = Map.of(
                    "statusCode",
                    refusal.status,
                    "statusDescription",
                    refusal.getMessage(),
                    "errorCondition",
                    Symbol.valueOf(refusal.condition));
        }
        reply.setApplicationProperties(new ApplicationProperties(status));
        Sender link = replyLinks.get(request.getReplyTo());
        if (link != null && link.getLocalState() == EndpointState.ACTIVE) {
            transfer(link, Long.toString(replies++).getBytes(UTF_8), Stored.encode(reply))
                    .settle();
        }
    }

    private void authorize(String audience, String token) {
        if (Access.of(token) == Access.NONE) {
            throw Refusal.unauthorized();
        }
        String path = audience.replaceFirst("^amqp://[^/]+/", "");
        authorized.addAll(List.of(path, path + MANAGEMENT));
    }

    private static boolean isNode(String address) {
        return address.equals(TOKENS) || address.endsWith(MANAGEMENT);
    }
}
