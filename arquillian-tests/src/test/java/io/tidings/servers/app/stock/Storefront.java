package io.tidings.servers.app.stock;

import io.tidings.IQueue;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.stock.Stock.Restocked;
import jakarta.enterprise.context.ApplicationScoped;

/** Lives in the ear's war, with a message type that only the war can see. */
@ApplicationScoped
public class Storefront {
    public record Display(String item) {}

    void announce(@Incoming Restocked event, IQueue queue) {
        queue.enqueue(new Display(event.item()));
    }

    void display(@Incoming Display display, Effects effects) {
        effects.add(display.item(), "storefront");
    }
}
