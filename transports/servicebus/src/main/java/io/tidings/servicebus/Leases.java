package io.tidings.servicebus;

import io.tidings.spi.Delivery;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Settles deliveries, all of a batch at once. */
final class Leases {
    private static final int CONCURRENCY = 256;

    private final Connection connection;

    Leases(Connection connection) {
        this.connection = connection;
    }

    /** Ends deliveries, and returns those that were stale. */
    <T> List<Delivery> settle(List<T> items, Function<T, Delivery> delivery, BiFunction<Lease, T, Mono<Void>> outcome) {
        return apply(
                items,
                delivery,
                (lease, item) -> outcome.apply(lease, item).doOnSuccess(done -> lease.receiver.forget(lease)));
    }

    List<Delivery> settle(List<Delivery> deliveries, Function<Lease, Mono<Void>> outcome) {
        return settle(deliveries, Function.identity(), (lease, delivery) -> outcome.apply(lease));
    }

    List<Delivery> renew(List<Delivery> deliveries) {
        return apply(deliveries, Function.identity(), (lease, delivery) -> lease.renew());
    }

    private <T> List<Delivery> apply(
            List<T> items, Function<T, Delivery> deliveryOf, BiFunction<Lease, T, Mono<Void>> operation) {
        if (items.isEmpty()) {
            return List.of();
        }
        // One failure must not cancel the others, whose outcomes would then be unknown.
        return connection
                .call(
                        deliveryOf.apply(items.get(0)).source(),
                        () -> Flux.fromIterable(items)
                                .flatMapSequentialDelayError(
                                        item -> ifStale(deliveryOf.apply(item), lease -> operation.apply(lease, item)),
                                        CONCURRENCY,
                                        1)
                                .collectList()
                                .onErrorMap(failure -> Exceptions.unwrapMultipleExcludingTracebacks(failure)
                                        .get(0)))
                .orElseThrow();
    }

    /** Runs an operation, and emits the delivery if it was stale. */
    private Mono<Delivery> ifStale(Delivery delivery, Function<Lease, Mono<Void>> operation) {
        Lease lease = (Lease) delivery.receipt();
        if (!lease.receiver.holds(lease)) {
            return Mono.just(delivery);
        }
        Mono<Delivery> stale = Mono.fromSupplier(() -> {
            lease.receiver.forget(lease);
            lease.lost();
            return delivery;
        });
        Mono<Delivery> attempt = connection
                .limit(Mono.defer(() -> operation.apply(lease)))
                .then(Mono.<Delivery>empty())
                .onErrorResume(
                        failure -> Failures.isLockLost(failure) || !lease.receiver.holds(lease), failure -> stale);
        // The SDK never answers an operation that it was given just as the connection broke.
        return lease.linkBroken().then(stale).or(attempt);
    }
}
