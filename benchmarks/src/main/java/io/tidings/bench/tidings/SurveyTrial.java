package io.tidings.bench.tidings;

import io.tidings.Address;
import io.tidings.IQueue;
import io.tidings.bench.Service;
import io.tidings.bench.wide.Backlogs;
import io.tidings.bench.wide.Figure;
import io.tidings.bench.wide.Handlers;
import io.tidings.bench.wide.Load;
import io.tidings.bench.wide.Meter;
import io.tidings.bench.wide.Parcel;
import io.tidings.bench.wide.Ways;
import io.tidings.testing.application.Application;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;

/** The JVM of one part of a survey. Its arguments are the pattern of the cases, the seconds for each, and the part. */
public final class SurveyTrial {
    public static final String SMALL_HEAP = "backlog-1MB-in-256MB-heap";

    private SurveyTrial() {}

    public static void main(String[] arguments) {
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
        Meter meter = Meter.of(arguments, System.out::println);
        Service service = Service.fromEnvironment();
        try {
            switch (arguments[2]) {
                case "self" -> new SelfComparison(service, meter).measure();
                case "wildfly" -> InWildFly.measure(service, meter);
                case "consumer" ->
                    ConsumerJvms.serve(
                            deploy(service, arguments[3], Backlogs.class, ConsumerJvms.Handler.class),
                            Integer.parseInt(arguments[4]));
                case SMALL_HEAP ->
                    drainLargeAfterSmall(deploy(service, ownPrefix(), Backlogs.class, Handlers.class), meter);
                default -> goWide(service, meter);
            }
        } catch (Exception | Error e) {
            System.getLogger(SurveyTrial.class.getName()).log(Level.ERROR, "The trial failed.", e);
            System.exit(1);
        }
        System.exit(0);
    }

    private static void goWide(Service service, Meter meter) throws Exception {
        try (Application application = deploy(
                service,
                ownPrefix(),
                Backlogs.class,
                Handlers.class,
                Ways.class,
                Ways.Sender.class,
                Handlers.Carry.class)) {
            application.bean(Ways.class).measure(meter);
            if (!service.transport().equals("memory")) {
                try (ConsumerJvms jvms = new ConsumerJvms(application.bean(Backlogs.class), ownPrefix())) {
                    jvms.measure(meter);
                }
            }
        }
    }

    /** The small ones teach the consumer to fetch thousands at once. The figure counts the large ones alone. */
    private static void drainLargeAfterSmall(Application application, Meter meter) {
        int small = 20_000;
        Load large = new Load(400, Parcel.LARGE, 100);
        Address.Queue source = new Address.Queue(Handlers.PLAIN);
        Backlogs backlogs = application.bean(Backlogs.class);
        IQueue queue = application.bean(IQueue.class);
        backlogs.pause(source);
        backlogs.fill(Handlers.PLAIN, new Load(small, Parcel.SMALL, 0));
        large.each(parcel -> queue.enqueue(
                new Parcel(small + parcel.number(), parcel.workMillis(), parcel.contents()),
                Backlogs.to(Handlers.PLAIN)));
        meter.report(Figure.alone(SMALL_HEAP, large.time(() -> backlogs.drain(source, small + large.count()))));
        application.close();
    }

    private static Application deploy(Service service, String kafkaPrefix, Class<?>... beans) {
        Map<String, String> settings = new HashMap<>(Ways.SETTINGS);
        if (service.transport().equals("kafka")) {
            settings.put("kafka.prefix", kafkaPrefix);
        }
        if (!service.broker().isEmpty()) {
            settings.put("store.datasource", Application.DATASOURCE);
        }
        return Deployments.deploy(service, settings, beans);
    }

    private static String ownPrefix() {
        return "w" + ProcessHandle.current().pid() + ".";
    }
}
