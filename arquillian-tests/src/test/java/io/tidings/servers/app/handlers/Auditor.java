package io.tidings.servers.app.handlers;

import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.ejb.Singleton;

@Singleton
public class Auditor {
    public record Audit(String id) {}

    public void audit(@Incoming Audit audit, Effects effects) {
        effects.add("audit", audit.id());
    }
}
