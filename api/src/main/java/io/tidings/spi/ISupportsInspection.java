package io.tidings.spi;

import io.tidings.Address;
import io.tidings.SourceStatus;
import java.util.List;
import java.util.Set;

/** Says what its sources hold. */
public interface ISupportsInspection {
    /** Describes those of the known sources that exist, and any other durable ones that the transport can list. */
    List<SourceStatus> inspect(Set<Address.Source> known);
}
