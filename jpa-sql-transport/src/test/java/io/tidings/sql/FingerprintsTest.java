package io.tidings.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidings.Address;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
    /** Worked out apart from the code: SHA-256 over each part's length and UTF-16 units. */
    @Test
    void storedFingerprintsAreFixed() {
        assertThat(Fingerprints.text("queue", "orders")).isEqualTo("9c69c90ea59f676bb1e6336638639259");
        assertThat(Fingerprints.of(new Address.Queue("orders"))).isEqualTo(0x9c69c90ea59f676bL);
    }

    @Test
    void addressesThatReadAlikeDiffer() {
        Stream<Address> addresses = Stream.of(
                new Address.Queue("ab"),
                new Address.Queue("AB"),
                new Address.Topic("ab"),
                new Address.Topic("a").subscription("bc"),
                new Address.Topic("ab").subscription("c"));

        assertThat(addresses.map(Fingerprints::of)).doesNotHaveDuplicates();
    }
}
