package io.tidings.servers.app.startup;

public final class Mail {
    private Mail() {}

    public record Letter(int number) {}

    public record Opened() {}
}
