package io.tidings.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.tidings.InvalidMessageException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class JsonRoundTripTest {
    private static final JsonSerializer JSON = new JsonSerializer();

    record Empty() {}

    record Money(BigDecimal amount, Currency currency) {}

    record Line(String sku, long units) {
        Line(String sku) {
            this(sku, 1);
        }

        Line() {
            this("none");
        }

        public boolean isBulk() {
            return units > 100;
        }
    }

    record Single(String value) {}

    record Box<T>(T value) {}

    record Order(List<Line> lines, Box<Line> gift, Map<UUID, Set<Colour>> colours, Optional<Money> tip, byte[] scan) {}

    record Casing(String xAxis, String URL, boolean isOpen) {}

    record Twins(String id, String iD) {}

    record Calendar(YearMonth month, Period period, ZoneId zone) {}

    record Plain(
            String text,
            char letter,
            long big,
            double ratio,
            float part,
            byte level,
            BigDecimal money,
            BigInteger count,
            Instant instant,
            Duration span,
            LocalDate day,
            LocalTime time,
            LocalDateTime local,
            OffsetDateTime offset,
            ZonedDateTime zoned) {}

    enum Colour {
        RED {
            @Override
            public String toString() {
                return "warm";
            }
        },
        BLUE
    }

    static class Account {
        private String owner = "nobody";
        private final List<String> tags = new ArrayList<>(List.of("default"));
        Account next;

        @JsonIgnore
        Object cache;

        static Account of(String owner) {
            Account account = new Account();
            account.owner = owner;
            account.tags.add(owner);
            account.cache = new Object();
            return account;
        }

        public String getSummary() {
            return owner + tags;
        }
    }

    static final class Savings extends Account {}

    static final class Immutable {
        final String name;
        final int size;

        Immutable(String name, int size) {
            this.name = name;
            this.size = size;
        }
    }

    static final class Unbuildable {
        final int total;

        private Unbuildable(int first, int second) {
            total = first + second;
        }
    }

    interface Shape {}

    record Circle(int radius) implements Shape {}

    record Drawing(Shape outline) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    @JsonSubTypes(@JsonSubTypes.Type(Card.class))
    interface Payment {}

    record Card(String last4) implements Payment {}

    record Checkout(Payment payment) {}

    record Holder(Account account) {}

    record Tree(List<Tree> children) {}

    record Keyed(Map<Line, String> notes) {}

    static Stream<Object> messagesThatComeBack() {
        return Stream.of(
                new Empty(),
                new Single("one"),
                new Single(null),
                new Single("half a pair \ud83d, a whole \ud83d\ude00 and \u0000"),
                new Line("S-9", Long.MAX_VALUE),
                new Money(new BigDecimal("1200.00"), Currency.getInstance("CHF")),
                new Box<>("text"),
                new Box<>(Map.of("price", new BigDecimal("0.10"), "tags", List.of(1, true))),
                new Order(
                        List.of(new Line("a"), new Line()),
                        new Box<>(new Line("b")),
                        Map.of(new UUID(1, 2), Set.of(Colour.RED, Colour.BLUE)),
                        Optional.empty(),
                        new byte[] {0, -1}),
                new Casing("a", "b", true),
                new Calendar(YearMonth.of(2031, 2), Period.ofMonths(14), ZoneId.of("Asia/Kolkata")),
                new Checkout(new Card("4242")),
                new Card("4242"),
                new Tree(List.of(new Tree(List.of()))),
                new Immutable("n", 2),
                Account.of("Ada"),
                Colour.RED,
                "just text");
    }

    @ParameterizedTest
    @MethodSource("messagesThatComeBack")
    void aMessageComesBackEqual(Object message) {
        Class<?> type = message instanceof Colour ? Colour.class : message.getClass();

        assertThat(JSON.deserialize(JSON.serialize(message), type))
                .usingRecursiveComparison()
                .ignoringFields("cache")
                .isEqualTo(message);
    }

    static Stream<Arguments> messagesThatWouldChange() {
        Account first = Account.of("a");
        first.next = Account.of("b");
        first.next.next = first;
        Tree loop = new Tree(new ArrayList<>());
        loop.children().add(loop);
        return Stream.of(
                Arguments.of(new Drawing(new Circle(1)), "field 'outline'"),
                Arguments.of(new Box<>(new Circle(1)), "field 'value'"),
                Arguments.of(new Box<>(5L), "field 'value': java.lang.Long would come back as java.lang.Integer"),
                Arguments.of(new Box<>(Map.of("at", List.of(Instant.EPOCH))), "field 'value.at[0]'"),
                Arguments.of(new Box<>(Map.of(1, "one")), "field 'value': a key"),
                Arguments.of(new Keyed(Map.of(new Line(), "x")), "field 'notes'"),
                Arguments.of(new Twins("a", "b"), "field 'iD' twice"),
                Arguments.of(new Holder(new Savings()), "field 'account'"),
                Arguments.of(new Unbuildable(1, 2), "Cannot construct"),
                Arguments.of(new Money(BigDecimal.TEN.pow(2_000), null), "field 'amount'"),
                Arguments.of(first, "field 'next.next"),
                Arguments.of(new Holder(first), "cycle"),
                Arguments.of(new Box<>(loop), "cycle"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("messagesThatWouldChange")
    void aMessageThatWouldChangeIsRefusedAtTheSend(Object message, String reason) {
        assertThatThrownBy(() -> JSON.serialize(message))
                .isInstanceOf(InvalidMessageException.class)
                .hasMessageContaining(reason);
    }

    record Booking(@JsonFormat(pattern = "'day' dd.MM.yyyy") LocalDate day) {}

    @Test
    void aDateInItsOwnPatternComesBackAndOneThatDoesNotExistIsRefused() {
        JsonSerializer serializer = new JsonSerializer();
        Booking booking = new Booking(LocalDate.of(2026, 3, 1));

        assertThat(serializer.serialize(booking)).asString(UTF_8).isEqualTo("{\"day\":\"day 01.03.2026\"}");
        assertThat(serializer.deserialize(serializer.serialize(booking), Booking.class))
                .isEqualTo(booking);
        assertThatThrownBy(() -> serializer.deserialize("{\"day\":\"day 30.02.2026\"}".getBytes(UTF_8), Booking.class))
                .hasMessageContaining("day");
    }

    @Test
    void theBodyHoldsTheFieldsInOrderAndNothingElse() {
        assertThat(new String(JSON.serialize(new Line("é", 101)), UTF_8)).isEqualTo("{\"sku\":\"é\",\"units\":101}");
    }

    @Test
    void randomValuesOfTheTypesThatAreNotReadBackComeBackEqual() {
        Random random = new Random(5);
        List<String> zones = new ArrayList<>(new TreeSet<>(ZoneId.getAvailableZoneIds()));
        for (int i = 0; i < 3_000; i++) {
            long range = random.nextBoolean() ? 4_000_000_000L : 400_000_000_000L;
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong(-range, range), random.nextInt(2) * random.nextLong(1_000_000_000));
            ZonedDateTime zoned = instant.atZone(ZoneId.of(zones.get(random.nextInt(zones.size()))));
            Plain sent = new Plain(
                    "" + (char) random.nextInt(0x10000) + (char) random.nextInt(0xD700, 0xE000)
                            + (char) random.nextInt(0x10000),
                    (char) random.nextInt(random.nextBoolean() ? 0x80 : 0x10000),
                    random.nextLong(),
                    i == 0 ? Double.NEGATIVE_INFINITY : i == 1 ? -0.0 : Double.longBitsToDouble(random.nextLong()),
                    Float.intBitsToFloat(random.nextInt()),
                    (byte) random.nextInt(),
                    BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(-20, 40)),
                    new BigInteger(200, random),
                    instant,
                    Duration.ofNanos(random.nextLong()),
                    zoned.toLocalDate(),
                    zoned.toLocalTime(),
                    zoned.toLocalDateTime(),
                    zoned.toOffsetDateTime(),
                    zoned);

            assertThat(JSON.deserialize(JSON.serialize(sent), Plain.class)).isEqualTo(sent);
        }
    }

    @Test
    void bothOffsetsOfAnHourThatRepeatsAreKept() {
        record Meeting(ZonedDateTime at) {}
        ZonedDateTime repeated = LocalDateTime.parse("2025-10-26T02:30").atZone(ZoneId.of("Europe/Paris"));

        for (ZonedDateTime at : List.of(repeated, repeated.withLaterOffsetAtOverlap())) {
            assertThat(JSON.deserialize(JSON.serialize(new Meeting(at)), Meeting.class))
                    .isEqualTo(new Meeting(at));
        }
    }
}
