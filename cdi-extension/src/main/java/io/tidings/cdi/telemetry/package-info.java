/** Spans and metrics by OpenTelemetry's messaging conventions, for containers that have an {@code OpenTelemetry} bean. */
@NullMarked
package io.tidings.cdi.telemetry;

import org.jspecify.annotations.NullMarked;
