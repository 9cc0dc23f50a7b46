package io.tidings.servers.app.shop;

import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobContext;
import io.tidings.servers.app.common.Effects;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;

@ApplicationScoped
public class Receipt implements IJob<String> {
    @Inject
    Effects effects;

    @Override
    @Transactional
    public void run(String purchase, IJobContext context) {
        effects.add("receipt", purchase);
    }
}
