package io.tidings.chaos;

import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The producers and consumers of one run. A node that is killed is replaced, and leaves its log in the run's folder. */
final class Crew implements AutoCloseable {
    private final Path folder;
    private final int perSecondEach;
    private final int transactionalPercent;
    private final List<ChildProcess> producers = new ArrayList<>();
    private final List<ChildProcess> consumers = new ArrayList<>();
    private int started;

    Crew(Path folder, int perSecondEach, int transactionalPercent) {
        this.folder = folder;
        this.perSecondEach = perSecondEach;
        this.transactionalPercent = transactionalPercent;
    }

    void hire(int producerCount, int consumerCount) {
        IntStream.range(0, consumerCount).forEach(each -> consumers.add(startConsumer()));
        IntStream.range(0, producerCount).forEach(each -> producers.add(startProducer()));
        all().forEach(node -> node.awaitOutput(Node.READY));
    }

    ChildProcess anyNode(Random random) {
        return all().get(random.nextInt(all().size()));
    }

    ChildProcess anyConsumer(Random random) {
        return consumers.get(random.nextInt(consumers.size()));
    }

    ChildProcess anyProducer(Random random) {
        return producers.get(random.nextInt(producers.size()));
    }

    void replace(ChildProcess node) throws IOException {
        dismiss(node);
        List<ChildProcess> team = producers.contains(node) ? producers : consumers;
        ChildProcess successor = producers.contains(node) ? startProducer() : startConsumer();
        team.set(team.indexOf(node), successor);
        successor.awaitOutput(Node.READY);
    }

    Path exhaustOrder(ChildProcess node) {
        return folder.resolve(Node.EXHAUST_FILE + node.pid());
    }

    void stopProducers() throws IOException {
        Files.createFile(folder.resolve(Node.STOP_FILE));
        producers.forEach(producer -> producer.awaitExit(Duration.ofMinutes(3)));
    }

    @Override
    public void close() throws IOException {
        for (ChildProcess node : all()) {
            dismiss(node);
        }
    }

    private void dismiss(ChildProcess node) throws IOException {
        node.kill();
        Files.writeString(
                folder.resolve((producers.contains(node) ? "producer-" : "consumer-") + node.pid() + ".log"),
                node.output());
    }

    private List<ChildProcess> all() {
        return Stream.concat(producers.stream(), consumers.stream()).toList();
    }

    private ChildProcess startProducer() {
        return start(
                "producer",
                Integer.toString(++started),
                Integer.toString(perSecondEach),
                Integer.toString(transactionalPercent));
    }

    private ChildProcess startConsumer() {
        return start("consumer");
    }

    private ChildProcess start(String... arguments) {
        List<String> options = List.of(
                "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", "-D" + Node.FOLDER_PROPERTY + "=" + folder);
        return ChildProcess.start(
                Programs.java(options, Node.class.getName(), arguments).directory(folder.toFile()));
    }
}
