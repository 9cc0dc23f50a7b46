package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BookmarkTest {
    private static final long NOW = 9_000_000;

    private final Bookmark bookmark = new Bookmark();

    /** A slow claim from the start, which emptied priorities 9 and 8 and stopped within 7. */
    @BeforeEach
    void claimSlowly() {
        bookmark.startClaim();
        await().pollDelay(Duration.ofMillis(300)).until(() -> true);
        bookmark.endClaim(NOW, 7, 5_000, 42);
    }

    @Test
    void theNextClaimGoesOnFromThereAndOwesARescan() {
        assertThat(bookmark.untilRescan()).isEqualTo(Claim.NEVER);

        bookmark.startClaim();

        assertThat(bookmark.times()).containsExactly(8_900_000, 8_900_000, 5_000, 0, 0, 0, 0, 0, 0, 0);
        assertThat(bookmark.ids()).containsExactly(0, 0, 42, 0, 0, 0, 0, 0, 0, 0);
        assertThat(bookmark.untilRescan()).isBetween(1L, 10_000_001L);
    }

    @Test
    void aRowThatIsPutBackIsAheadOfTheNextClaim() {
        bookmark.rewind(5_000);

        bookmark.startClaim();

        assertThat(bookmark.times()).startsWith(5_000, 5_000, 5_000, 0);
        assertThat(bookmark.ids()).containsOnly(0);
    }

    @Test
    void inTimeAClaimStartsOver() {
        await().atMost(Node.PATIENCE).until(() -> {
            bookmark.startClaim();
            return !bookmark.hasSkipped();
        });

        assertThat(bookmark.times()).containsOnly(0);
    }
}
