package io.tidings.bench;

import java.time.Duration;

/** What is measured. Each case warms up by running once for a shorter time. */
enum Case {
    DRAIN("drain") {
        @Override
        double measure(IContender contender, Duration duration) throws Exception {
            return Workloads.drain(contender, duration);
        }
    },
    PUBLISH_16("publish-16") {
        @Override
        double measure(IContender contender, Duration duration) throws Exception {
            return Workloads.publish(contender, 16, 1, duration);
        }
    },
    PUBLISH_1("publish-1") {
        @Override
        double measure(IContender contender, Duration duration) throws Exception {
            return Workloads.publish(contender, 1, 1, duration);
        }
    },
    PUBLISH_BATCH("publish-batch") {
        @Override
        double measure(IContender contender, Duration duration) throws Exception {
            return Workloads.publish(contender, 1, Workloads.BATCH, duration);
        }
    },
    LATENCY("latency-p50") {
        @Override
        double measure(IContender contender, Duration duration) throws Exception {
            return Workloads.latency(contender, duration);
        }
    },
    DRAIN_TRANSACTIONAL("drain-transactional") {
        @Override
        double measure(IContender contender, Duration duration) throws Exception {
            try (IContender charging = contender.charging()) {
                return Workloads.drain(charging, duration);
            }
        }
    };

    final String label;

    Case(String label) {
        this.label = label;
    }

    /** Returns messages a second, or for {@link #LATENCY} milliseconds. */
    abstract double measure(IContender contender, Duration duration) throws Exception;

    /** Above 1 if {@code value} is the better. */
    double ratio(double value, double other) {
        return this == LATENCY ? other / value : value / other;
    }
}
