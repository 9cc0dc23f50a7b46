package io.tidings.bench.tidings;

import io.tidings.Address;
import io.tidings.IMessageAdmin;
import io.tidings.Incoming;
import io.tidings.bench.Arrivals;
import io.tidings.bench.IContender;
import io.tidings.bench.wide.Backlogs;
import io.tidings.bench.wide.Figure;
import io.tidings.bench.wide.Load;
import io.tidings.bench.wide.Meter;
import io.tidings.bench.wide.Parcel;
import io.tidings.testing.application.Application;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** JVMs that share a queue. Each has a socket, on which it is told to resume or pause and reports what it handled. */
final class ConsumerJvms implements AutoCloseable {
    private static final String SHARED = "shared";
    private static final int RESUME = 1;
    private static final int PAUSE = 0;
    private static final int PAUSED = -1;
    private static final BlockingQueue<Integer> REPORTS = new LinkedBlockingQueue<>();

    private final Backlogs backlogs;
    private final String kafkaPrefix;
    private final ServerSocket door = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final List<ChildProcess> processes = new ArrayList<>();
    private final List<Socket> sockets = new ArrayList<>();
    private final AtomicInteger running = new AtomicInteger();

    ConsumerJvms(Backlogs backlogs, String kafkaPrefix) throws IOException {
        this.backlogs = backlogs;
        this.kafkaPrefix = kafkaPrefix;
    }

    void measure(Meter meter) throws IOException {
        for (int jvms : List.of(1, 2, 4)) {
            // The loads are fixed and large, as a Kafka group takes a second or two to share out its partitions.
            measure(meter, jvms, new Load(200_000 * meter.seconds(), Parcel.SMALL, 0));
            measure(meter, jvms, new Load(jvms * 6_000 * meter.seconds(), Parcel.SMALL, 20));
        }
    }

    private void measure(Meter meter, int jvms, Load load) throws IOException {
        String label = "jvms-" + jvms + "-handler-" + load.workMillis() + "ms";
        if (meter.wants(label)) {
            meter.report(Figure.alone(label, drain(jvms, load)));
        }
    }

    private double drain(int jvms, Load load) throws IOException {
        if (processes.size() < jvms) {
            growTo(jvms);
            // Slow enough that the new JVMs get a share, and warm up.
            drain(jvms, new Load(jvms * 3_000, Parcel.SMALL, 10));
        }
        backlogs.fill(SHARED, load);
        Arrivals arrivals = Arrivals.expect(load.count(), false);
        running.set(jvms);
        tellAll(RESUME);
        double rate = load.time(arrivals::awaitAll);
        tellAll(PAUSE);
        Backlogs.await("the consumers to pause", () -> running.get() == 0);
        return rate;
    }

    private void growTo(int jvms) throws IOException {
        while (processes.size() < jvms) {
            String port = Integer.toString(door.getLocalPort());
            processes.add(ChildProcess.start(Programs.java(
                    List.of("-Xmx512m"), SurveyTrial.class.getName(), "", "1", "consumer", kafkaPrefix, port)));
        }
        while (sockets.size() < jvms) {
            processes.get(sockets.size()).awaitOutput("connected");
            Socket socket = door.accept();
            sockets.add(socket);
            new Thread(() -> listen(socket)).start();
        }
    }

    private void listen(Socket socket) {
        try (DataInputStream reports = new DataInputStream(new BufferedInputStream(socket.getInputStream()))) {
            while (true) {
                int number = reports.readInt();
                if (number == PAUSED) {
                    running.decrementAndGet();
                } else {
                    Arrivals.record(number);
                }
            }
        } catch (IOException ended) {
            // If it ended too soon, its messages will be missed.
        }
    }

    private void tellAll(int order) throws IOException {
        for (Socket socket : sockets) {
            socket.getOutputStream().write(order);
        }
    }

    @Override
    public void close() throws IOException {
        processes.forEach(ChildProcess::kill);
        door.close();
    }

    /** The other end, in a consuming JVM. */
    static void serve(Application application, int port) throws IOException, InterruptedException {
        Address.Queue source = new Address.Queue(SHARED);
        Backlogs backlogs = application.bean(Backlogs.class);
        backlogs.pause(source);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setTcpNoDelay(true);
            System.out.println("connected");
            DataOutputStream reports = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
            while (socket.getInputStream().read() == RESUME) {
                application.bean(IMessageAdmin.class).resume(source);
                while (socket.getInputStream().available() == 0) {
                    Thread.sleep(2);
                    send(reports);
                }
                socket.getInputStream().skipNBytes(1);
                backlogs.pause(source);
                REPORTS.add(PAUSED);
                send(reports);
            }
        }
    }

    private static void send(DataOutputStream reports) throws IOException {
        for (Integer number = REPORTS.poll(); number != null; number = REPORTS.poll()) {
            reports.writeInt(number);
        }
        reports.flush();
    }

    @ApplicationScoped
    static class Handler {
        void handle(@Incoming(queue = SHARED, maxConcurrency = IContender.CONCURRENCY) Parcel parcel)
                throws InterruptedException {
            parcel.work();
            REPORTS.add(parcel.number());
        }
    }
}
