package io.tidings.core.loop;

import io.tidings.MessageHeaders;
import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.spi.Delivery;
import io.tidings.spi.Envelope;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A message's history, read from its headers and the broker's count.
 *
 * <p>A delivery that comes back with no outcome recorded may have killed its JVM, or only have been fetched beside the
 * one that did. So that costs nothing at first. When it has come back twice it is marked as isolated and runs by itself,
 * and from then on each such return is a failed attempt.
 *
 * @param failed the attempts that have failed, crashes in isolation included
 * @param unmatched the deliveries that found no handler
 */
public record Attempts(Delivery delivery, int failed, int unmatched, boolean isolated) {
    /** The count at which a delivery has come back twice. */
    public static final int SUSPECT_COUNT = 3;

    private static final Pattern COUNT = Pattern.compile("\\d{1,9}");

    public static Attempts of(Delivery delivery) {
        boolean isolated = isIsolated(delivery);
        int crashes = isolated ? delivery.count() - 1 : 0;
        return new Attempts(
                delivery,
                count(delivery, MessageHeaders.ATTEMPTS) + crashes,
                count(delivery, MessageHeaders.UNMATCHED),
                isolated);
    }

    static boolean isIsolated(Delivery delivery) {
        return delivery.envelope().headers().containsKey(MessageHeaders.ISOLATED);
    }

    /** The attempt that this delivery is, from 1. */
    public int current() {
        return failed + 1;
    }

    /** Whether it must be marked as isolated before it runs again. */
    public boolean isSuspect() {
        return !isolated && delivery.count() >= SUSPECT_COUNT;
    }

    /** The message after this attempt has failed. */
    public Envelope afterFailure() {
        return envelope(failed + 1, unmatched, false);
    }

    /** The message after this delivery has found no handler. */
    public Envelope afterNoMatch() {
        return envelope(failed, unmatched + 1, false);
    }

    /** The message with no further attempt made. */
    public Envelope untried() {
        return envelope(failed, unmatched, false);
    }

    /** Puts the message back, marked as isolated, at no cost. */
    public Outcome isolate(Duration delay) {
        return new Outcome.Redeliver(envelope(failed, unmatched, true), delay, Result.RELEASED);
    }

    private Envelope envelope(int failures, int misses, boolean alone) {
        Map<String, String> headers = new HashMap<>(delivery.envelope().headers());
        headers.compute(MessageHeaders.ATTEMPTS, (name, old) -> failures == 0 ? null : Integer.toString(failures));
        headers.compute(MessageHeaders.UNMATCHED, (name, old) -> misses == 0 ? null : Integer.toString(misses));
        headers.compute(MessageHeaders.ISOLATED, (name, old) -> alone ? "true" : null);
        return new Envelope(headers, delivery.envelope().body());
    }

    /** A foreign sender can write anything here. What is no count is none, and the next retry replaces it. */
    private static int count(Delivery delivery, String header) {
        String value = delivery.envelope().headers().get(header);
        return value != null && COUNT.matcher(value).matches() ? Integer.parseInt(value) : 0;
    }
}
