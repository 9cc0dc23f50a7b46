package io.tidings.bench.wide;

import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Runs the cases that were asked for, each with a load that lasts about as long as asked, and reports them. */
public record Meter(Pattern cases, int seconds, Consumer<String> output) {
    private static final int FIRST_COUNT = 16;
    private static final int GROWTH = 16;
    private static final int MOST_MESSAGES_A_SECOND = 100_000;
    private static final int MOST_BYTES_A_SECOND = 64_000_000;
    /** A round also fills a queue before what it times, or empties it afterwards. */
    private static final int ROUND_TO_TIMED = 3;

    /** Moves a load, throws unless all of it arrived, and returns how many messages that were each second. */
    public interface IRound {
        double run(Load load) throws Exception;
    }

    /** From the arguments of a trial: the pattern of its cases, and the seconds for each. */
    public static Meter of(String[] arguments, Consumer<String> output) {
        return new Meter(
                Pattern.compile(arguments[0], Pattern.CASE_INSENSITIVE), Integer.parseInt(arguments[1]), output);
    }

    public boolean wants(String label) {
        return cases.matcher(label).find();
    }

    /** Grows the load round by round. The last round counts, and those before it are the warm-up. */
    public void measure(String label, int bytes, int workMillis, IRound round) throws Exception {
        if (!wants(label)) {
            return;
        }
        double most = (double) seconds * Math.min(MOST_MESSAGES_A_SECOND, MOST_BYTES_A_SECOND / bytes);
        round.run(new Load(1, bytes, workMillis));
        long before = System.nanoTime();
        round.run(new Load(1, bytes, workMillis));
        double overhead = (System.nanoTime() - before) / 1e9;
        int count = FIRST_COUNT;
        while (true) {
            long start = System.nanoTime();
            double rate = round.run(new Load(count, bytes, workMillis));
            double whole = (System.nanoTime() - start) / 1e9;
            // What even one message costs does not grow with the load, and must not keep the load small.
            double growing = Math.max(whole - overhead, whole / GROWTH);
            double fitting = Math.min(most, seconds * Math.min(rate * whole, ROUND_TO_TIMED * count) / growing);
            // The first rounds are cold, and say little about what fits.
            if (fitting < 2 * count && count > FIRST_COUNT) {
                output.accept(label + " was measured with a load of " + count);
                report(Figure.alone(label, rate));
                return;
            }
            count = (int) Math.max(2 * count, Math.min(fitting, GROWTH * count));
        }
    }

    public void report(Figure figure) {
        output.accept(figure.toLine());
    }
}
