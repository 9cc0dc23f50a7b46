package io.tidings.servers;

import static java.net.http.HttpClient.Version.HTTP_1_1;

import io.tidings.servers.container.Databases;
import io.tidings.servers.container.Server;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

/** A deployed application, as a test outside the server sees it. */
record Application(String name) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HTTP_1_1).build();

    /** Calls a bean's method in the server and returns the result as text; throws what it threw, as text. */
    String call(Class<?> bean, String method, String... arguments) throws IOException, InterruptedException {
        StringBuilder path = new StringBuilder("/%s/call?bean=%s&method=%s"
                .formatted(name, bean.getName().replace("io.tidings.servers.app.", ""), method));
        for (String argument : arguments) {
            path.append("&argument=").append(argument);
        }
        HttpRequest request = HttpRequest.newBuilder(Server.current().uri(path.toString()))
                .POST(HttpRequest.BodyPublishers.noBody())
                .timeout(Duration.ofMinutes(10))
                .build();
        HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IllegalStateException(response.body());
        }
        return response.body();
    }

    /** The subjects of the effects of one kind that any application has had, oldest first. */
    static List<String> effects(String kind) {
        return Databases.SHOP.column("select subject from effect where kind = '" + kind + "' order by position");
    }
}
