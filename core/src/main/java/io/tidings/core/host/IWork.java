package io.tidings.core.host;

/** Application code, which may throw anything. */
@FunctionalInterface
public interface IWork {
    void run() throws Exception;
}
