package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.RetryPolicy;
import io.tidings.spi.Delivery;
import io.tidings.spi.IDeliverySink;
import io.tidings.spi.IMessageFeed;
import io.tidings.spi.ISupportsOrdering;
import io.tidings.spi.ISupportsProvisioning;
import io.tidings.spi.ISupportsPush;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Transports that push. */
final class FeedChecks extends Checks {
    private final BlockingQueue<Held> fed = new LinkedBlockingQueue<>();
    private final List<RuntimeException> failures = new CopyOnWriteArrayList<>();

    FeedChecks(Broker broker) {
        super(broker);
    }

    @Check(ISupportsPush.class)
    void aFeedKeepsWithinItsWindowAndEverySettlementMakesRoom() throws InterruptedException {
        DestinationDeclaration queue = queue();
        here.send(queue, messages(6));
        feed(queue, 2);

        Held first = next();
        Held second = next();
        assertQuiet();
        first.complete();
        Held third = next();
        assertQuiet();
        second.redeliver(1, RetryPolicy.MAX_DELAY);
        Held fourth = next();

        assertThat(List.of(first, second, third, fourth)).extracting(Held::id).doesNotHaveDuplicates();
        assertThat(fourth.count()).isEqualTo(1);
    }

    @Check(ISupportsPush.class)
    void aWindowOfZeroStopsAFeedAndAWiderOneResumesIt() throws InterruptedException {
        DestinationDeclaration queue = queue();
        IMessageFeed feed = feed(queue, 1);
        here.send(queue, message("first"));
        Held first = next();

        feed.resize(0);
        first.complete();
        here.send(queue, messages(5));
        assertQuiet();
        feed.resize(5);

        assertThat(List.of(next(), next(), next(), next(), next()))
                .extracting(Held::id)
                .containsExactlyInAnyOrder(ids(messages(5)));
    }

    @Check(ISupportsPush.class)
    void closingAFeedKeepsItsSettlementsAndFreesTheRest() throws InterruptedException {
        DestinationDeclaration queue = queue();
        here.send(queue, messages(2));
        IMessageFeed feed = feed(queue, 10);
        next().complete();
        Held held = next();

        feed.close();

        Tap tap = tap(queue, here);
        assertThat(tap.next(held.id()).complete().count()).isGreaterThan(1);
        tap.expectNothing();
        held.assertStale();
        assertThat(failures).isEmpty();
    }

    @Check({ISupportsPush.class, ISupportsOrdering.class})
    void aFeedHandsOutOneMessageOfAKeyAtATime() throws InterruptedException {
        DestinationDeclaration queue = orderedQueue();
        here.send(queue, keyed("a", "a1"), keyed("a", "a2"));
        feed(queue, 10);

        Held first = next();
        assertQuiet();
        first.redeliver(1, Duration.ofMillis(100));

        assertThat(List.of(first, next().complete(), next().complete()))
                .extracting(Held::id)
                .containsExactly("a1", "a1", "a2");
    }

    @Check(ISupportsPush.class)
    void deletingItsSourceFailsAFeedAndNoNewOneOpens() throws InterruptedException {
        DestinationDeclaration queue = queue();
        feed(queue, 10);
        here.send(queue, message("m"));
        next().complete();

        here.as(ISupportsProvisioning.class).delete(queue.source());

        eventually(() -> assertThat(failures).isNotEmpty());
        assertThatThrownBy(() -> feed(queue, 10)).isInstanceOf(DestinationNotFoundException.class);
    }

    private IMessageFeed feed(DestinationDeclaration source, int window) {
        IMessageFeed feed = there.as(ISupportsPush.class).openFeed(source, window, new IDeliverySink() {
            @Override
            public void accept(Delivery delivery) {
                fed.add(new Held(there, delivery));
            }

            @Override
            public void fail(RuntimeException cause) {
                failures.add(cause);
            }
        });
        onClose(feed::close);
        return feed;
    }

    private Held next() throws InterruptedException {
        Held held = fed.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (held == null) {
            throw new AssertionError("The feed delivered nothing within " + timeout + ". Its failures: " + failures);
        }
        return held;
    }

    private void assertQuiet() throws InterruptedException {
        assertThat(fed.poll(400, TimeUnit.MILLISECONDS))
                .as("a further delivery")
                .isNull();
    }
}
