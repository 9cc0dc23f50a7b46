package io.tidings.bench.wide;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;

/** Runs the measurements inside a server, and answers with each figure as it is taken. */
@WebServlet("/")
public class WaysServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Inject
    transient Ways ways;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        PrintWriter answer = new PrintWriter(response.getWriter(), true);
        try {
            ways.measure(Meter.of(request.getParameterValues("argument"), answer::println));
        } catch (Exception e) {
            throw new ServletException(e);
        }
        answer.println("done");
    }
}
