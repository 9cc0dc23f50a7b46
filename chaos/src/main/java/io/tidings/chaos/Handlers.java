package io.tidings.chaos;

import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.chaos.Messages.Notice;
import io.tidings.chaos.Messages.Posting;
import io.tidings.chaos.Messages.Sale;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.sql.SQLException;

/** A consumer's handlers. Some messages fail once and a few always, each after its effect, which must then roll back. */
@ApplicationScoped
class Handlers {
    private static final int FAILS_ONCE_IN = 1_009;
    private static final int FAILS_ALWAYS_IN = 50_021;

    private final Journal handled = new Journal(Node.folder(), Journal.HANDLED);

    @Inject
    Books books;

    void note(@Incoming IReceivedMessage<Notice> notice) {
        failSometimes(notice.body().number(), notice.attempt());
        handled.note(notice.body().number());
    }

    @Transactional
    void invoice(@Incoming IReceivedMessage<Sale> sale) throws SQLException {
        books.invoice(sale.body().number(), "");
        failSometimes(sale.body().number(), sale.attempt());
    }

    @Transactional
    void post(@Incoming IReceivedMessage<Posting> posting) throws SQLException {
        books.invoice(posting.body().number(), posting.body().account());
        failSometimes(posting.body().number(), posting.attempt());
    }

    /** Whether a message is meant to end as a dead letter. */
    static boolean failsAlways(long number) {
        return number % FAILS_ALWAYS_IN == 0;
    }

    private static void failSometimes(long number, int attempt) {
        if (failsAlways(number) || (attempt == 1 && number % FAILS_ONCE_IN == 0)) {
            throw new IllegalStateException("Message " + number + " fails on purpose.");
        }
    }
}
