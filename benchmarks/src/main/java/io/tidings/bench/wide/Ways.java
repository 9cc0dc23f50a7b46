package io.tidings.bench.wide;

import static io.tidings.bench.wide.Backlogs.to;

import io.tidings.Address;
import io.tidings.ConsumerOptions;
import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.IMessageAdmin;
import io.tidings.IMessageSubscription;
import io.tidings.IPubSub;
import io.tidings.IQueue;
import io.tidings.IReceivedMessage;
import io.tidings.ReceiveOptions;
import io.tidings.SendOptions;
import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.jobs.IJobClient;
import io.tidings.jobs.IJobMonitor;
import io.tidings.jobs.IJobWorker;
import io.tidings.jobs.JobQuery;
import io.tidings.jobs.JobState;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Every way in, called from one thread. A figure is messages a second, unless its method says otherwise. */
@ApplicationScoped
public class Ways {
    /** What the application needs beside its transport, by keys without {@code tidings.}. */
    public static final Map<String, String> SETTINGS = Map.of("default-queue", Handlers.QUESTIONS);

    private static final Address.Queue PLAIN = new Address.Queue(Handlers.PLAIN);
    private static final Address.Queue TRANSACTIONAL = new Address.Queue(Handlers.TRANSACTIONAL);
    private static final Address.Subscription READER =
            new Address.Subscription(new Address.Topic(Handlers.NEWS), Handlers.READER);
    private static final String PULLED = "pulled";
    private static final int PAGE = 50;

    @Inject
    IQueue queue;

    @Inject
    IPubSub pubSub;

    @Inject
    IMessageAdmin admin;

    @Inject
    IDeadLetterStore deadLetters;

    @Inject
    IJobClient jobs;

    @Inject
    IJobWorker worker;

    @Inject
    IJobMonitor monitor;

    @Inject
    Backlogs backlogs;

    @Inject
    Handlers handlers;

    @Inject
    Sender sender;

    public void measure(Meter meter) throws Exception {
        List.of(PLAIN, TRANSACTIONAL, READER).forEach(backlogs::pause);
        measureWith(meter, Parcel.SMALL, "200B");
        measureWith(meter, Parcel.MEDIUM, "10KB");
        measureWith(meter, Parcel.LARGE, "1MB");
        watchJobs(meter, "job-monitor-200B", new Load(2_000, Parcel.SMALL, 0));
        watchJobs(meter, "job-monitor-10KB", new Load(2_000, Parcel.MEDIUM, 0));
        watchJobs(meter, "job-monitor-250KB", new Load(2 * PAGE, 250_000, 0)); // the most that a job takes is 256 KiB
        for (int millis : List.of(0, 20)) {
            meter.measure("handler-" + millis + "ms", Parcel.SMALL, millis, load -> drain(PLAIN, load));
        }
        fanOut(meter, 1);
        fanOut(meter, 20);
    }

    private void measureWith(Meter meter, int bytes, String size) throws Exception {
        SendOptions plain = to(Handlers.PLAIN);
        SendOptions news = to(Handlers.NEWS);
        Map<String, Meter.IRound> ways = new LinkedHashMap<>();
        ways.put("batch", load -> send(PLAIN, load, () -> backlogs.fill(Handlers.PLAIN, load)));
        ways.put("enqueue", load -> send(PLAIN, load, () -> load.each(parcel -> queue.enqueue(parcel, plain))));
        ways.put("publish", load -> send(READER, load, () -> load.each(parcel -> pubSub.publish(parcel, news))));
        ways.put("async", load -> send(PLAIN, load, () -> enqueueAsync(load, plain)));
        ways.put("drain", load -> drain(PLAIN, load));
        ways.put("receive", this::receive);
        ways.put("request", this::request);
        ways.put("send-transactional", this::sendInTransactions);
        ways.put("drain-transactional", load -> drain(TRANSACTIONAL, load));
        ways.put("replay", this::replay);
        for (Map.Entry<String, Meter.IRound> way : ways.entrySet()) {
            meter.measure(way.getKey() + "-" + size, bytes, 0, way.getValue());
        }
    }

    private double send(Address.Source source, Load load, Runnable sending) {
        double rate = load.time(sending);
        backlogs.drain(source, load.count());
        return rate;
    }

    private void enqueueAsync(Load load, SendOptions options) {
        List<CompletableFuture<String>> sends = new ArrayList<>();
        load.each(parcel -> sends.add(queue.enqueueAsync(parcel, options)));
        sends.forEach(CompletableFuture::join);
    }

    /** With large bodies or slow handlers, much is done before the first arrival, so the time starts at the resume. */
    private double drain(Address.Queue source, Load load) {
        backlogs.fill(source.name(), load);
        return load.bytes() == Parcel.SMALL && load.workMillis() == 0
                ? backlogs.drain(source, load.count())
                : whileResumed(source, load, () -> {});
    }

    private double whileResumed(Address.Queue source, Load load, Runnable action) {
        double rate = timeToArrival(load, () -> {
            admin.resume(source);
            action.run();
        });
        backlogs.pause(source);
        return rate;
    }

    private double receive(Load load) {
        backlogs.fill(PULLED, load);
        ReceiveOptions options = ReceiveOptions.defaults().withSource(PULLED).withWait(Duration.ofMinutes(1));
        return timeToArrival(load, () -> {
            for (int i = 0; i < load.count(); i++) {
                IReceivedMessage<Parcel> message =
                        queue.receive(Parcel.class, options).orElseThrow();
                Arrivals.record(message.body().number());
                message.complete();
            }
        });
    }

    /** The answer is as large as the question. */
    private double request(Load load) {
        return timeToArrival(
                load,
                () -> load.each(parcel ->
                        Arrivals.record(queue.request(parcel, Parcel.class).number())));
    }

    /** One transaction for each message, timed up to the handler, because on a broker a commit only fills the outbox. */
    private double sendInTransactions(Load load) {
        return whileResumed(PLAIN, load, () -> load.each(sender::send));
    }

    /** From the dead letters to the handler. */
    private double replay(Load load) {
        DeadLetterQuery parked = DeadLetterQuery.all().withSource(new Address.Queue(Handlers.PARKING));
        handlers.setParking(true);
        backlogs.fill(Handlers.PARKING, load);
        Backlogs.await("the dead letters", () -> deadLetters.count(parked) >= load.count());
        handlers.setParking(false);
        return timeToArrival(load, () -> deadLetters.replayAll(parked));
    }

    /** Views a second. A view is the counts, a page of jobs and one job in full. */
    private void watchJobs(Meter meter, String label, Load waiting) throws Exception {
        if (!meter.wants(label)) {
            return;
        }

        worker.pause(Handlers.JOB);
        waiting.inBatches(batch -> jobs.submitBatch(Handlers.Carry.class, batch));
        meter.measure(
                label,
                waiting.bytes(),
                0,
                views -> views.time(() -> {
                    for (int i = 0; i < views.count(); i++) {
                        List<JobState> page = monitor.list(JobQuery.all().withPage(0, PAGE));
                        if (monitor.count(JobQuery.all()) < waiting.count()
                                || monitor.find(page.get(PAGE - 1).id()).isEmpty()) {
                            throw new IllegalStateException("The monitor does not show every job.");
                        }
                    }
                }));
        timeToArrival(waiting, () -> worker.resume(Handlers.JOB));
    }

    /** Deliveries a second, from publishing in batches to the last handler. */
    private void fanOut(Meter meter, int width) throws Exception {
        String topic = "fan-out-" + width;
        if (!meter.wants(topic)) {
            return;
        }
        ConsumerOptions options =
                ConsumerOptions.defaults().withSource(topic).withMaxConcurrency(IContender.CONCURRENCY);
        List<IMessageSubscription> subscriptions = IntStream.range(0, width)
                .mapToObj(index -> pubSub.subscribe(
                        Parcel.class,
                        message -> Arrivals.record(message.body().number() * width + index),
                        options.withSubscription("reader-" + index)))
                .toList();
        meter.measure(topic, Parcel.SMALL, 0, asked -> {
            Load events = new Load(Math.max(1, asked.count() / width), Parcel.SMALL, 0);
            Load deliveries = new Load(events.count() * width, Parcel.SMALL, 0);
            return timeToArrival(deliveries, () -> events.inBatches(batch -> pubSub.publishBatch(batch, to(topic))));
        });
        subscriptions.forEach(IMessageSubscription::close);
    }

    private static double timeToArrival(Load load, Runnable action) {
        Arrivals arrivals = Arrivals.expect(load.count(), false);
        return load.time(() -> {
            action.run();
            arrivals.awaitAll();
        });
    }

    /** Sends each parcel in a transaction of its own. */
    @ApplicationScoped
    public static class Sender {
        @Inject
        IQueue queue;

        @Transactional
        public void send(Parcel parcel) {
            queue.enqueue(parcel, to(Handlers.PLAIN));
        }
    }
}
