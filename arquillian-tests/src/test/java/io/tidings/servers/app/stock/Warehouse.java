package io.tidings.servers.app.stock;

import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.stock.Stock.Restocked;
import jakarta.ejb.Stateless;

@Stateless
public class Warehouse {
    public void shelve(@Incoming Restocked event, Effects effects) {
        effects.add(event.item(), "warehouse");
    }
}
