package io.tidings.core.dispatch;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.Incoming;
import io.tidings.core.routing.MessageTypes;
import io.tidings.core.routing.Router;
import io.tidings.core.routing.TypeHierarchy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the {@link Incoming} methods that are each right, but that together would miss or strand messages. */
final class BindingChecks {
    private record Bound(HandlerMethod method, Handler handler) {}

    private final Router router;
    private final MessageTypes types;
    private final Map<Address.Source, List<Bound>> bySource = new LinkedHashMap<>();

    BindingChecks(Router router, MessageTypes types) {
        this.router = router;
        this.types = types;
    }

    void add(HandlerMethod method, Binding binding) {
        List<Bound> others = bySource.computeIfAbsent(binding.source(), source -> new ArrayList<>());
        if (binding.source() instanceof Address.Subscription subscription) {
            others.forEach(other -> checkSharing(subscription, method, other.method()));
        }
        others.add(new Bound(method, binding.handler()));
    }

    void finish() {
        bySource.forEach((source, bound) -> {
            List<Handler> handlers = bound.stream().map(Bound::handler).toList();
            HandlerTable table = new HandlerTable(handlers, types);
            List<Class<?>> known =
                    types.all().stream().filter(TypeHierarchy::isConcrete).toList();
            if (source instanceof Address.Subscription subscription) {
                checkCoverage(subscription, handlers, known);
            }
            Address destination = source instanceof Address.Subscription subscription ? subscription.topic() : source;
            known.stream()
                    .filter(type -> router.destinationsOf(type).contains(destination))
                    .forEach(table::find);
        });
    }

    private static void checkSharing(Address.Subscription subscription, HandlerMethod method, HandlerMethod other) {
        if (method.bean().equals(other.bean())) {
            if (TypeHierarchy.erase(method.messageType()).equals(TypeHierarchy.erase(other.messageType()))) {
                throw new ConfigurationException("It handles the same type as " + other.name() + " on " + subscription
                        + ", so each would miss half the events. Merge them, or give one a subscription of its own.");
            }
        } else if (method.incoming().subscription().isBlank()
                && other.incoming().subscription().isBlank()) {
            throw new ConfigurationException("Its bean and " + other.bean().getName() + " both derive the "
                    + subscription + ". Rename one, or set subscription in @Incoming.");
        }
    }

    private void checkCoverage(Address.Subscription subscription, List<Handler> handlers, List<Class<?>> known) {
        List<String> missed = known.stream()
                .filter(type -> router.destinationsOf(type).contains(subscription.topic()))
                .filter(type -> handlers.stream()
                        .noneMatch(handler -> handler.options().ignoreOthers() || handler.accepts(type)))
                .map(Class::getName)
                .toList();
        if (!missed.isEmpty()) {
            throw new ConfigurationException(
                    handlers.get(0).name() + ": its " + subscription + " also gets " + missed
                            + ", which it has no handler for. Add handlers for them, or skip them with @Incoming(ignoreOthers = true).");
        }
    }
}
