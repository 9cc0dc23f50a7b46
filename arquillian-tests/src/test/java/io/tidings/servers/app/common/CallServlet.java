package io.tidings.servers.app.common;

import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/** Lets a test outside the server call a bean's method that takes strings. */
@WebServlet("/call")
public class CallServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient Instance<Object> beans;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Object[] arguments = Objects.requireNonNullElse(request.getParameterValues("argument"), new String[0]);
        Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        response.setContentType("text/plain");
        try {
            Class<?> bean = Class.forName("io.tidings.servers.app." + request.getParameter("bean"));
            Object result = bean.getMethod(request.getParameter("method"), types)
                    .invoke(beans.select(bean).get(), arguments);
            response.getWriter().print(result);
        } catch (ReflectiveOperationException e) {
            response.setStatus(500);
            e.printStackTrace(response.getWriter());
        }
    }
}
