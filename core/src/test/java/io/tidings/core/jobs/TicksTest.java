package io.tidings.core.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TicksTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** Among them: changes at midnight, changes of half an hour, and offsets of odd minutes. */
    private static final List<ZoneId> ZONES = Stream.of(
                    "Europe/Berlin",
                    "America/New_York",
                    "America/Santiago",
                    "America/Havana",
                    "Australia/Lord_Howe",
                    "Pacific/Chatham")
            .map(ZoneId::of)
            .toList();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            15 2 * * *        | 2027-03-27T12:00+01:00 | 2027-03-28T03:00+02:00 | 2027-03-29T02:15+02:00
            15 2 * * *        | 2027-10-30T12:00+02:00 | 2027-10-31T02:15+02:00 | 2027-11-01T02:15+01:00
            15 * * * *        | 2027-03-28T01:00+01:00 | 2027-03-28T01:15+01:00 | 2027-03-28T03:15+02:00
            15 * * * *        | 2027-10-31T02:00+02:00 | 2027-10-31T02:15+02:00 | 2027-10-31T02:15+01:00
            */20 * * * * *    | 2027-01-01T00:00:39.9Z | 2027-01-01T00:00:40Z   | 2027-01-01T00:01:00Z
            '\uFEFF 0  9\t? jan mon ' | 2027-01-01T00:00Z | 2027-01-04T09:00+01:00 | 2027-01-11T09:00+01:00
            @Daily            | 2027-01-01T12:00Z      | 2027-01-02T00:00+01:00 | 2027-01-03T00:00+01:00
            @weekly           | 2027-01-01T12:00Z      | 2027-01-03T00:00+01:00 | 2027-01-10T00:00+01:00
            0 0 L * *         | 2027-02-01T00:00Z      | 2027-02-28T00:00+01:00 | 2027-03-31T00:00+02:00
            0 0 * * MON#1     | 2027-01-05T00:00Z      | 2027-02-01T00:00+01:00 | 2027-03-01T00:00+01:00
            0 0 * * SAT-SUN   | 2027-01-01T00:00Z      | 2027-01-02T00:00+01:00 | 2027-01-03T00:00+01:00
            0 0 * * SUN-MON   | 2027-01-01T00:00Z      | 2027-01-03T00:00+01:00 | 2027-01-04T00:00+01:00
            0 0 * * FRI-MON   | 2027-01-03T12:00Z      | 2027-01-04T00:00+01:00 | 2027-01-08T00:00+01:00
            0 0 15,31 * *     | 2027-04-15T12:00Z      | 2027-05-15T00:00+02:00 | 2027-05-31T00:00+02:00
            0 0 29-31 * *     | 2027-01-31T12:00Z      | 2027-03-29T00:00+02:00 | 2027-03-30T00:00+02:00
            0 0 29 2 *        | 2027-01-01T00:00Z      | 2028-02-29T00:00+01:00 | 2032-02-29T00:00+01:00
            """)
    void anExpressionFiresAtItsTimesInBerlin(
            String cron, OffsetDateTime from, OffsetDateTime first, OffsetDateTime second) {
        Ticks ticks = new Ticks(cron, BERLIN);

        assertThat(ticks.after(from.toInstant())).isEqualTo(first.toInstant());
        assertThat(ticks.after(first.toInstant())).isEqualTo(second.toInstant());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            61 * * * *       | cannot be read
            */0 * * * *      | cannot be read
            0 22-2 * * *     | cannot be read
            @sometimes       | cannot be read
            @reboot          | cannot be read
            * * * *          | has 4 field(s)
            0 0 0 * * ? 2030 | has 7 field(s)
            0 0 30 2 *       | never fires
            0 0 1 * MON      | both a day of month and a day of week
            """)
    void aWrongExpressionIsRefusedWithItsReason(String cron, String reason) {
        assertThatThrownBy(() -> new Ticks(cron, BERLIN))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("'" + cron + "'", reason);
    }

    @Test
    void randomExpressionsFireAsAWalkAlongTheClockSays() {
        Random random = new Random(2015);
        for (int round = 0; round < 400; round++) {
            boolean byWeekday = random.nextBoolean();
            boolean rare = round % 10 == 0;
            Model model = new Model(
                    Part.random(random, 0, 59),
                    random.nextInt(3) == 0 ? Part.ANY : Part.random(random, 0, random.nextBoolean() ? 3 : 23),
                    rare && !byWeekday ? Part.random(random, 1, 29) : Part.ANY,
                    rare ? Part.random(random, 1, 12) : Part.ANY,
                    byWeekday && round % 2 == 0 ? Part.random(random, 0, 7) : Part.ANY);
            ZoneId zone = ZONES.get(random.nextInt(ZONES.size()));
            Instant someDay = Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(2_000)));
            Instant time = zone.getRules()
                    .nextTransition(someDay)
                    .getInstant()
                    .plusMillis(random.nextInt(-4 * 3_600_000, 2 * 3_600_000));
            Ticks ticks = new Ticks(model.toString(), zone);
            for (int step = 0; step < (rare ? 2 : 6); step++) {
                Instant next = ticks.after(time);
                assertThat(next).as("'%s' in %s after %s", model, zone, time).isEqualTo(model.after(time, zone));
                time = next;
            }
        }
    }

    /** A field, written as cron and as a test. */
    private record Part(String text, IntPredicate has) {
        static final Part ANY = new Part("*", value -> true);

        static Part random(Random random, int lowest, int highest) {
            int a = random.nextInt(lowest, highest);
            int b = random.nextInt(a + 1, highest + 1);
            int step = random.nextInt(1, Math.min(highest, 8));
            return switch (random.nextInt(6)) {
                case 0 -> new Part("" + b, value -> value == b);
                case 1 -> new Part(b + "," + a, value -> value == a || value == b);
                case 2 -> new Part(a + "-" + b, value -> value >= a && value <= b);
                case 3 ->
                    new Part(a + "-" + b + "/" + step, value -> value >= a && value <= b && (value - a) % step == 0);
                case 4 -> new Part(lowest + "," + a + "-" + b, value -> value == lowest || (value >= a && value <= b));
                default -> new Part("*/" + step, value -> (value - lowest) % step == 0);
            };
        }
    }

    /** The stated rules, applied to one minute after another. */
    private record Model(Part minute, Part hour, Part day, Part month, Part weekday) {
        Instant after(Instant start, ZoneId zone) {
            boolean everyHour = IntStream.range(0, 24).allMatch(hour.has());
            for (Instant time = start.truncatedTo(ChronoUnit.MINUTES).plusSeconds(60); ; time = time.plusSeconds(60)) {
                LocalDateTime shown = LocalDateTime.ofInstant(time, zone);
                if (everyHour) {
                    if (matches(shown)) {
                        return time;
                    }
                    continue;
                }
                LocalDateTime expected =
                        LocalDateTime.ofInstant(time.minusSeconds(60), zone).plusMinutes(1);
                boolean skipped = expected.isBefore(shown)
                        && Stream.iterate(expected, shown::isAfter, wall -> wall.plusMinutes(1))
                                .anyMatch(this::matches);
                if (skipped || (matches(shown) && !isSecondPass(shown, time, zone))) {
                    return time;
                }
            }
        }

        private static boolean isSecondPass(LocalDateTime shown, Instant time, ZoneId zone) {
            ZoneOffsetTransition change = zone.getRules().getTransition(shown);
            return change != null && !time.isBefore(change.getInstant());
        }

        private boolean matches(LocalDateTime time) {
            int dayOfWeek = time.getDayOfWeek().getValue();
            return minute.has().test(time.getMinute())
                    && hour.has().test(time.getHour())
                    && day.has().test(time.getDayOfMonth())
                    && month.has().test(time.getMonthValue())
                    && (weekday.has().test(dayOfWeek) || weekday.has().test(dayOfWeek % 7));
        }

        @Override
        public String toString() {
            return String.join(" ", minute.text(), hour.text(), day.text(), month.text(), weekday.text());
        }
    }
}
