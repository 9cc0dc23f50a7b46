package io.tidings.core.jobs;

import static java.util.Objects.requireNonNull;

import com.cronutils.model.Cron;
import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.tidings.Limits;
import io.tidings.core.host.SafeText;
import io.tidings.jobs.IJobScheduler;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The instants at which a cron expression fires in a zone. The library finds wall-clock times, in a zone whose clocks
 * never change; this class places them on the time line by the rules that {@link IJobScheduler} states.
 */
final class Ticks {
    private static final CronParser PARSER =
            new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.SPRING53));
    private static final LocalDateTime SOME_MIDNIGHT = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final int HOUR = 2;
    private static final int DAY_OF_MONTH = 3;
    private static final int DAY_OF_WEEK = 5;

    private final String expression;
    private final ZoneId zone;
    private final ExecutionTime wallClock;
    private final boolean everyHour;

    /** @throws IllegalArgumentException if the expression is wrong, ambiguous or never fires */
    Ticks(String cron, ZoneId zone) {
        this.expression = Limits.checkName("cron expression", cron.replaceAll("[\\h\\v\\uFEFF]+", " "));
        this.zone = requireNonNull(zone, "zone");
        List<String> fields = fields();
        this.wallClock = ExecutionTime.forCron(parse(String.join(" ", fields)));
        ExecutionTime hours = ExecutionTime.forCron(parse("0 0 " + fields.get(HOUR) + " * * *"));
        this.everyHour = IntStream.range(0, 24)
                .allMatch(hour -> hours.isMatch(SOME_MIDNIGHT.withHour(hour).atZone(ZoneOffset.UTC)));
        wallTimeAfter(SOME_MIDNIGHT);
    }

    String expression() {
        return expression;
    }

    ZoneId zone() {
        return zone;
    }

    /** The first tick that is later than an instant. */
    Instant after(Instant instant) {
        Instant second = instant.truncatedTo(ChronoUnit.SECONDS);
        return everyHour ? keepingPace(second) : onceForEachWallTime(second);
    }

    /** Fires whenever the clocks show a matching time, so looks through one stretch of constant offset after another. */
    private Instant keepingPace(Instant instant) {
        ZoneRules rules = zone.getRules();
        for (Instant from = instant.plusSeconds(1); ; ) {
            ZoneOffset offset = rules.getOffset(from);
            Instant tick = wallTimeAfter(LocalDateTime.ofInstant(from.minusSeconds(1), offset))
                    .toInstant(offset);
            ZoneOffsetTransition change = rules.nextTransition(from);
            if (change == null || tick.isBefore(change.getInstant())) {
                return tick;
            }
            from = change.getInstant();
        }
    }

    private Instant onceForEachWallTime(Instant instant) {
        ZoneRules rules = zone.getRules();
        LocalDateTime passed = LocalDateTime.ofInstant(instant, zone);
        ZoneOffsetTransition repeated = rules.getTransition(passed);
        if (repeated != null && !instant.isBefore(repeated.getInstant())) {
            passed = repeated.getDateTimeBefore().minusSeconds(1); // the first pass has shown all of these times
        }
        LocalDateTime next = wallTimeAfter(passed);
        ZoneOffsetTransition change = rules.getTransition(next);
        return change != null && change.isGap()
                ? change.getInstant()
                : next.atZone(zone).toInstant();
    }

    private LocalDateTime wallTimeAfter(LocalDateTime time) {
        return wallClock
                .nextExecution(time.atZone(ZoneOffset.UTC))
                .orElseThrow(() -> wrong("never fires. Check its day and month."))
                .toLocalDateTime();
    }

    private List<String> fields() {
        String spelt = expression.startsWith("@")
                ? parse(expression.toLowerCase(Locale.ROOT)).asString()
                : expression.toUpperCase(Locale.ROOT);
        List<String> fields = new ArrayList<>(List.of(spelt.split(" ", -1)));
        fields.replaceAll(field -> field.equals("?") ? "*" : field);
        if (fields.size() == 5) {
            fields.add(0, "0");
        }
        if (fields.size() != 6) {
            throw wrong("has " + fields.size() + " field(s). Give minute, hour, day of month, month and day of week,"
                    + " such as '15 2 * * *', or six fields with the second first.");
        }
        if (!fields.get(DAY_OF_MONTH).equals("*") && !fields.get(DAY_OF_WEEK).equals("*")) {
            throw wrong("names both a day of month and a day of week, which some read as 'and' and others as 'or'."
                    + " Make one of them *, and use two schedules or a form such as MON#1.");
        }
        return fields;
    }

    private Cron parse(String text) {
        try {
            return PARSER.parse(text).validate();
        } catch (RuntimeException e) {
            throw wrong("cannot be read: " + SafeText.line(e.getMessage()));
        }
    }

    private IllegalArgumentException wrong(String problem) {
        return new IllegalArgumentException("The cron expression '" + expression + "' " + problem);
    }
}
