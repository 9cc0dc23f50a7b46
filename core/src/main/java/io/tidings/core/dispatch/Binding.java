package io.tidings.core.dispatch;

import io.tidings.Address;

/**
 * A handler on one source, with that source's settings applied.
 *
 * @param enabled false if the configuration has it start paused
 */
record Binding(Address.Source source, Handler handler, boolean enabled) {}
