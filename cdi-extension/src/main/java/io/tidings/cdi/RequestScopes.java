package io.tidings.cdi;

import io.tidings.core.host.IWork;
import io.tidings.core.host.Spares;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.context.spi.AlterableContext;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;

/** Runs work in a request scope of its own. */
final class RequestScopes {
    private final BeanManager beans;
    private final Instance<RequestContextController> controllers;
    /** A controller costs more to make than to use. */
    private final Spares<RequestContextController> idle = new Spares<>();

    RequestScopes(Instance<Object> all) {
        this.beans = all.select(BeanManager.class, Default.Literal.INSTANCE).get();
        this.controllers = all.select(RequestContextController.class, Default.Literal.INSTANCE);
    }

    void run(IWork work) throws Exception {
        RequestContextController reused = idle.take();
        RequestContextController controller = reused != null ? reused : controllers.get();
        boolean activated = controller.activate();
        try {
            work.run();
        } finally {
            if (activated) {
                controller.deactivate();
            } else {
                emptyExecutorsScope();
            }
            if (!idle.put(controller)) {
                controllers.destroy(controller);
            }
        }
    }

    /** An executor that propagates contexts opens one scope for each task, and a task is many attempts. */
    private void emptyExecutorsScope() {
        AlterableContext scope = (AlterableContext) beans.getContext(RequestScoped.class);
        for (Bean<?> bean : beans.getBeans(Object.class, Any.Literal.INSTANCE)) {
            if (bean.getScope() == RequestScoped.class) {
                scope.destroy(bean);
            }
        }
    }
}
