package io.tidings.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQImpl;
import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class WireFormatTest {
    private static final int FRAME = 131_072;
    private static final List<String> PIECES = List.of(
            "",
            "a",
            "CC",
            "BCC",
            "x-death",
            "x-delivery-count",
            "message.rabbitmq.packed",
            "message.rabbitmq.deliveries",
            "\0",
            "\ud800",
            "\udc00",
            "😀",
            "語".repeat(90),
            "z".repeat(30_000));

    @Test
    void anyHeadersComeBackUnchangedInOneFrameAndSteerNothing() throws IOException {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            Map<String, String> headers = new HashMap<>(Map.of(MessageHeaders.ID, "id" + text(random)));
            for (int n = random.nextInt(8); n > 0; n--) {
                headers.put(random.nextInt(8) == 0 ? MessageHeaders.CONTENT_TYPE : text(random), text(random));
            }
            byte[] body = new byte[random.nextInt(20)];
            random.nextBytes(body);

            WireFormat.Message sent = WireFormat.encode(Parcel.counted(new Envelope(headers, body), 3), true, FRAME);
            var frame = sent.properties().toFrame(1, sent.body().length);
            DataInputStream wire = frame.getInputStream();
            Parcel received =
                    WireFormat.decode((AMQP.BasicProperties) AMQImpl.readContentHeaderFrom(wire), sent.body());

            assertThat(frame.size()).isLessThan(FRAME);
            assertThat(sent.properties().getHeaders()).doesNotContainKeys("CC", "BCC", "x-death", "x-delivery-count");
            assertThat(received.envelope().headers().equals(headers))
                    .as("seed %d", seed)
                    .isTrue();
            assertThat(received.envelope().body()).isEqualTo(body);
            assertThat(received.notes()).isEqualTo(Map.of(Arrival.EARLIER_DELIVERIES, "2"));
        }
    }

    @Test
    void aForgedPackingLeavesTheBodyAlone() {
        byte[] body = {0x7f, 1, 2, 3, 4, 5};
        for (int length : List.of(-1, 3, 6, 7, Integer.MAX_VALUE)) {
            AMQP.BasicProperties forged = new AMQP.BasicProperties.Builder()
                    .headers(Map.of("message.rabbitmq.prefixed", length, "message.rabbitmq.packed", body))
                    .build();

            assertThat(WireFormat.decode(forged, body).envelope().body()).isEqualTo(body);
        }
    }

    @Test
    void equalForeignMessagesWithNoIdGetDifferentOnes() {
        AMQP.BasicProperties bare = new AMQP.BasicProperties();

        assertThat(WireFormat.decode(bare, new byte[1]).envelope().id())
                .isNotEqualTo(WireFormat.decode(bare, new byte[1]).envelope().id());
    }

    private static String text(Random random) {
        return random.ints(1 + random.nextInt(2), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }
}
