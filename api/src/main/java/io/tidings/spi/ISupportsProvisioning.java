package io.tidings.spi;

import io.tidings.Address;
import io.tidings.DestinationDeclaration;
import java.util.List;

/** Creates, checks and deletes destinations. */
public interface ISupportsProvisioning {
    /**
     * Creates what is missing, a subscription's topic included, and leaves alone what exists. Safe when several nodes
     * call it at once. A subscription gets everything published after this returns. A temporary one goes away by itself
     * some time after its last receiver, or this instance, has gone.
     */
    void ensure(List<DestinationDeclaration> declarations);

    /** Returns a sentence for each destination that is missing or made otherwise than declared, and creates nothing. */
    List<String> validate(List<DestinationDeclaration> declarations);

    /** Deletes a source and the messages that wait in it, if it exists. */
    void delete(Address.Source source);
}
