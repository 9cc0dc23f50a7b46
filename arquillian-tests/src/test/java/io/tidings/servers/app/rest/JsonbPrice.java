package io.tidings.servers.app.rest;

import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;

@Path("price")
public class JsonbPrice {
    public record Price(@JsonbProperty("by_jsonb") int cents) {}

    @GET
    @Produces("application/json")
    public Price price() {
        return new Price(250);
    }
}
