package io.tidings.core.json;

import io.tidings.InvalidMessageException;
import java.io.ByteArrayOutputStream;

/** Collects a body, and gives up on one that is far too large before it fills the heap. */
final class BoundedBody extends ByteArrayOutputStream {
    /** A body that is only a little too large is finished, so that the error can say how large it is. */
    private static final int SLACK = 1 << 20;

    private final long limit;

    BoundedBody(long limit) {
        super(0);
        this.limit = limit;
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if ((long) count + length - SLACK > limit) {
            throw new InvalidMessageException("It is too large: tidings.max-message-size is " + limit + ".");
        }
        super.write(bytes, offset, length);
    }

    /** A small body comes in one write, which leaves nothing to trim. */
    byte[] bytes() {
        return count == buf.length ? buf : toByteArray();
    }
}
