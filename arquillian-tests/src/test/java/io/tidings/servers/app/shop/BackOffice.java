package io.tidings.servers.app.shop;

import io.tidings.DeadLetterQuery;
import io.tidings.IDeadLetterStore;
import io.tidings.IMessageAdmin;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.shop.Messages.Invoiced;
import io.tidings.servers.app.shop.Messages.Pack;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import java.util.List;

@ApplicationScoped
public class BackOffice {
    @Inject
    IMessageAdmin admin;

    @Inject
    IDeadLetterStore deadLetters;

    @Transactional
    void book(@Incoming Invoiced event, Effects effects) {
        effects.add("booked", event.purchase());
    }

    void pack(@Incoming Pack order, Effects effects) {
        effects.add("packed", order.purchase());
    }

    public boolean idle() {
        return admin.consumers().stream().allMatch(consumer -> consumer.held() == 0)
                && admin.sources().stream().allMatch(source -> source.backlog() == 0);
    }

    public List<String> parked() {
        return deadLetters.list(DeadLetterQuery.all()).stream()
                .map(letter -> letter.messageId() + " " + letter.reason())
                .toList();
    }
}
