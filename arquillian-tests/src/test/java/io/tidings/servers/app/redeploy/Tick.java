package io.tidings.servers.app.redeploy;

public record Tick(String number) {}
