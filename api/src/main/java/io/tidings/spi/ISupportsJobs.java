package io.tidings.spi;

/** Keeps jobs beside its messages. */
public interface ISupportsJobs {
    /** The store of the context's service, always the same one. It works once the transport is connected. */
    IJobRuntimeStore jobStore();
}
