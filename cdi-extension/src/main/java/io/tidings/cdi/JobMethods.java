package io.tidings.cdi;

import io.tidings.ConfigurationException;
import io.tidings.core.jobs.JobDefinition;
import io.tidings.jobs.IJob;
import io.tidings.jobs.IJobContext;
import io.tidings.jobs.Job;
import jakarta.enterprise.inject.spi.AnnotatedMethod;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Decorator;
import jakarta.enterprise.inject.spi.Interceptor;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;

/** Turns {@link IJob} beans into job definitions for the core. */
final class JobMethods {
    private final BeanManager beans;
    private final boolean hasTransactions;

    JobMethods(BeanManager beans, boolean hasTransactions) {
        this.beans = beans;
        this.hasTransactions = hasTransactions;
    }

    /** A bean with {@link Job} alone counts too, so that the mistake is reported. */
    static boolean isJob(DiscoveredBean found) {
        return (IJob.class.isAssignableFrom(found.beanClass())
                        || found.beanClass().isAnnotationPresent(Job.class))
                && !(found.bean() instanceof Decorator || found.bean() instanceof Interceptor);
    }

    /** @throws ConfigurationException naming a bean that is wrong */
    List<JobDefinition> of(List<DiscoveredBean> owners) {
        return owners.stream().map(this::definition).toList();
    }

    private JobDefinition definition(DiscoveredBean owner) {
        String name = owner.beanClass().getName();
        if (!IJob.class.isAssignableFrom(owner.beanClass())) {
            throw new ConfigurationException(
                    name + " has @Job, but does not implement IJob. Add 'implements IJob<Void>',"
                            + " or name the type of its arguments in place of Void.");
        }
        Type arguments = owner.resolve(IJob.class.getTypeParameters()[0]);
        if (!(arguments instanceof Class || arguments instanceof ParameterizedType)) {
            throw new ConfigurationException(name + " is a job whose arguments have the unknown type "
                    + arguments.getTypeName() + ". Name a class, as in IJob<Void> or IJob<ReportRequest>.");
        }
        List<Class<?>> parameters = List.of(GenericTypes.raw(arguments), IJobContext.class);
        AnnotatedMethod<?> run = owner
                .methods(candidate -> candidate.getJavaMember().getName().equals("run")
                        && !Modifier.isAbstract(candidate.getJavaMember().getModifiers())
                        && owner.parameterClasses(candidate.getJavaMember()).equals(parameters))
                .stream()
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(
                        name + " is a job, but the container does not show its run method. Declare it in the class."));
        BeanMethod method = new BeanMethod(owner, run);
        Invoker invoker = new Invoker(method, beans, 0, 1);
        return new JobDefinition(
                owner.beanClass(),
                arguments,
                method.isTransactional(beans, hasTransactions),
                (value, context) -> invoker.invoke(value, context));
    }
}
