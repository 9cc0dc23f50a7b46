package io.tidings.servers.app.rest;

import com.fasterxml.jackson.annotation.JsonProperty;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;

@Path("price")
public class JacksonPrice {
    public record Price(@JsonProperty("by_jackson") int cents) {}

    @GET
    @Produces("application/json")
    public Price price() {
        return new Price(250);
    }
}
