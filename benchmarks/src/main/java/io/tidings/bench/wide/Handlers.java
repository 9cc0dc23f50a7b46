package io.tidings.bench.wide;

import static io.tidings.bench.IContender.CONCURRENCY;

import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.RejectOptions;
import io.tidings.bench.Arrivals;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.Job;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;

/** The receiving end of {@link Ways}. */
@ApplicationScoped
public class Handlers {
    public static final String PLAIN = "plain";
    static final String TRANSACTIONAL = "transactional";
    static final String PARKING = "parking";
    static final String QUESTIONS = "questions";
    static final String NEWS = "news";
    static final String READER = "reader";
    static final String JOB = "carry";

    private volatile boolean parking;

    void plain(@Incoming(queue = PLAIN, maxConcurrency = CONCURRENCY) Parcel parcel) throws InterruptedException {
        parcel.work();
        Arrivals.record(parcel.number());
    }

    @Transactional
    void transactional(@Incoming(queue = TRANSACTIONAL, maxConcurrency = CONCURRENCY) Parcel parcel) {
        Arrivals.record(parcel.number());
    }

    void read(@Incoming(topic = NEWS, subscription = READER, maxConcurrency = CONCURRENCY) Parcel parcel) {
        Arrivals.record(parcel.number());
    }

    Parcel echo(@Incoming(queue = QUESTIONS) Parcel parcel) {
        return parcel;
    }

    void parkOrTake(@Incoming(queue = PARKING, maxConcurrency = CONCURRENCY) IReceivedMessage<Parcel> message) {
        if (parking) {
            message.reject(RejectOptions.defaults().withTerminal(true));
        } else {
            Arrivals.record(message.body().number());
        }
    }

    void setParking(boolean parking) {
        this.parking = parking;
    }

    /** The job that the monitor has to show. */
    @ApplicationScoped
    @Job(name = JOB, maxConcurrency = CONCURRENCY)
    public static class Carry implements IJob<Parcel> {
        @Override
        public void run(Parcel parcel, IJobContext context) {
            Arrivals.record(parcel.number());
        }
    }
}
