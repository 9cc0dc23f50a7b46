package io.tidings.servicebus.standin;

import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;

/** The service's answer to something that it will not do. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;
    final String condition;

    Refusal(int status, String condition, String description) {
        super(description);
        this.status = status;
        this.condition = condition;
    }

    static Refusal notFound(String path) {
        return new Refusal(404, "amqp:not-found", "The messaging entity '" + path + "' could not be found.");
    }

    static Refusal notAllowed(String description) {
        return new Refusal(400, "amqp:not-allowed", description);
    }

    static Refusal unauthorized() {
        return new Refusal(401, "amqp:unauthorized-access", "The token lacks the claim for this operation.");
    }

    static Refusal lockLost(boolean session) {
        return new Refusal(
                410,
                session ? "com.microsoft:session-lock-lost" : "com.microsoft:message-lock-lost",
                "The lock has expired.");
    }

    static void check(boolean valid, String description) {
        if (!valid) {
            throw new Refusal(400, "com.microsoft:argument-error", description);
        }
    }

    ErrorCondition error() {
        return new ErrorCondition(Symbol.valueOf(condition), getMessage());
    }

    Rejected rejected() {
        Rejected rejected = new Rejected();
        rejected.setError(error());
        return rejected;
    }
}
