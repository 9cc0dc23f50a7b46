package io.tidings.sql;

import io.tidings.MessageHeaders;
import io.tidings.spi.Envelope;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one look at a source.
 *
 * @param nextLook the {@link Micros} until another look is worthwhile: zero if more may be due, or {@link #NEVER}
 */
record Claim(List<Leased> messages, long nextLook) {
    static final long NEVER = Long.MAX_VALUE;

    private static final Comparator<Leased> ORDER = Comparator.<Leased>comparingInt(leased -> -leased.priority())
            .thenComparingLong(leased -> leased.receipt().dueAt())
            .thenComparingLong(leased -> leased.receipt().id());

    Claim {
        messages = messages.stream().sorted(ORDER).toList();
    }

    record Leased(Receipt receipt, int priority, Envelope envelope) {
        static Leased of(Receipt receipt, int priority, byte @Nullable [] headers, byte @Nullable [] body) {
            Map<String, String> decoded = headers == null ? new HashMap<>() : HeaderCodec.decode(headers);
            if (!decoded.containsKey(MessageHeaders.ID)) {
                decoded.put(MessageHeaders.ID, "row-" + receipt.id());
            }
            return new Leased(receipt, priority, new Envelope(decoded, body == null ? new byte[0] : body));
        }
    }
}
