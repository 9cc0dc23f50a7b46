package io.tidings.servers.app.shop;

import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.naming.InitialContext;

@ApplicationScoped
public class Rush {
    @Inject
    Checkout checkout;

    /** Submits purchases from many threads, one transaction each, and throws if any fails. */
    public void submit(String purchases, String threads) throws Exception {
        ManagedThreadFactory factory = InitialContext.doLookup("java:comp/DefaultManagedThreadFactory");
        ExecutorService customers = Executors.newFixedThreadPool(Integer.parseInt(threads), factory);
        try {
            List<Callable<String>> calls = IntStream.range(0, Integer.parseInt(purchases))
                    .<Callable<String>>mapToObj(number -> () -> checkout.submit("bulk-" + number))
                    .toList();
            for (Future<String> call : customers.invokeAll(calls)) {
                call.get();
            }
        } finally {
            customers.shutdownNow();
        }
    }
}
