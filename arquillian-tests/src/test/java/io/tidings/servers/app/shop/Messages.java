package io.tidings.servers.app.shop;

import io.tidings.MessageType;

public final class Messages {
    private Messages() {}

    @MessageType("submitted")
    public record Submitted(String purchase) {}

    public record Invoiced(String purchase) {}

    public record Pack(String purchase) {}
}
