package io.tidings.kafka;

import java.util.Map;

/**
 * What has changed about a record that is retried in place.
 *
 * @param position the note's own offset in the retry topic, or {@link Checkpoint#NO_NOTES} if it is not stored
 * @param headers those that the next delivery carries
 * @param due on the scale of {@link System#nanoTime()}
 */
record Note(long position, Map<String, String> headers, long due) {}
