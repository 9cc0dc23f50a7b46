package io.tidings.docs.examples;

/** The message types that the examples share. */
interface Messages {
    sealed interface OrderEvent {}

    record OrderSubmitted(String orderId) implements OrderEvent {}

    record OrderCancelled(String orderId) implements OrderEvent {}

    record PickOrder(String orderId) {}
}
