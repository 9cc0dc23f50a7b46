package io.tidings.servers.app.startup;

import io.tidings.IReceivedMessage;
import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import io.tidings.servers.app.startup.Mail.Letter;
import io.tidings.servers.app.startup.Mail.Opened;
import jakarta.enterprise.context.ApplicationScoped;

@ApplicationScoped
public class Clerk {
    void read(@Incoming IReceivedMessage<Letter> letter, Effects effects) {
        effects.add("startup", "letter on attempt " + letter.attempt());
    }

    void greet(@Incoming IReceivedMessage<Opened> event, Effects effects) {
        effects.add("startup", "event on attempt " + event.attempt());
    }
}
