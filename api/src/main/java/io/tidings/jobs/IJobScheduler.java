package io.tidings.jobs;

import java.time.ZoneId;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Recurring jobs. Each tick of a schedule makes one job across all nodes, by the store's clock. Changes take effect at
 * once, whatever transaction is open. Thread-safe.
 *
 * <ul>
 *   <li><b>Syntax.</b> Minute, hour, day of month, month and day of week, or six fields with the second first.
 *   <li><b>Missed ticks</b>, however many, make one run as soon as a node is back.
 *   <li><b>Overlap.</b> A tick is skipped while the schedule's last run is unfinished.
 *   <li><b>Clock changes.</b> A time that the clocks skip runs as they change, and a time that they repeat runs the first
 *       time. A schedule for every hour keeps its pace instead: it runs in both passes, and makes up for nothing.
 * </ul>
 *
 * <p>A method that takes the name of an existing schedule throws {@link NoSuchElementException} if there is none.
 */
public interface IJobScheduler {
    /**
     * Creates or replaces a schedule, which lasts until it is removed. Repeating the call changes nothing, so every node
     * can make it at startup. A paused schedule stays paused.
     *
     * @param arguments null if and only if the job takes none
     * @throws IllegalArgumentException if the expression is wrong, or {@link Job#cron} declares a schedule of this name
     */
    <A> JobSchedule schedule(
            String name, String cron, ZoneId zone, Class<? extends IJob<A>> type, @Nullable A arguments);

    /**
     * Removes a schedule, and returns whether there was one. Its jobs stay.
     *
     * @throws IllegalArgumentException if {@link Job#cron} declares it
     */
    boolean unschedule(String name);

    /** All schedules, by name. One that {@link Job#cron} declares has the name of its job type. */
    List<JobSchedule> schedules();

    Optional<JobSchedule> find(String name);

    /** Stops the ticks on all nodes, also across restarts. */
    void pause(String name);

    /** Goes on with the next tick from now. Those that fell in the pause are not made up for. */
    void resume(String name);

    /** Runs a schedule now, even a paused one, and leaves its ticks alone. If its last run is unfinished, returns that. */
    JobHandle trigger(String name);
}
