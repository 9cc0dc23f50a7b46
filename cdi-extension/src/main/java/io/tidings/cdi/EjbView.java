package io.tidings.cdi;

import java.lang.reflect.Method;
import java.lang.reflect.Type;

/** The local view through which an EJB's method is called, and that view's declaration of it. */
record EjbView(Type type, Method method) {
    static EjbView of(BeanMethod target) {
        DiscoveredBean owner = target.owner();
        Method wanted = target.annotated().getJavaMember();
        for (Type view : owner.bean().getTypes()) {
            for (Method offered : GenericTypes.raw(view).getMethods()) {
                if (offered.getName().equals(wanted.getName())
                        && !offered.isSynthetic()
                        && owner.parameterClasses(offered).equals(owner.parameterClasses(wanted))) {
                    return new EjbView(view, offered);
                }
            }
        }
        throw target.mistake(
                "is not a business method of its EJB. Make it public, and declare it in the local interface if the bean has one.");
    }
}
