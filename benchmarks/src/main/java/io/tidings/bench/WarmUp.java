package io.tidings.bench;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/** Repeats a load until the JIT compiler is nearly idle. Until then it takes one of two cores from what is measured. */
public final class WarmUp {
    private static final int LEAST_ROUNDS = 2;
    private static final double QUIET_SHARE = 0.1;
    private static final Duration LONGEST = Duration.ofSeconds(40);

    private WarmUp() {}

    /** A load of a second or two. */
    public interface IRound {
        void run() throws Exception;
    }

    public static void repeat(IRound round) throws Exception {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        long end = System.nanoTime() + LONGEST.toNanos();
        for (int rounds = 1; ; rounds++) {
            long start = System.nanoTime();
            long compiled = compiler.getTotalCompilationTime();
            round.run();
            double share = (compiler.getTotalCompilationTime() - compiled) * 1e6 / (System.nanoTime() - start);
            if (rounds >= LEAST_ROUNDS && share < QUIET_SHARE) {
                return;
            }
            if (rounds >= LEAST_ROUNDS && System.nanoTime() - end > 0) {
                System.out.printf("The warm-up ended while the compiler still took %.0f%% of a core.%n", 100 * share);
                return;
            }
        }
    }
}
