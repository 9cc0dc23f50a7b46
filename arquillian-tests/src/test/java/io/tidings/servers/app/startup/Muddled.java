package io.tidings.servers.app.startup;

import io.tidings.Incoming;
import io.tidings.servers.app.startup.Mail.Letter;
import io.tidings.servers.app.startup.Mail.Opened;
import jakarta.enterprise.context.ApplicationScoped;

@ApplicationScoped
public class Muddled {
    void readTwo(@Incoming Letter one, @Incoming Opened other) {}
}
