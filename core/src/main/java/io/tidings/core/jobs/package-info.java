/**
 * The job runtime. Each job type is presented to a {@link io.tidings.core.loop.ReceiveLoop} as a queue, so jobs are
 * claimed, renewed, isolated after crashes and settled by the same code as messages.
 */
@NullMarked
package io.tidings.core.jobs;

import org.jspecify.annotations.NullMarked;
