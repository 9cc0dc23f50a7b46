package io.tidings.memory;

import static io.tidings.memory.AlteredMemory.list;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tidings.Address;
import io.tidings.MessageHeaders;
import io.tidings.conformance.BrokerTraits;
import io.tidings.spi.Envelope;
import io.tidings.spi.ITransportProvider;
import io.tidings.spi.OutgoingMessage;
import io.tidings.spi.Parking;
import io.tidings.spi.Redelivery;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Shows that the conformance suite can fail. Each transport has one fault, and the checks for it must all notice. */
class BrokenTransportsTest {
    private record Fault(String name, String checks, String method, AlteredMemory.Replacement behaviour) {}

    private static final List<Fault> FAULTS = List.of(
            new Fault(
                    "loses the end of a large batch",
                    "aLargeBatchArrivesWhole",
                    "send",
                    sending(batch -> batch.subList(0, Math.min(batch.size(), 256)))),
            new Fault(
                    "stores bodies as text",
                    "everyByteAndHeader|KeepsItsBytes",
                    "send",
                    sendingEach(envelope ->
                            new Envelope(envelope.headers(), new String(envelope.body(), UTF_8).getBytes(UTF_8)))),
            new Fault(
                    "trims headers",
                    "everyByteAndHeader",
                    "send",
                    sendingEach(envelope -> envelope.with(
                            "spaces",
                            envelope.headers().getOrDefault("spaces", "").strip()))),
            new Fault(
                    "ignores partition keys",
                    "aKeyWaitsForItsHeld|aKeyStaysBlocked|keyOrderHolds",
                    "send",
                    sendingEach(envelope -> envelope.with(MessageHeaders.PARTITION_KEY, ""))),
            new Fault(
                    "ignores delays and deduplication ids",
                    "aDelayedSendIsNotEarly|aRepeatedDeduplicationId|deduplicationDrops",
                    "send",
                    sendingEach(envelope -> envelope)),
            new Fault(
                    "forgets completions",
                    "KeepsWhatItCompleted|completingLaterMessages",
                    "complete",
                    (real, arguments) -> List.of()),
            new Fault(
                    "reports nothing as stale",
                    "aReceiptFromAClosed|aReceiptThatWasSettled",
                    "complete",
                    (real, arguments) -> {
                        real.complete(list(arguments[0]));
                        return List.of();
                    }),
            new Fault(
                    "drops what is abandoned",
                    "anAbandonedMessageComesBack",
                    "abandon",
                    (real, arguments) -> real.complete(list(arguments[0]))),
            new Fault(
                    "retries early",
                    "aRedeliveryIsNotEarly|otherKeysFlow",
                    "redeliver",
                    redelivering(retry -> new Redelivery(retry.delivery(), retry.envelope(), Duration.ZERO))),
            new Fault(
                    "forgets the count of attempts",
                    "aRedeliveryCarriesItsNewHeaders|threeAttemptsAreThree",
                    "redeliver",
                    redelivering(retry ->
                            new Redelivery(retry.delivery(), retry.delivery().envelope(), retry.delay()))),
            new Fault(
                    "retries through the topic",
                    "whatIsSentOrRedelivered|aReplayGivesTheFailed",
                    "redeliver",
                    (real, arguments) -> {
                        List<Redelivery> retries = list(arguments[0]);
                        retries.forEach(retry -> real.send(
                                ((Address.Subscription) retry.delivery().source()).topic(),
                                List.of(OutgoingMessage.of(retry.envelope()))));
                        return real.complete(
                                retries.stream().map(Redelivery::delivery).toList());
                    }),
            new Fault(
                    "drops dead letters",
                    "aParkedMessageLeaves|anExpiredMessageIsParked",
                    "deadLetter",
                    (real, arguments) -> real.complete(AlteredMemory.<Parking>list(arguments[0]).stream()
                            .map(Parking::delivery)
                            .toList())),
            new Fault(
                    "does not renew leases",
                    "aRenewedLeaseKeeps|aHandlerThatOutlasts",
                    "renewLocks",
                    (real, arguments) -> List.of()));

    @TestFactory
    Stream<DynamicTest> aTransportIsCaughtThat() {
        // All start before the first is judged, as most are caught by a wait that runs out.
        List<DynamicTest> verdicts = FAULTS.stream()
                .map(fault -> {
                    Stream<DynamicTest> checks = new Suite(fault).start();
                    return DynamicTest.dynamicTest(fault.name(), () -> {
                        try (checks) {
                            assertThat(checks.toList())
                                    .hasSizeGreaterThanOrEqualTo(fault.checks().split("\\|", -1).length)
                                    .allSatisfy(check -> assertThat(catchThrowable(check.getExecutable()::execute))
                                            .as("%s on a transport that %s", check.getDisplayName(), fault.name())
                                            .isInstanceOf(AssertionError.class));
                        }
                    });
                })
                .toList();
        return verdicts.stream();
    }

    private static AlteredMemory.Replacement sending(UnaryOperator<List<OutgoingMessage>> change) {
        return (real, arguments) -> {
            real.send((Address) arguments[0], change.apply(list(arguments[1])));
            return null;
        };
    }

    private static AlteredMemory.Replacement sendingEach(UnaryOperator<Envelope> change) {
        return sending(batch -> batch.stream()
                .map(message -> OutgoingMessage.of(change.apply(message.envelope())))
                .toList());
    }

    private static AlteredMemory.Replacement redelivering(UnaryOperator<Redelivery> change) {
        return (real, arguments) -> real.redeliver(AlteredMemory.<Redelivery>list(arguments[0]).stream()
                .map(change)
                .toList());
    }

    /** Private, so that JUnit does not run it by itself. */
    private static final class Suite extends MemoryConformanceTest {
        private final Fault fault;

        Suite(Fault fault) {
            this.fault = fault;
        }

        Stream<DynamicTest> start() {
            return run(fault.checks());
        }

        @Override
        protected ITransportProvider provider() {
            return new AlteredMemory().replace(fault.method(), fault.behaviour());
        }

        @Override
        protected BrokerTraits traits() {
            return BrokerTraits.defaults().withPatience(Duration.ofSeconds(6));
        }
    }
}
