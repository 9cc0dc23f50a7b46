package io.tidings.servers;

import static io.tidings.servers.Patience.eventually;
import static io.tidings.servers.container.Databases.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.servers.app.console.Depot;
import io.tidings.servers.container.Server;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.ArquillianExtension;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An operator at the console, in Chromium, on PostgreSQL. */
@Tag("one-server")
@ExtendWith(ArquillianExtension.class)
class ConsoleBrowserTest {
    private static final String MAIN = "//main";
    private static final String DIALOG = "//dialog";
    private static final String TOAST = "//*[@id='toast']";

    private static Browser browser;

    private final Application depot = new Application("depot");
    private final String console = Server.current().uri("/depot/tidings/").toString();

    @Deployment(testable = false)
    static WebArchive war() {
        return ConsoleAccessTest.depot("depot", "tidings.console.role=operator");
    }

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @BeforeEach
    void signIn() {
        browser.open(console.replace("//", "//operator:secret@") + "icon.svg");
        browser.open(console);
        browser.awaitText(row("labels"), "Running");
        SHOP.execute("truncate tidings_dead_letter");
        browser.errors();
    }

    @AfterEach
    void thePageRanCleanlyAndLoadedNothingFromElsewhere() {
        assertThat(browser.errors()).isEmpty();
        assertThat((List<?>) browser.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)"))
                .isNotEmpty()
                .allSatisfy(address -> assertThat(address.toString()).startsWith(console));
    }

    @Test
    void aPausedSubscriptionShowsItsBacklogAndOnceResumedItsThroughput() throws Exception {
        browser.press(row("tracking"), "Pause");
        browser.awaitText(row("tracking"), "Paused");
        depot.call(Depot.class, "scan", "paused", "1200");
        browser.awaitText(row("tracking"), "1,200");
        assertThat(depot.call(Depot.class, "handled", "paused")).isEqualTo("0");

        browser.press(row("tracking"), "Resume");

        awaitHandled("paused", 1200);
        eventually()
                .until(() -> browser.evaluate("parseInt(document.querySelector('.rates span').textContent) > 1")
                        .equals(true));
        browser.photograph("queues");
    }

    @Test
    void theTopologyLeadsFromTypesToHandlers() throws Exception {
        browser.click("//nav/a[.='Topology']");

        browser.awaitText("//div[@class='flow'][contains(., 'tracking')]", "ParcelScanned", "scans", "Depot.track");
        browser.awaitText("//div[@class='flow'][contains(., 'labels')]", "PrintLabel", "Depot.print", "at least once");
        browser.photograph("topology");
    }

    @Test
    void markupInADeadLetterIsShownAsTextAndTheLetterCanBeReplayed() throws Exception {
        depot.call(Depot.class, "hostileLabel");
        browser.click(row("labels") + "//a");
        browser.awaitText(row("PrintLabel"), "<img src=x");

        browser.press(MAIN, "PrintLabel");

        browser.awaitText(DIALOG + "//pre[1]", "<script>", "9223372036854775807");
        browser.awaitText(DIALOG + "//pre[2]", Depot.HOSTILE, "Depot.print");
        browser.awaitText(DIALOG + "//dl", Depot.HOSTILE);
        browser.awaitCount("//main//img | //dialog//img | //body//script", 0);
        browser.photograph("dead-letter");
        browser.press(DIALOG, "Replay");
        browser.awaitText(MAIN, "No dead letter matches.");
        awaitHandled("%3Cimg", 1);
    }

    @Test
    void amongAHundredThousandDeadLettersSomeAreFoundAndReplayedOrDeleted() throws Exception {
        park("haystack", 99_997);
        park("needle", 3);
        browser.open(console + "#dead-letters");
        browser.awaitText(MAIN, "100,000 dead letters");
        browser.press(MAIN, "Last");
        browser.awaitText(MAIN, "99,976–100,000 of 100,000");
        browser.photograph("dead-letters");

        browser.type("//input[@type='search']", " NEEDLE ");
        browser.awaitCount("//tbody/tr", 3);
        browser.click("//tbody//input");
        browser.press(MAIN, "Delete 1 selected");
        browser.press(DIALOG, "Delete");
        browser.press(MAIN, "Replay all 2");
        browser.press(DIALOG, "Replay");

        browser.awaitText(TOAST, "Replayed 2 dead letters.");
        awaitHandled("needle", 1);
        assertThat(parked()).isEqualTo(99_997);
    }

    @Test
    void deletingAllTakesSeveralSlicesAndSparesWhatWasParkedAfterTheListing() throws Exception {
        park("seen", 1_100);
        browser.open(console + "#dead-letters");
        browser.press(MAIN, "Delete all 1,100");
        park("unseen", 1);

        browser.press(DIALOG, "Delete");

        browser.awaitText(TOAST, "Deleted 1,100 dead letters.");
        browser.awaitText(MAIN, "1 dead letter", "unseen");
    }

    /** The page's bodies come to more than the server's heap. */
    @Test
    void largeBodiesAreNotReadForTheListAndAreCutInTheDialog() throws Exception {
        park("large", 1);
        SHOP.execute("update tidings_dead_letter set body = repeat('x', 48 * 1024 * 1024)::bytea");
        copy("large", 24);
        browser.open(console + "#dead-letters");

        browser.press(MAIN, "PrintLabel");

        browser.awaitText(DIALOG + "//h3", "50,331,648 bytes, of which this is the start");
        assertThat(browser.evaluate("document.querySelector('dialog pre').textContent.length"))
                .isEqualTo(65_536L);
        assertThat(
                        browser.evaluate(
                                "fetch(document.querySelector('dialog a').href).then(answer => answer.blob()).then(file => file.type + ' ' + file.size)"))
                .isEqualTo("application/octet-stream 50331648");
    }

    @Test
    void anIdleSubscriptionsBacklogIsMovedAndTheSubscriptionDeleted() throws Exception {
        depot.call(Depot.class, "abandon", "renamed");
        SHOP.execute(
                "update tidings_subscription set consumed_until = consumed_until - 3 * 86400e6 where name = 'renamed'");
        browser.awaitText(row("renamed"), "Idle for");

        browser.press(row("renamed"), "Move");
        browser.click(DIALOG + "//option[starts-with(., 'tracking')]");
        browser.press(DIALOG, "Move");
        awaitHandled("abandoned", 1);
        browser.press(row("renamed"), "Delete");
        browser.press(DIALOG, "Delete");

        browser.awaitCount(row("renamed"), 0);
    }

    @Test
    void aJobShowsItsProgressAndIsCancelledAndRetried() throws Exception {
        String job = "//section[1]" + row("stock-count");
        depot.call(Depot.class, "countStock");
        browser.click("//nav/a[.='Jobs']");
        browser.awaitText(job, "Running", "40% <img");
        browser.photograph("jobs");

        browser.press(job, "Cancel");
        browser.press(DIALOG, "Cancel the job");
        browser.awaitText(job, "Cancelled");
        browser.press("//section[3]" + row("stock-count"), "Pause");
        browser.awaitText(TOAST, "Paused stock-count");
        browser.press(job, "Retry");

        browser.awaitText(job, "Queued");
    }

    @Test
    void aScheduleIsPausedAndRunByHand() {
        String schedule = "//section[2]" + row("yearly-report");
        browser.click("//nav/a[.='Jobs']");
        browser.awaitText(schedule, "0 3 1 1 *", "Europe/Lisbon");

        browser.press(schedule, "Pause");
        browser.awaitText(schedule, "Paused");
        browser.press(schedule, "Run now");

        browser.awaitText("//section[1]" + row("yearly-report"), "Succeeded");
    }

    private static String row(String text) {
        return "//tr[contains(., '" + text + "')]";
    }

    /** Parks one message, and has the database copy it. */
    private void park(String text, int count) throws Exception {
        long before = parked();
        depot.call(Depot.class, "label", text);
        eventually().until(() -> parked() == before + 1);
        copy(text, count - 1);
    }

    private static void copy(String text, int copies) {
        SHOP.execute("""
                insert into tidings_dead_letter (id, source_id, parked_at, type_id, topic, name, search_text, headers, body)
                select id * 1000000 + copy, source_id, parked_at, type_id, topic, name, search_text, headers, body
                from tidings_dead_letter, generate_series(1, %d) copy where search_text like '%%refused %s%%'""".formatted(copies, text));
    }

    private static long parked() {
        return SHOP.number("select count(*) from tidings_dead_letter");
    }

    private void awaitHandled(String prefix, int count) {
        eventually().until(() -> depot.call(Depot.class, "handled", prefix).equals(Integer.toString(count)));
    }
}
