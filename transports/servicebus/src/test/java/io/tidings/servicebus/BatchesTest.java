package io.tidings.servicebus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.messaging.servicebus.ServiceBusMessage;
import io.tidings.InvalidMessageException;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import io.tidings.spi.OutgoingMessage;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchesTest extends OnStandIn {
    @Test
    void randomMessagesUpToTheStatedLimitAllFitThroughTheWire() {
        ServiceBusTransport transport = transport();
        transport.ensure(List.of(QUEUE));
        Random random = new Random(7);
        Envelope[] envelopes = new Envelope[60];
        for (int i = 0; i < envelopes.length; i++) {
            Map<String, String> headers = new HashMap<>(
                    keyed("注".repeat(1 + random.nextInt(60)), "m" + i).headers());
            headers.put(MessageHeaders.CORRELATION_ID, "注".repeat(128));
            random.ints(random.nextInt(80), 0, 60)
                    .forEach(length -> headers.put("h" + random.nextInt(), "注".repeat(length)));
            int room = (int) transport.maxMessageSize(ORDERS)
                    - headers.entrySet().stream()
                            .mapToInt(header -> (header.getKey() + header.getValue()).getBytes(UTF_8).length)
                            .sum();
            envelopes[i] = new Envelope(headers, new byte[room >> random.nextInt(4)]);
        }

        send(transport, ORDERS, envelopes);
        Stream.of(envelopes)
                .forEach(envelope -> transport.schedule(
                        ORDERS, OutgoingMessage.of(envelope), Instant.now().plusSeconds(600)));

        assertThat(backlog(transport, ORDERS)).isEqualTo(2L * envelopes.length);
    }

    @Test
    void aMessageTooLargeForTheEntityRefusesItsWholeBatch() {
        ServiceBusTransport transport = transport("servicebus.max-message-size=1MiB");
        transport.ensure(List.of(QUEUE));

        assertThatThrownBy(() -> send(
                        transport,
                        ORDERS,
                        message("small"),
                        new Envelope(message("large").headers(), new byte[254 * 1024])))
                .isInstanceOf(InvalidMessageException.class)
                .hasMessageContaining("tidings.servicebus.max-message-size");
        assertThat(backlog(transport, ORDERS)).isZero();
    }

    @Test
    void aPremiumLinkTakesALargeMessageAloneAndBatchesOfAMegabyte() {
        List<ServiceBusMessage> messages = IntStream.of(400_000, 400_000, 400_000, 5_000_000, 10)
                .mapToObj(size -> Wire.encode(new Envelope(Map.of(), new byte[size]), null))
                .toList();

        assertThat(Batches.split(messages, 100 << 20, false))
                .extracting(List::size)
                .containsExactly(2, 1, 1, 1);
    }

    @Test
    void aPartitionedEntityGetsOneSessionInEachBatch() {
        List<ServiceBusMessage> messages = Stream.of("a", "a", "b", "a")
                .map(key -> Wire.encode(keyed(key, "m"), null))
                .toList();

        assertThat(Batches.split(messages, 256 << 10, true))
                .extracting(List::size)
                .containsExactly(2, 1, 1);
    }
}
