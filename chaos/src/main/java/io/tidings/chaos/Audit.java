package io.tidings.chaos;

import io.tidings.DeadLetter;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.IMessageAdmin;
import io.tidings.Limits;
import io.tidings.MessagingSetup;
import io.tidings.SourceStatus;
import io.tidings.testing.application.Application;
import io.tidings.testing.services.Database;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.event.Observes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** Waits until the consumers have nothing left to do, and reads the ledger. */
final class Audit {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final JsonMapper JSON = new JsonMapper();

    private Audit() {}

    /** Gives up waiting when the backlog has stood still for long, so that what is stuck counts as lost. */
    static Ledger await(Path folder, Database database) throws IOException, InterruptedException {
        try (Application auditor = Node.deploy(folder, Routes.class)) {
            long backlog = -1;
            Instant changed = Instant.now();
            while (backlog != 0 && Instant.now().isBefore(changed.plus(PATIENCE))) {
                Thread.sleep(1_000);
                long before = backlog;
                backlog = backlog(auditor.bean(IMessageAdmin.class), database);
                changed = backlog == before ? changed : Instant.now();
            }
            // A broker may not count what consumers hold, so a ledger that is short gets until then to fill.
            Ledger ledger = Ledger.read(folder, database, parked(auditor.bean(IDeadLetterStore.class)));
            while (ledger.balance().lost() > 0 && Instant.now().isBefore(changed.plus(PATIENCE))) {
                Thread.sleep(3_000);
                ledger = Ledger.read(folder, database, parked(auditor.bean(IDeadLetterStore.class)));
            }
            return ledger;
        }
    }

    /** The table holds the outbox, or on SQL everything. */
    private static long backlog(IMessageAdmin admin, Database database) {
        return database.number("select count(*) from tidings_message where turn_key is null")
                + admin.sources().stream().mapToLong(SourceStatus::backlog).sum();
    }

    private static List<Long> parked(IDeadLetterStore store) {
        List<Long> numbers = new ArrayList<>();
        DeadLetterQuery page = DeadLetterQuery.all().withPage(0, Limits.MAX_PAGE_SIZE);
        for (List<DeadLetter> letters = store.list(page); !letters.isEmpty(); letters = store.list(page)) {
            letters.forEach(letter ->
                    numbers.add(JSON.readTree(letter.body()).required("number").asLong()));
            page = page.nextPage();
        }
        return numbers;
    }

    /** Tells the auditor which queues there are, since not every broker can list them. */
    @Dependent
    static class Routes {
        void declare(@Observes MessagingSetup setup) {
            setup.register(Messages.Notice.class, Messages.Sale.class, Messages.Posting.class);
        }
    }
}
