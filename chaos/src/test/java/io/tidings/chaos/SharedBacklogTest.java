package io.tidings.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidings.testing.application.Application;
import io.tidings.testing.services.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedBacklogTest {
    private static final int SALES = 100_000;

    @Test
    void whenOneOfTwoJvmsIsKilledHalfwayEachMessageHasExactlyOneEffect(@TempDir Path folder) throws Exception {
        try (Stage stage = new Stage("sql", folder);
                Crew crew = new Crew(folder, 0, 0)) {
            Database database = stage.database();
            try (Application shop = Node.deploy(folder, Books.class, Till.class)) {
                long[] numbers = LongStream.iterate(1, number -> number + 1)
                        .filter(number -> !Handlers.failsAlways(number))
                        .limit(SALES)
                        .toArray();
                shop.bean(Till.class).sell(numbers, "", false);
            }
            crew.hire(0, 2);
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> database.number("select count(*) from invoice") >= SALES / 2);

            crew.anyConsumer(new Random(1)).kill();
            assertThat(database.number("select count(*) from invoice")).isLessThan(SALES);

            Ledger.Balance balance = Audit.await(folder, database).balance();
            assertThat(balance).isEqualTo(new Ledger.Balance(SALES, SALES, 0, 0, 0, 0, 0, 0, 0));
        }
    }
}
