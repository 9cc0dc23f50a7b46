package io.tidings.cdi;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Where a test's beans write what happens to them. */
@ApplicationScoped
public class Journal {
    private final List<String> entries = new CopyOnWriteArrayList<>();

    public void add(String entry) {
        entries.add(entry);
    }

    /** A live view, which outlasts the container. */
    public List<String> entries() {
        return entries;
    }
}
