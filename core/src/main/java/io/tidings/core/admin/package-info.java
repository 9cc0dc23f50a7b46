/** What operators use: dead letters, backlogs, pausing, and subscriptions that were left behind. */
@NullMarked
package io.tidings.core.admin;

import org.jspecify.annotations.NullMarked;
