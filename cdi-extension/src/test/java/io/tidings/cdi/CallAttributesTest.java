package io.tidings.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.enterprise.inject.Stereotype;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.interceptor.InterceptorBinding;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The methods named "joins" get the dispatcher's transaction, and those named "alone" do not. */
@SuppressWarnings("UnusedMethod")
class CallAttributesTest {
    @RegisterExtension
    final Application application = new Application();

    @Stereotype
    @Transactional
    @Retention(RetentionPolicy.RUNTIME)
    @interface Service {}

    @Stereotype
    @Service
    @Retention(RetentionPolicy.RUNTIME)
    @interface Repository {}

    @InterceptorBinding
    @Transactional(TxType.MANDATORY)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Booked {}

    static class ByMethod {
        void aloneByDefault() {}

        @Transactional
        void joinsWhenRequired() {}

        @Booked
        void joinsThroughABinding() {}

        @Transactional(TxType.REQUIRES_NEW)
        void aloneInItsOwn() {}

        @Transactional(TxType.SUPPORTS)
        void aloneWhenOnlySupported() {}
    }

    @Repository
    static class ByStereotype {
        void joins() {}

        @Transactional(TxType.NEVER)
        void aloneSinceTheMethodWins() {}
    }

    @Service
    @Transactional(TxType.NOT_SUPPORTED)
    static class OverStereotype {
        void alone() {}
    }

    static class Base {
        void joins() {}
    }

    static class ByOverride extends Base {
        @Override
        @Transactional
        void joins() {}
    }

    @Test
    void aManagedBeanFollowsItsMethodThenItsClassThenItsStereotypes() {
        assertAttributes(false, ByMethod.class, ByStereotype.class, OverStereotype.class, ByOverride.class);
    }

    @TransactionAttribute(TransactionAttributeType.SUPPORTS)
    static class Supporting extends Base {
        void alone() {}

        @TransactionAttribute(TransactionAttributeType.MANDATORY)
        void joinsWhenMandatory() {}
    }

    @TransactionManagement(TransactionManagementType.BEAN)
    static class BeanManaged {
        void alone() {}
    }

    @Test
    void anEjbJoinsByDefaultAndItsClassAttributeSparesInheritedMethods() {
        assertAttributes(true, Base.class, Supporting.class, BeanManaged.class);
    }

    private void assertAttributes(boolean ejb, Class<?>... classes) {
        BeanManager beans = application.start().get(BeanManager.class);
        for (Class<?> type : classes) {
            DiscoveredBean owner =
                    new DiscoveredBean(null, beans.createAnnotatedType(type), ejb ? type.getSimpleName() : null);
            assertThat(owner.type().getMethods()).isNotEmpty().allSatisfy(annotated -> {
                BeanMethod method = new BeanMethod(owner, annotated);
                assertThat(new CallAttributes(method, beans).joinsTransaction())
                        .as(method.name())
                        .isEqualTo(method.name().contains(".joins"));
            });
        }
    }
}
