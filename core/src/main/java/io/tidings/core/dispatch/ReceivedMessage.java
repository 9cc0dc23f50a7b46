package io.tidings.core.dispatch;

import io.tidings.Address;
import io.tidings.IReceivedMessage;
import io.tidings.RejectOptions;
import io.tidings.core.loop.Attempts;
import io.tidings.core.loop.Lease;
import io.tidings.core.loop.Outcome;
import io.tidings.core.send.Requests;
import io.tidings.spi.Envelope;
import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a handler sees of a lease. In a transactional handler, settling is noted here and follows the transaction. */
final class ReceivedMessage<T> implements IReceivedMessage<T> {
    private final Lease lease;
    private final Attempts attempts;
    private final T body;
    private final Handler handler;
    private final Dispatcher dispatcher;
    private @Nullable Outcome noted;
    private boolean replied;

    ReceivedMessage(Lease lease, Attempts attempts, T body, Handler handler, Dispatcher dispatcher) {
        this.lease = lease;
        this.attempts = attempts;
        this.body = body;
        this.handler = handler;
        this.dispatcher = dispatcher;
    }

    @Override
    public T body() {
        return body;
    }

    @Override
    public String id() {
        return envelope().id();
    }

    @Override
    public Map<String, String> headers() {
        return Collections.unmodifiableMap(envelope().headers());
    }

    @Override
    public int attempt() {
        return attempts.current();
    }

    @Override
    public Address.Source source() {
        return lease.delivery().source();
    }

    @Override
    public void complete() {
        settle(() -> Outcome.COMPLETE);
    }

    @Override
    public void reject(RejectOptions options) {
        settle(() -> dispatcher.rejected(attempts, handler, options));
    }

    @Override
    public void renewLock() {
        requireUnsettled();
        lease.renew();
    }

    @Override
    public void reply(Object answer) {
        if (Requests.expectsReply(envelope())) {
            dispatcher.requests().reply(envelope(), answer);
            replied = true;
        }
    }

    Lease lease() {
        return lease;
    }

    Attempts attempts() {
        return attempts;
    }

    Handler handler() {
        return handler;
    }

    Envelope envelope() {
        return lease.delivery().envelope();
    }

    boolean isUnansweredRequest() {
        return !replied && Requests.expectsReply(envelope());
    }

    /** How a transactional handler has rejected the message, if it has. */
    @Nullable
    Outcome rejection() {
        return noted instanceof Outcome.Complete ? null : noted;
    }

    private void settle(Supplier<Outcome> decision) {
        requireUnsettled();
        if (handler.transactional()) {
            noted = decision.get();
        } else {
            Outcome outcome = decision.get();
            lease.settleAndWait(outcome);
            dispatcher.tellRequester(outcome);
        }
    }

    private void requireUnsettled() {
        if (noted != null || lease.isSettled()) {
            throw lease.alreadySettled();
        }
    }

    @Override
    public String toString() {
        return lease.toString();
    }
}
