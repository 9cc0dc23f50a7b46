package io.tidings.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import io.tidings.spi.ISupportsLockRenewal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Leases run out unless they are renewed. */
final class LeaseChecks extends Checks {
    LeaseChecks(Broker broker) {
        super(broker);
    }

    @Check(ISupportsLockRenewal.class)
    void aLeaseThatRunsOutFreesItsMessageAndMakesItsReceiptStale() {
        Client client = connect(broker.shortLeases());
        DestinationDeclaration queue = leasedQueue(client);
        Tap tap = tap(queue, client);
        Instant start = Instant.now();
        Held expired = tap.next();
        Duration lease = client.as(ISupportsLockRenewal.class).lockDuration(queue.source());
        tap.join(there);

        List<Held> again = tap.poll(1, lease.plus(timeout));

        assertNotEarly(start, lease);
        assertThat(again).extracting(Held::count).containsExactly(2);
        expired.assertStale();
    }

    @Check(ISupportsLockRenewal.class)
    void aRenewedLeaseKeepsItsMessageFromOthers() {
        Client client = connect(broker.shortLeases());
        DestinationDeclaration queue = leasedQueue(client);
        ISupportsLockRenewal leases = client.as(ISupportsLockRenewal.class);
        Tap tap = tap(queue, client);
        Held held = tap.next();
        tap.join(there);

        for (int i = 0; i < 8; i++) {
            assertThat(leases.renewLocks(List.of(held.delivery()))).isEmpty();
            tap.expectNothingFor(leases.lockDuration(queue.source()).dividedBy(6));
        }

        held.complete();
    }

    /** The client with the short leases creates it, as some brokers fix the duration then. */
    private DestinationDeclaration leasedQueue(Client client) {
        DestinationDeclaration queue = declare(new Address.Queue(name("q")));
        client.ensure(queue);
        client.send(queue, message("m"));
        return queue;
    }
}
