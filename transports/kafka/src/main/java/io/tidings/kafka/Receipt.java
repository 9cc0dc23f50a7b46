package io.tidings.kafka;

import io.tidings.spi.Delivery;

/** Stands for one delivery of an entry. It is current while the entry names this very object as its holder. */
final class Receipt {
    final Entry entry;

    Receipt(Entry entry) {
        this.entry = entry;
    }

    Ledger ledger() {
        return entry.lane.ledger;
    }

    static Receipt of(Delivery delivery) {
        return (Receipt) delivery.receipt();
    }
}
