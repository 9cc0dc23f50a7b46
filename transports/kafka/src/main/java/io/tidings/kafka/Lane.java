package io.tidings.kafka;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The records of one partition, from the oldest unsettled one to the last that was read. Guarded by its ledger.
 *
 * <p>A record is handed out in silence only if a confirmed checkpoint has announced that: it names an owner, and the
 * record lies within its reach and has no history. Whoever finds that checkpoint after a crash counts one delivery for
 * all such records. Every other delivery is committed before it is made. So the count grows with every crash, and
 * beyond 2 only for records that really were handed out.
 */
final class Lane {
    final TopicPartition partition;
    final Ledger ledger;

    private final Checkpoint inherited;
    private final Map<Long, Note> unreadNotes;
    private final int reach;

    /** In offset order. The first is never settled. */
    private final ArrayDeque<Entry> entries = new ArrayDeque<>();

    private long next;
    private int held;
    private long waitingBytes;
    private boolean used;
    private boolean changed;
    private Checkpoint confirmed;

    /**
     * @param inherited where the previous owner left off
     * @param notes by the offsets of the records that they are about
     * @param reach how far beyond the commit point records may be handed out in silence
     */
    Lane(Ledger ledger, TopicPartition partition, Checkpoint inherited, Map<Long, Note> notes, int reach) {
        this.ledger = ledger;
        this.partition = partition;
        this.inherited = inherited;
        this.unreadNotes = new HashMap<>(notes);
        this.unreadNotes
                .keySet()
                .removeIf(offset -> offset < inherited.offset() || inherited.state(offset) == Checkpoint.SETTLED);
        this.reach = reach;
        this.next = inherited.offset();
        this.confirmed = Checkpoint.at(next);
    }

    /** Takes the next record, and returns false if a previous owner has settled it. */
    boolean add(Entry entry) {
        entry.count = inherited.state(entry.offset);
        if (entry.count == Checkpoint.SETTLED) {
            return false;
        }
        Note note = unreadNotes.isEmpty() ? null : unreadNotes.remove(entry.offset);
        if (note != null) {
            entry.apply(note);
        }
        entries.add(entry);
        waitingBytes += entry.size;
        return true;
    }

    /** Records that every record before an offset has been offered to {@link #add}. Offsets can have gaps. */
    void readUpTo(long offset) {
        changed |= offset > next && entries.isEmpty();
        next = Math.max(next, offset);
        unreadNotes.keySet().removeIf(noted -> noted < next);
    }

    /** Hands out an entry, and returns whether a checkpoint must be confirmed before anyone runs it. */
    boolean hold(Entry entry, Receipt receipt) {
        boolean silent =
                entry.count == 0 && entry.note == null && entry.offset < confirmed.offset() + confirmed.reach();
        entry.holder = receipt;
        entry.count = Math.min(entry.count + 1, Checkpoint.MAX_COUNT);
        held++;
        waitingBytes -= entry.size;
        used = true;
        changed = true;
        return !silent;
    }

    /** Ends an entry's delivery, after which it waits again. */
    void release(Entry entry) {
        entry.holder = null;
        held--;
        waitingBytes += entry.size;
        changed = true;
    }

    /** Ends an entry's delivery, and the entry. */
    void settle(Entry entry) {
        release(entry);
        waitingBytes -= entry.size;
        entry.settle();
        while (!entries.isEmpty() && entries.getFirst().settled) {
            entries.removeFirst();
        }
    }

    /** The entries that are handed out. */
    List<Entry> held() {
        return entries.stream().filter(entry -> entry.holder != null).toList();
    }

    boolean holdsAny() {
        return held > 0;
    }

    boolean isFull(int window, long bytes) {
        return next - commitPoint() >= window || waitingBytes >= bytes;
    }

    /** Whether other nodes know that this one owns the partition, and so wait for it to let go. */
    boolean isClaimed() {
        return confirmed.owner() != null;
    }

    boolean hasChanged() {
        return changed;
    }

    /** Whether the records that may be handed out in silence are running short. */
    boolean needsMoreReach() {
        return reach > 0 && commitPoint() - confirmed.offset() > reach / 4;
    }

    long next() {
        return next;
    }

    /** Describes the lane for a commit, whose outcome goes to {@link #confirm} or {@link #retryCommit}. */
    Checkpoint checkpoint(@Nullable String owner) {
        long from = commitPoint();
        byte[] states = new byte
                [(int) Math.min(
                        Checkpoint.MAX_SPAN, Math.max(next, inherited.offset() + inherited.states().length) - from)];
        int read = (int) Math.min(states.length, next - from);
        Arrays.fill(states, 0, read, (byte) Checkpoint.SETTLED);
        for (int i = read; i < states.length; i++) {
            states[i] = (byte) inherited.state(from + i);
        }
        long notesFrom =
                unreadNotes.values().stream().mapToLong(Note::position).min().orElse(Checkpoint.NO_NOTES);
        for (Entry entry : entries) {
            if (!entry.settled && entry.offset - from < read) {
                states[(int) (entry.offset - from)] = (byte) entry.count;
            }
            if (entry.note != null) {
                notesFrom = Math.min(notesFrom, entry.note.position());
            }
        }
        changed = false;
        boolean claims = used && owner != null;
        return new Checkpoint(from, claims ? owner : null, claims ? reach : 0, notesFrom, states);
    }

    void confirm(Checkpoint checkpoint) {
        confirmed = checkpoint;
    }

    void retryCommit() {
        changed = true;
    }

    private long commitPoint() {
        return entries.isEmpty() ? next : entries.getFirst().offset;
    }
}
