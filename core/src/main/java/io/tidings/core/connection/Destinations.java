package io.tidings.core.connection;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DestinationDeclaration;
import io.tidings.DestinationNotFoundException;
import io.tidings.SourceStatus;
import io.tidings.core.host.TopologyMode;
import io.tidings.spi.IMessageTransport;
import io.tidings.spi.ISupportsInspection;
import io.tidings.spi.ISupportsProvisioning;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The destinations that the application needs on one transport, and which of them are known to be in place. */
public final class Destinations {
    private static final int REMEMBERED = 10_000;

    private final @Nullable ISupportsProvisioning provisioning;
    private final @Nullable ISupportsInspection inspection;
    private final TopologyMode mode;
    private final Map<Address, DestinationDeclaration> needed = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Set<Address> inPlace = ConcurrentHashMap.newKeySet();
    private volatile boolean validated;

    Destinations(IMessageTransport transport, TopologyMode mode) {
        this.provisioning = transport instanceof ISupportsProvisioning supported ? supported : null;
        this.inspection = transport instanceof ISupportsInspection supported ? supported : null;
        this.mode = mode;
    }

    /** Has a destination put in place at every connect. */
    public void keep(DestinationDeclaration declaration) {
        needed.put(declaration.address(), declaration);
    }

    /** What is put in place at every connect. */
    public List<DestinationDeclaration> kept() {
        return List.copyOf(needed.values());
    }

    /** Undoes {@link #keep}. The destination itself stays. */
    public void withdraw(Address address) {
        needed.remove(address);
        doubt(address);
    }

    /** Has the next {@link #prepare} look again, because the destination may have been deleted. */
    public void doubt(Address address) {
        inPlace.remove(address);
    }

    public boolean isInPlace(Address address) {
        return inPlace.contains(address);
    }

    /** The queues and subscriptions that this application has declared or used. */
    public Set<Address.Source> knownSources() {
        return Stream.concat(List.copyOf(needed.keySet()).stream(), inPlace.stream())
                .filter(Address.Source.class::isInstance)
                .map(Address.Source.class::cast)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Creates a destination before its first use, where the topology mode allows that. */
    public void prepare(DestinationDeclaration declaration) {
        if (!isInPlace(declaration.address())) {
            putInPlace(List.of(declaration));
        }
    }

    /** Creates destinations, whatever the topology mode. */
    public void ensure(List<DestinationDeclaration> declarations) {
        if (provisioning != null && !declarations.isEmpty()) {
            provisioning.ensure(declarations);
        }
    }

    /** Throws a {@link ConfigurationException} that names every destination that is not as declared. */
    public void validate(List<DestinationDeclaration> declarations) {
        List<DestinationDeclaration> durable =
                declarations.stream().filter(declared -> !declared.temporary()).toList();
        List<String> problems = provisioning == null || durable.isEmpty() ? List.of() : provisioning.validate(durable);
        if (!problems.isEmpty()) {
            throw new ConfigurationException("The topology is not as declared. " + String.join(" ", problems));
        }
    }

    /** Throws unless the sources exist. A transport that cannot be asked is believed. */
    public void requireExisting(Address.Source... sources) {
        if (inspection != null) {
            List<Address.Source> existing = inspection.inspect(Set.of(sources)).stream()
                    .map(SourceStatus::source)
                    .toList();
            for (Address.Source source : sources) {
                if (!existing.contains(source)) {
                    throw new DestinationNotFoundException(source);
                }
            }
        }
    }

    /** Puts everything in place again. Runs at every connect, since a broker can come back empty. */
    public void restore() {
        inPlace.clear();
        List<DestinationDeclaration> declarations = kept();
        if (mode == TopologyMode.VALIDATE && !validated) {
            validate(declarations);
            validated = true;
        }
        putInPlace(declarations);
    }

    private void putInPlace(List<DestinationDeclaration> declarations) {
        // Nobody could have made a temporary subscription beforehand.
        ensure(declarations.stream()
                .filter(declared -> mode == TopologyMode.ENSURE || declared.temporary())
                .toList());
        if (inPlace.size() > REMEMBERED) {
            inPlace.clear();
        }
        declarations.forEach(declared -> inPlace.add(declared.address()));
    }
}
