package io.tidings.console;

import io.tidings.ConfigurationException;
import io.tidings.DestinationNotFoundException;
import io.tidings.TransportUnavailableException;
import io.tidings.core.Messaging;
import io.tidings.core.host.SafeText;
import io.tidings.core.jobs.Jobs;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The JSON API. A GET only reads. A POST changes something, and is logged with its user. */
final class Api {
    private static final Logger LOG = System.getLogger(Api.class.getName());

    private final Map<String, Function<Arguments, Object>> routes = new HashMap<>();

    Api(Messaging messaging) {
        Sources sources = new Sources(messaging, Throughput.start(messaging));
        routes.put("GET sources", arguments -> sources.overview());
        routes.put("POST sources/pause", change(arguments -> messaging.admin().pause(arguments.source())));
        routes.put("POST sources/resume", change(arguments -> messaging.admin().resume(arguments.source())));
        routes.put("POST sources/move", sources::move);
        routes.put("POST sources/delete", change(sources::delete));

        routes.put(
                "GET topology",
                arguments ->
                        Channel.allOf(messaging).stream().map(Channel::picture).toList());
        routes.put("GET asyncapi.json", arguments -> new AsyncApiDocument(messaging).tree());

        DeadLetters letters = new DeadLetters(messaging);
        routes.put("GET dead-letters", letters::page);
        routes.put("GET dead-letters/entry", letters::entry);
        routes.put("GET dead-letters/body", letters::body);
        routes.put("POST dead-letters/replay", arguments -> letters.replay(letters.chosen(arguments)));
        routes.put("POST dead-letters/delete", arguments -> letters.delete(letters.chosen(arguments)));
        routes.put("POST dead-letters/replay-matching", arguments -> letters.replay(letters.matching(arguments)));
        routes.put("POST dead-letters/delete-matching", arguments -> letters.delete(letters.matching(arguments)));

        Jobs jobs = messaging.jobs();
        routes.put("GET jobs", arguments -> JobPage.of(jobs, arguments));
        routes.put(
                "POST jobs/cancel",
                arguments -> Map.of("changed", jobs.monitor().cancel(arguments.text("id"))));
        routes.put(
                "POST jobs/retry", arguments -> Map.of("changed", jobs.monitor().retry(arguments.text("id"))));
        routes.put("POST workers/pause", change(arguments -> jobs.worker().pause(arguments.text("type"))));
        routes.put("POST workers/resume", change(arguments -> jobs.worker().resume(arguments.text("type"))));
        routes.put("POST schedules/pause", change(arguments -> jobs.scheduler().pause(arguments.text("name"))));
        routes.put("POST schedules/resume", change(arguments -> jobs.scheduler().resume(arguments.text("name"))));
        routes.put(
                "POST schedules/run",
                arguments -> Map.of(
                        "id", jobs.scheduler().trigger(arguments.text("name")).id()));
    }

    Reply answer(String path, HttpServletRequest request) throws IOException {
        Optional<String> objection = CrossSite.objection(request);
        if (objection.isPresent()) {
            return Reply.error(403, objection.get());
        }
        String route = request.getMethod() + " " + path;
        Function<Arguments, Object> action = routes.get(route);
        if (action == null) {
            return Reply.error(404, "The API has no " + route + ".");
        }
        try {
            boolean reads = request.getMethod().equals("GET");
            Arguments arguments = reads ? Arguments.ofQuery(request) : Arguments.ofBody(request);
            Object result = action.apply(arguments);
            if (!reads) {
                LOG.log(
                        Level.INFO,
                        SafeText.line(
                                request.getUserPrincipal().getName() + " did " + path + " " + arguments.values()));
            }
            return result instanceof Reply reply ? reply : Reply.json(result);
        } catch (IllegalArgumentException e) {
            return refusal(400, e);
        } catch (NoSuchElementException | DestinationNotFoundException e) {
            return refusal(404, e);
        } catch (IllegalStateException | UnsupportedOperationException | ConfigurationException e) {
            return refusal(409, e);
        } catch (TransportUnavailableException e) {
            return refusal(503, e);
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "The console's " + route + " failed.", e);
            return Reply.error(500, "That failed in the server. Its log has the cause.");
        }
    }

    private static Reply refusal(int status, RuntimeException cause) {
        return Reply.error(status, String.valueOf(cause.getMessage()));
    }

    private static Function<Arguments, Object> change(Consumer<Arguments> action) {
        return arguments -> {
            action.accept(arguments);
            return Map.of();
        };
    }
}
