package io.tidings.rabbitmq;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides how to acknowledge one channel's deliveries in the fewest frames. One frame covers all tags up to its own, so
 * it may be used only as far as every delivery is finished. Thread-safe.
 */
final class Acknowledgements {
    /** Fewer finished deliveries than this are not worth waiting for an unfinished one before them. */
    private static final int WORTH_WAITING = 32;

    /** A prefetch this large means a fast consumer, whose acknowledgements soon add up. */
    private static final int BUSY_PREFETCH = 256;

    /** Whether each delivery that the broker still counts as ours is finished, in order of arrival. */
    private final Map<Long, Boolean> open = new LinkedHashMap<>();

    private final List<Long> finished = new ArrayList<>();
    private long lastTag;
    private int prefetch;
    /** The last tag before the latest consumer began. */
    private long consumerStart;

    /** False once a tag was recorded out of turn: a frame could then cover a delivery that is not known here yet. */
    private boolean inTurn = true;

    /**
     * @param upTo acknowledges all tags up to this one, unless it is 0
     * @param waiting whether some finished deliveries were kept for a later call
     */
    record Frames(long upTo, List<Long> singles, boolean waiting) {}

    /** Notes that a consumer begins. */
    synchronized void prefetching(int prefetch) {
        this.prefetch = prefetch;
        consumerStart = lastTag;
    }

    synchronized void arrived(long tag) {
        inTurn &= tag == lastTag + 1;
        lastTag = tag;
        open.put(tag, false);
    }

    /** Whether the latest consumer holds its whole prefetch, so that the broker has nothing more on the way to it. */
    synchronized boolean isPrefetchUsedUp() {
        return open.keySet().stream().filter(tag -> tag > consumerStart).count() >= prefetch;
    }

    /** Forgets a delivery that goes back to its queue. */
    synchronized void returned(long tag) {
        open.remove(tag);
    }

    synchronized Frames finish(List<Long> tags, boolean mayWait) {
        for (Long tag : tags) {
            if (open.replace(tag, false, true)) {
                finished.add(tag);
            }
        }
        // Each frame is a write to a quorum queue's log, so a fast consumer gathers a quarter of its prefetch for one.
        boolean busy = prefetch >= BUSY_PREFETCH;
        if (mayWait && busy && finished.size() < prefetch / 4) {
            return new Frames(0, List.of(), true);
        }
        long upTo = removeFinishedPrefix();
        finished.removeIf(tag -> tag <= upTo);
        if (mayWait && inTurn && finished.size() >= (busy ? 1 : WORTH_WAITING)) {
            return new Frames(upTo, List.of(), true);
        }
        List<Long> singles = List.copyOf(finished);
        singles.forEach(open::remove);
        finished.clear();
        return new Frames(upTo, singles, false);
    }

    private long removeFinishedPrefix() {
        long last = 0;
        for (Iterator<Map.Entry<Long, Boolean>> oldestFirst = open.entrySet().iterator();
                inTurn && oldestFirst.hasNext(); ) {
            Map.Entry<Long, Boolean> delivery = oldestFirst.next();
            if (!delivery.getValue()) {
                break;
            }
            last = delivery.getKey();
            oldestFirst.remove();
        }
        return last;
    }
}
