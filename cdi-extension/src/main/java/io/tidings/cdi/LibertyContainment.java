package io.tidings.cdi;

import io.tidings.MessagingException;
import io.tidings.core.host.IWork;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work in a "local transaction containment" of its own on Liberty.
 *
 * <p>Outside a transaction, Liberty does not return a closed connection to the pool until the thread's containment
 * ends, and a managed thread has one for its whole life. Every long-lived thread would so keep a connection.
 */
final class LibertyContainment {
    private static final String API = "com.ibm.wsspi.uow.";
    private static final int LOCAL_TRANSACTION = 0;

    private final Object manager;
    private final Class<?> actionType;
    private final Method runUnder;

    private LibertyContainment(ClassLoader loader) throws ReflectiveOperationException {
        manager = loader.loadClass(API + "UOWManagerFactory")
                .getMethod("getUOWManager")
                .invoke(null);
        actionType = loader.loadClass(API + "UOWAction");
        runUnder = loader.loadClass(API + "UOWManager").getMethod("runUnderUOW", int.class, boolean.class, actionType);
    }

    /** Empty on every other server. */
    static Optional<LibertyContainment> find(ClassLoader application) {
        try {
            return Optional.of(new LibertyContainment(application));
        } catch (ReflectiveOperationException notLiberty) {
            return Optional.empty();
        }
    }

    /** Throws what the work throws. Only for a thread with no transaction, since one would be suspended. */
    void run(IWork work) throws Exception {
        Action action = new Action(work);
        try {
            Object proxy = Proxy.newProxyInstance(
                    LibertyContainment.class.getClassLoader(), new Class<?>[] {actionType}, action);
            runUnder.invoke(manager, LOCAL_TRANSACTION, false, proxy);
        } catch (ReflectiveOperationException e) {
            throw new MessagingException("Liberty could not begin or end a local transaction containment.", e);
        }
        if (action.failure instanceof Error error) {
            throw error;
        }
        if (action.failure instanceof Exception exception) {
            throw exception;
        }
    }

    <T> T get(Supplier<T> work) {
        List<T> result = new ArrayList<>(1);
        try {
            run(() -> result.add(work.get()));
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new UndeclaredThrowableException(e);
        }
        return result.get(0);
    }

    /** Keeps the work's failure from Liberty, which would wrap it and file an incident report. */
    private static final class Action implements InvocationHandler {
        private final IWork work;
        private @Nullable Throwable failure;

        Action(IWork work) {
            this.work = work;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
            if (method.getDeclaringClass() == Object.class) {
                return method.invoke(this, arguments);
            }
            try {
                work.run();
            } catch (Exception | Error e) {
                failure = e;
            }
            return null;
        }
    }
}
