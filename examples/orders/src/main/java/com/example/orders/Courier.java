package com.example.orders;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Plays a remote service: it times out once for each parcel to Oslo, and never finds Atlantis. */
@ApplicationScoped
public class Courier {
    private final Set<String> asked = ConcurrentHashMap.newKeySet();

    void book(String orderId, String address) {
        if (address.equals("Atlantis")) {
            throw new IllegalArgumentException("The courier does not deliver to " + address);
        }
        if (address.equals("Oslo") && asked.add(orderId)) {
            throw new IllegalStateException("The courier timed out");
        }
    }
}
