package io.tidings.core.loop;

import io.tidings.core.host.IMessageObserver.Result;
import io.tidings.spi.Envelope;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What is to become of a delivery. */
public sealed interface Outcome {
    Outcome COMPLETE = new Complete();
    Outcome COMMITTED = new Committed();
    Outcome RELEASE = new Release();

    /** What it counts as once it has taken effect. */
    Result result();

    /** What is kept of the message, if that differs from what was delivered. */
    @Nullable
    Envelope envelope();

    /** An outcome that writes nothing. */
    sealed interface Plain extends Outcome {
        @Override
        default @Nullable Envelope envelope() {
            return null;
        }
    }

    record Complete() implements Plain {
        @Override
        public Result result() {
            return Result.COMPLETED;
        }
    }

    /** The handler's transaction has completed it already. */
    record Committed() implements Plain {
        @Override
        public Result result() {
            return Result.COMPLETED;
        }
    }

    /** It goes back untouched. */
    record Release() implements Plain {
        @Override
        public Result result() {
            return Result.RELEASED;
        }
    }

    /** It comes back after a delay, with other headers. */
    record Redeliver(Envelope envelope, Duration delay, Result result) implements Outcome {}

    record Park(Envelope envelope) implements Outcome {
        @Override
        public Result result() {
            return Result.PARKED;
        }
    }

    /** A copy is stored elsewhere, and then it is completed. */
    record Forward(Envelope envelope, Runnable store, Result result) implements Outcome {}
}
