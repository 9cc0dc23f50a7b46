package io.tidings.memory;

import static java.util.Objects.requireNonNullElse;

import io.tidings.spi.StoredSchedule;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schedules of one service. Guarded by the lock of its {@link JobTable}, so that a tick and its job are one step. */
final class ScheduleTable {
    private final Map<String, StoredSchedule> byName = new HashMap<>();

    /** Those whose next tick is no later than the horizon, or with none, all. */
    List<StoredSchedule> dueBy(@Nullable Instant horizon) {
        return byName.values().stream()
                .filter(schedule -> horizon == null
                        || !requireNonNullElse(schedule.state().nextTick(), Instant.MAX)
                                .isAfter(horizon))
                .toList();
    }

    Optional<StoredSchedule> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Returns false, and changes nothing, if what is stored is no longer what is to be replaced. */
    boolean replace(@Nullable StoredSchedule replaced, StoredSchedule schedule) {
        String name = schedule.state().name();
        boolean current = Objects.equals(replaced, byName.get(name));
        if (current) {
            byName.put(name, schedule);
        }
        return current;
    }

    boolean delete(String name) {
        return byName.remove(name) != null;
    }
}
