package io.tidings.kafka;

import static io.tidings.kafka.Node.ids;
import static io.tidings.kafka.Node.take;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidings.Address;
import io.tidings.ConfigurationException;
import io.tidings.DeadLetterQuery;
import io.tidings.DestinationDeclaration;
import io.tidings.SourceStatus;
import io.tidings.spi.Delivery;
import io.tidings.spi.IMessageReceiver;
import io.tidings.spi.Parking;
import io.tidings.testing.services.ChildProcess;
import io.tidings.testing.services.Kafka;
import io.tidings.testing.services.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A broker with TLS, SASL and ACLs, whose one user may read and write and nothing more. */
class SecuredBrokerTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";
    private static Kafka kafka;
    private static Path keys;

    private final Site site = new Site(
            kafka,
            "kafka.client.security.protocol=SASL_SSL",
            "kafka.client.sasl.mechanism=PLAIN",
            "kafka.client.sasl.jaas.config=" + LOGIN + "username=\"shop\" password=\"right-password\";",
            "kafka.client.ssl.truststore.location=" + keys,
            "kafka.client.ssl.truststore.password=store-password");

    @BeforeAll
    static void startBroker() {
        keys = Scratch.folder("keys").resolve("broker.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        ChildProcess.run(
                new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        "store-password"),
                Site.PATIENCE);
        kafka = Kafka.start(
                "listener.security.protocol.map=CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "listener.name.client.sasl.enabled.mechanisms=PLAIN",
                "listener.name.client.plain.sasl.jaas.config=" + LOGIN + "user_shop=\"right-password\";",
                "ssl.keystore.location=" + keys,
                "ssl.keystore.password=store-password",
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS");
    }

    @AfterAll
    static void stopBroker() {
        kafka.close();
    }

    @AfterEach
    void close() throws Exception {
        site.close();
    }

    @Test
    void everythingWorksOnTopicsMadeBeforehandAndAMissingOneIsNamed() {
        site.admin(admin -> admin.createAcls(List.of(
                        allow(ResourceType.TOPIC, AclOperation.READ),
                        allow(ResourceType.TOPIC, AclOperation.WRITE),
                        allow(ResourceType.GROUP, AclOperation.READ)))
                .all());
        site.admin(admin -> admin.createTopics(List.of(
                        new NewTopic(site.prefix() + "work--queue", 3, (short) 1),
                        new NewTopic(site.prefix() + "work--queue--retry", 6, (short) 1),
                        new NewTopic(site.prefix() + "work--queue--dead", 1, (short) 1)
                                .configs(Map.of("cleanup.policy", "compact"))))
                .all());
        Node node = site.node();
        KafkaTransport transport = node.transport();
        List<DestinationDeclaration> declared = List.of(DestinationDeclaration.of(Site.QUEUE));
        Site.eventually()
                .ignoreException(ConfigurationException.class)
                .until(() -> transport.validate(declared).isEmpty());

        transport.ensure(declared);
        node.enqueue(Node.numbered(1));
        IMessageReceiver receiver = node.open();
        node.retry(take(receiver, 1), Duration.ofMillis(10));
        Delivery retried = take(receiver, 1).get(0);
        transport.deadLetter(List.of(new Parking(retried, retried.envelope())));
        assertThat(transport.inspect(Set.of(Site.QUEUE)))
                .extracting(SourceStatus::deadLetters)
                .containsExactly(1L);
        assertThat(transport.replayDeadLetters(transport.listDeadLetters(DeadLetterQuery.all(), Set.of(Site.QUEUE))))
                .isEqualTo(1);

        assertThat(ids(take(receiver, 1))).containsExactly("0");
        assertThatThrownBy(() -> transport.ensure(List.of(DestinationDeclaration.of(new Address.Queue("other")))))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("other--queue", "beforehand");
    }

    @Test
    void aWrongPasswordIsAMistakeInTheConfigurationAndIsNotRepeated() {
        assertThatThrownBy(() -> site.node(
                        "kafka.client.sasl.jaas.config=" + LOGIN + "username=\"shop\" password=\"wrong-password\";"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("Invalid username or password")
                .satisfies(failure -> assertThat(Failures.describe(failure)).doesNotContain("wrong-password"));
    }

    @Test
    void aCertificateThatIsNotTrustedIsRefused() {
        assertThatThrownBy(() ->
                        site.node("kafka.client.ssl.truststore.location=", "kafka.client.ssl.truststore.password="))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("SSL handshake failed");
    }

    private AclBinding allow(ResourceType type, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(type, site.prefix(), PatternType.PREFIXED),
                new AccessControlEntry("User:shop", "*", operation, AclPermissionType.ALLOW));
    }
}
