package io.tidings.chaos;

import io.tidings.IQueue;
import io.tidings.chaos.Messages.Posting;
import io.tidings.chaos.Messages.Sale;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.sql.SQLException;
import java.util.Arrays;

/** Records sales and sends their messages in one transaction. */
@ApplicationScoped
class Till {
    private static final int ACCOUNTS = 40;

    /** Thrown after the sends, to roll them back. */
    static final class Cancelled extends Exception {
        private static final long serialVersionUID = 1;
    }

    @Inject
    Books books;

    @Inject
    IQueue queue;

    /** @param accounts starts the name of each account that is posted to; empty for plain sales */
    @Transactional(rollbackOn = Exception.class)
    void sell(long[] numbers, String accounts, boolean cancel) throws SQLException, Cancelled {
        books.recordSales(numbers);
        queue.enqueueBatch(Arrays.stream(numbers)
                .mapToObj(number ->
                        accounts.isEmpty() ? new Sale(number) : new Posting(number, accounts + number % ACCOUNTS))
                .toList());
        if (cancel) {
            throw new Cancelled();
        }
    }
}
