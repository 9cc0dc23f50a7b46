package io.tidings.bench.wide;

import java.util.Base64;
import java.util.Random;

/** A message of a chosen size, which tells its handler how long to work. */
public record Parcel(int number, int workMillis, String contents) {
    public static final int SMALL = 200;
    public static final int MEDIUM = 10_000;
    public static final int LARGE = 1_000_000;

    private static final int JSON_AROUND_CONTENTS = 45;
    private static final int STARTS = 4_000_000;
    private static final String NOISE = noise();

    /** Has about that many bytes of JSON. Its text is random, so that no service gains by compressing it. */
    public static Parcel of(int number, int bytes, int workMillis) {
        int start = Math.floorMod((long) number * bytes, STARTS);
        return new Parcel(number, workMillis, NOISE.substring(start, start + bytes - JSON_AROUND_CONTENTS));
    }

    public void work() throws InterruptedException {
        if (workMillis > 0) {
            Thread.sleep(workMillis);
        }
    }

    private static String noise() {
        byte[] bytes = new byte[STARTS];
        new Random(1).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
