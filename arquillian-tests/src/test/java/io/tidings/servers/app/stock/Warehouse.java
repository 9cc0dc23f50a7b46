package io.tidings.servers.app.stock;

import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.stock.Stock.Restocked;
import jakarta.ejb.Stateless;

@Stateless
public class Warehouse {
    public void shelve(@Incoming IReceivedMessage<Restocked> event, Effects effects) {
        effects.add(event.body().item(), "warehouse, attempt " + event.attempt());
    }
}
