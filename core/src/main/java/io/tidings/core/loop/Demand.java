package io.tidings.core.loop;

/**
 * How much a loop wants.
 *
 * @param window how many deliveries may be unsettled at once
 * @param messages how many more it has room for now
 * @param bytes how many more bytes it has room for now
 */
record Demand(int window, int messages, long bytes) {}
