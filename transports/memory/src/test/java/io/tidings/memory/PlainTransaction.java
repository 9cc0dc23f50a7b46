package io.tidings.memory;

import io.tidings.spi.ITransaction;
import java.util.ArrayList;
import java.util.List;

/** A transaction with no resources, which only runs its callbacks. */
final class PlainTransaction implements ITransaction {
    private final List<Runnable> onCommit = new ArrayList<>();
    private final List<Runnable> onRollback = new ArrayList<>();

    @Override
    public boolean isRollbackOnly() {
        return false;
    }

    @Override
    public void afterCommit(Runnable action) {
        onCommit.add(action);
    }

    @Override
    public void afterRollback(Runnable action) {
        onRollback.add(action);
    }

    void commit() {
        onCommit.forEach(Runnable::run);
    }

    void rollBack() {
        onRollback.forEach(Runnable::run);
    }
}
