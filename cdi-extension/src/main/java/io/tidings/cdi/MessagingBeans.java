package io.tidings.cdi;

import io.tidings.IDeadLetterStore;
import io.tidings.IMessageAdmin;
import io.tidings.IMessageRouter;
import io.tidings.IMessageScheduler;
import io.tidings.IMessageTopology;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.core.Messaging;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.Typed;
import jakarta.inject.Inject;

/** Makes the API injectable. The scopes give client proxies, so that a bean can hold one before messaging is set up. */
@Dependent
class MessagingBeans {
    @Inject
    Lifecycle lifecycle;

    /** For the parts of Tidings in other jars. It has no client proxy, so take it from an {@link Instance}. */
    @Produces
    @Typed(Messaging.class)
    Messaging messaging() {
        return lifecycle.messaging();
    }

    @Produces
    @ApplicationScoped
    IQueue queue() {
        return messaging().queue();
    }

    @Produces
    @ApplicationScoped
    IPubSub pubSub() {
        return messaging().pubSub();
    }

    @Produces
    @ApplicationScoped
    IMessageScheduler scheduler() {
        return messaging().scheduler();
    }

    @Produces
    @ApplicationScoped
    IMessageRouter router() {
        return messaging().router();
    }

    @Produces
    @ApplicationScoped
    IMessageTopology topology() {
        return messaging().topology();
    }

    @Produces
    @ApplicationScoped
    IDeadLetterStore deadLetters() {
        return messaging().deadLetters();
    }

    @Produces
    @ApplicationScoped
    IMessageAdmin admin() {
        return messaging().admin();
    }
}
