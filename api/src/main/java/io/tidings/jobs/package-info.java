/** Durable jobs: work that is stored, runs on one node of the service, now, later or by a schedule, and keeps its result. */
@NullMarked
package io.tidings.jobs;

import org.jspecify.annotations.NullMarked;
