package io.tidings.servers.app.handlers;

import io.tidings.Incoming;
import io.tidings.servers.app.common.Effects;
import jakarta.ejb.Stateless;

/** Only its ejb-jar.xml says that it runs outside a transaction. */
@Stateless
public class Archivist {
    public static final String DESCRIPTOR = """
            <ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0">
              <assembly-descriptor>
                <container-transaction>
                  <method><ejb-name>Archivist</ejb-name><method-name>file</method-name></method>
                  <trans-attribute>NotSupported</trans-attribute>
                </container-transaction>
              </assembly-descriptor>
            </ejb-jar>
            """;

    public record Deed(String id) {}

    public void file(@Incoming Deed deed, Effects effects) {
        effects.add("deed", deed.id());
    }
}
