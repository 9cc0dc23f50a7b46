package io.tidings.spi;

import io.tidings.ConfigurationException;
import java.util.Set;

/** Makes a transport. Found with {@link java.util.ServiceLoader}. */
public interface ITransportProvider {
    /** The value of {@code tidings.transport} that selects it, in lower case. */
    String name();

    /** The keys that it reads, without {@code tidings.}, where {@code *} stands for any text. Others are reported as misspelt. */
    Set<String> settingKeys();

    /**
     * Reads and checks the settings. Does no I/O, starts no thread and looks up no resource.
     *
     * @throws ConfigurationException if a setting is missing or wrong
     */
    IMessageTransport create(ITransportContext context);
}
