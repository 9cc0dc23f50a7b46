package io.tidings;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What becomes of a rejected message. Immutable. */
public final class RejectOptions {
    private static final RejectOptions DEFAULTS = new RejectOptions(null, false, null);

    private final @Nullable Duration redeliveryDelay;
    private final boolean terminal;
    private final @Nullable String reason;

    private RejectOptions(@Nullable Duration redeliveryDelay, boolean terminal, @Nullable String reason) {
        this.redeliveryDelay = redeliveryDelay;
        this.terminal = terminal;
        this.reason = reason;
    }

    public static RejectOptions defaults() {
        return DEFAULTS;
    }

    /** Retries after this long instead of the policy's backoff. The attempt still counts. */
    public RejectOptions withRedeliveryDelay(Duration delay) {
        return new RejectOptions(Limits.checkDuration("redelivery delay", delay), terminal, reason);
    }

    /** Parks the message now, whatever attempts it has left. */
    public RejectOptions withTerminal(boolean terminal) {
        return new RejectOptions(redeliveryDelay, terminal, reason);
    }

    /** What the dead letter says, if this rejection parks the message. */
    public RejectOptions withReason(String reason) {
        return new RejectOptions(redeliveryDelay, terminal, requireNonNull(reason, "reason"));
    }

    public Optional<Duration> redeliveryDelay() {
        return Optional.ofNullable(redeliveryDelay);
    }

    public boolean terminal() {
        return terminal;
    }

    public Optional<String> reason() {
        return Optional.ofNullable(reason);
    }
}
