package io.tidings.docs.examples;

import io.tidings.memory.MemoryBroker;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;

class MemoryExamples {
    @ApplicationScoped
    public class SharedQueues {
        private static final MemoryBroker BROKER = new MemoryBroker();

        @Produces
        MemoryBroker broker() {
            return BROKER;
        }
    }
}
