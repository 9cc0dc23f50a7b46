package io.tidings.cdi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.enterprise.inject.spi.BeanManager;
import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("UnusedMethod")
class EjbDescriptorTest {
    private static final String PARAMETERS = "<method-params><method-param>%s</method-param></method-params>";

    @RegisterExtension
    final Application application = new Application();

    private BeanManager beans;

    static class Till {
        void plain(Order order) {}

        @TransactionAttribute(TransactionAttributeType.SUPPORTS)
        void annotated(Order order) {}
    }

    @BeforeEach
    void start() {
        beans = application.start().get(BeanManager.class);
    }

    @Test
    void anEntryForTheMethodWinsOverTheDefaultAndOverAnAnnotation() {
        String descriptor = entry("Till", "plain", "", " RequiresNew ") + entry("Till", "annotated", "", "Mandatory");

        assertThat(attributes("plain", descriptor).joinsTransaction()).isFalse();
        assertThat(attributes("annotated", descriptor).joinsTransaction()).isTrue();
    }

    @Test
    void theMostExactEntryWinsWhereverItStands() {
        String all = entry("Till", "*", "", "Required");
        String byName = entry("Till", "plain", "", "Never");
        String bySignature = entry("Till", "plain", PARAMETERS.formatted(Order.class.getName()), "Required");

        assertThat(attributes("plain", all + byName).joinsTransaction()).isFalse();
        assertThat(attributes("plain", byName + all).joinsTransaction()).isFalse();
        assertThat(attributes("plain", byName + bySignature).joinsTransaction()).isTrue();
    }

    @Test
    void entriesForOtherBeansOverloadsAndViewsChangeNothing() {
        String descriptor = entry("Other", "*", "", "Never")
                + entry("Till", "plain", PARAMETERS.formatted("int"), "Never")
                + entry("Till", "plain", "<method-intf>Remote</method-intf>", "Never");

        assertThat(attributes("plain", descriptor).joinsTransaction()).isTrue();
    }

    @Test
    void aWildcardReplacesTheDefaultAndIsRefusedWhereItContradictsAnAnnotation() {
        String alone = entry("Till", "*", "", "NotSupported");

        assertThat(attributes("plain", alone).joinsTransaction()).isFalse();
        assertThat(attributes("annotated", alone).joinsTransaction()).isFalse();
        assertThatThrownBy(attributes("annotated", entry("Till", "*", "", "Required"))::joinsTransaction)
                .hasMessageContainingAll("Till.annotated(Order)", "ejb-jar.xml", "Name the method");
    }

    @Test
    void aCompleteDescriptorVoidsTheAnnotations() {
        assertThat(inDocument("annotated", "<ejb-jar metadata-complete='true'/>")
                        .joinsTransaction())
                .isTrue();
    }

    @Test
    void aSessionCanBeBeanManagedAndHaveAsynchronousMethods() {
        String session = """
                <session>
                  <ejb-name>Till</ejb-name>
                  <async-method><method-name>plain</method-name></async-method>
                  <transaction-type>Bean</transaction-type>
                </session>""";

        assertThat(attributes("plain", session).joinsTransaction()).isFalse();
        assertThat(attributes("plain", session).isAsynchronous()).isTrue();
        assertThat(attributes("annotated", session).isAsynchronous()).isFalse();
    }

    @Test
    void anOldDescriptorIsReadWithoutItsDocumentTypeDefinition() {
        String document = "<!DOCTYPE ejb-jar SYSTEM 'missing.dtd'><ejb-jar>%s</ejb-jar>"
                .formatted(entry("Till", "*", "", "Never"));

        assertThat(inDocument("plain", document).joinsTransaction()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "vfs:/a.ear/b.jar, vfs:/a.ear/b.jar/META-INF",
        "jar:file:/b.jar!, jar:file:/b.jar!/META-INF",
        "file:/a/WEB-INF/classes, file:/a/WEB-INF",
        "jar:file:/a/WEB-INF/lib/b.jar!, file:/a/WEB-INF",
        "wsjar:file:/a.war!/WEB-INF/classes, wsjar:file:/a.war!/WEB-INF"
    })
    void theDescriptorIsThatOfTheClassesModule(String classes, String folder) {
        assertThat(EjbDescriptor.location(classes + "/caf%c3%a9/Till.class", "/café/Till.class"))
                .isEqualTo(folder + "/ejb-jar.xml");
    }

    private static String entry(String ejb, String method, String more, String attribute) {
        return """
                <container-transaction>
                  <method><ejb-name>%s</ejb-name><method-name>%s</method-name>%s</method>
                  <trans-attribute>%s</trans-attribute>
                </container-transaction>""".formatted(ejb, method, more, attribute);
    }

    private CallAttributes attributes(String method, String content) {
        return inDocument(method, "<ejb-jar xmlns='https://jakarta.ee/xml/ns/jakartaee'>" + content + "</ejb-jar>");
    }

    private CallAttributes inDocument(String method, String document) {
        EjbDescriptor descriptor = EjbDescriptor.parse(new ByteArrayInputStream(document.getBytes(UTF_8)), "Till");
        DiscoveredBean till = new DiscoveredBean(null, beans.createAnnotatedType(Till.class), "Till");
        BeanMethod target = new BeanMethod(
                till,
                till.methods(found -> found.getJavaMember().getName().equals(method))
                        .get(0));
        return new CallAttributes(target, beans, descriptor);
    }
}
