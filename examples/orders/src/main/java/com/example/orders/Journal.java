package com.example.orders;

import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows what the handlers have done since the start, and what they gave up on. */
@Path("journal")
@ApplicationScoped
public class Journal {
    private final Queue<String> notes = new ConcurrentLinkedQueue<>();
    private volatile String latestReport = "No report yet";

    @Inject
    IDeadLetterStore deadLetters;

    void note(String text) {
        notes.add(text);
    }

    void report(String text) {
        latestReport = text;
    }

    @GET
    @Produces(MediaType.TEXT_PLAIN)
    public String read() {
        Stream<String> parked = deadLetters.list(DeadLetterQuery.all()).stream()
                .map(letter -> "Dead letter in " + letter.source().name() + ": " + letter.reason());
        return Stream.concat(notes.stream(), parked).collect(Collectors.joining("\n", "", "\n" + latestReport + "\n"));
    }
}
