package io.tidings.console;

import io.tidings.core.Messaging;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;

/** Describes the application's messaging in AsyncAPI 3.0. Inject it; it needs neither a role nor a web application. */
@Dependent
public class AsyncApi {
    private final Instance<Messaging> messaging;

    @Inject
    AsyncApi(Instance<Messaging> messaging) {
        this.messaging = messaging;
    }

    /** The document as it is now. A type that nothing routes, handles or registers is in it once it has been sent. */
    public String json() {
        return new AsyncApiDocument(messaging.get()).tree().toPrettyString();
    }
}
