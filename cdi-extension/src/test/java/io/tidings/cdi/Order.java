package io.tidings.cdi;

public record Order(String id) {}
