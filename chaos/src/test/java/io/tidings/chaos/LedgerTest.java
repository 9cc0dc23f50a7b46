package io.tidings.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.testing.services.Database;
import io.tidings.testing.services.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checker can fail: each kind of broken promise, written into real tables and journals, is found. */
class LedgerTest {
    @TempDir
    Path folder;

    private final Database database = Postgres.shared().createDatabase();

    @BeforeEach
    void writeARunThatKeptItsPromises() {
        database.execute(Books.SCHEMA);
        database.execute("insert into sale values (11), (12), (13)");
        database.execute("insert into invoice (number, account) values (12, 'a'), (11, null), (13, 'a')");
        new Journal(folder, Journal.CONFIRMED).note(1, 2, 3, 11, 12);
        new Journal(folder, Journal.HANDLED).note(2, 1, 2);
    }

    @Test
    void aRedeliveredNoticeAndADeadLetterBreakNoPromise() throws IOException {
        assertThat(balance())
                .isEqualTo(new Ledger.Balance(6, 3, 1, 1, 1, 0, 0, 0, 0))
                .matches(Ledger.Balance::holds);
    }

    @Test
    void aConfirmedSendThatReachedNobodyIsLost() throws IOException {
        new Journal(folder, Journal.CONFIRMED).note(4);
        assertFails(Ledger.Balance::lost);
    }

    @Test
    void aCommittedSaleWithNoInvoiceIsLostThoughItsProducerNeverHeard() throws IOException {
        database.execute("insert into sale values (14)");
        assertFails(Ledger.Balance::lost);
    }

    @Test
    void anInvoiceWithNoSaleWasRolledBack() throws IOException {
        database.execute("insert into invoice (number) values (15)");
        assertFails(Ledger.Balance::phantom);
    }

    @Test
    void aSecondInvoiceIsARepeatedEffect() throws IOException {
        database.execute("insert into invoice (number) values (11)");
        assertFails(Ledger.Balance::repeated);
    }

    @Test
    void anEarlierPostingAfterALaterOneIsOutOfOrder() throws IOException {
        database.execute("insert into sale values (10); insert into invoice (number, account) values (10, 'a')");
        assertFails(Ledger.Balance::disordered);
    }

    private void assertFails(Function<Ledger.Balance, Long> count) throws IOException {
        assertThat(balance()).returns(1L, count).returns(false, Ledger.Balance::holds);
    }

    private Ledger.Balance balance() throws IOException {
        return Ledger.read(folder, database, List.of(3L)).balance();
    }
}
