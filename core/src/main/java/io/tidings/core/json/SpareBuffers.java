package io.tidings.core.json;

import io.tidings.core.host.Spares;
import tools.jackson.core.util.BufferRecycler;
import tools.jackson.core.util.RecyclerPool;

/** Jackson's buffers, kept without the one queue that its own pool shares between all threads. */
final class SpareBuffers implements RecyclerPool<BufferRecycler> {
    private static final long serialVersionUID = 1;

    private final transient Spares<BufferRecycler> spares = new Spares<>();

    @Override
    public BufferRecycler acquirePooled() {
        BufferRecycler spare = spares.take();
        return spare != null ? spare : new BufferRecycler();
    }

    @Override
    public void releasePooled(BufferRecycler buffers) {
        spares.put(buffers);
    }
}
